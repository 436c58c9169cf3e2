package verify

import (
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// cleanUp closes the file and removes what is ours, unless a call is still out.
func (e *engine) cleanUp() {
	e.clock.startCleanup()
	// The server may still hold a write that a soft mount gave up.
	gaveUp := e.record.Open != nil && e.result.Hang != nil && e.result.Hang.Errno != 0
	if e.settled() && !gaveUp {
		_ = e.discardFile() // LeftFile stays set if this fails.
	}
}

// noteChange withdraws the wrong bytes of a file that somebody else wrote to.
func (e *engine) noteChange() {
	v := &e.result
	if e.file == nil || v.Origin == facts.FileScratch || v.Hang != nil || !v.HasWrongBytes() && !v.Checksum.Mismatch() {
		return
	}
	// The cleanup's allowance lets this call be made after the deadline.
	usual := e.clock
	e.clock.startCleanup()
	now, err := e.stat()
	e.clock = usual
	if err != nil ||
		now.size == e.opened.size && now.modified.Equal(e.opened.modified) && now.changed.Equal(e.opened.changed) {
		return
	}
	v.Changed, v.Faults = true, errorsOnly(v.Faults)
	for i := range v.Ladder {
		v.Ladder[i].WrongBytes = false
	}
	if v.Checksum != nil {
		v.Checksum.Got = ""
	}
}

// discardFile closes the file, and removes it if it is ours and not meant to stay.
func (e *engine) discardFile() error {
	if f := e.file; f != nil {
		e.file = nil
		if _, err := act(e, facts.Operation{Call: facts.CallClose, Path: e.result.File}, f.close); err != nil {
			return err
		}
	}
	path := e.result.LeftFile
	// After a create that did not return, a file of the user's choosing may be somebody else's.
	if path == "" || e.lock == nil || e.Create && e.result.File != path {
		return nil
	}
	return e.removeOwnFile()
}

// removeOwnFile removes the file that the lock's record names. LeftFile stays set if that fails.
func (e *engine) removeOwnFile() error {
	path := e.record.File
	e.begin("removing "+path, 0)
	removal, err := modify(e, facts.Operation{Call: facts.CallRemove, Path: path}, func() (struct{}, error) {
		return struct{}{}, syscall.Unlink(path)
	})
	if err == nil && removal.is(0, syscall.ENOENT) {
		e.result.LeftFile = ""
	}
	return err
}
