package verify

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/pattern"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/writelock"
)

// writePattern writes a pattern file and leaves it open. Where no scratch file can be written, it
// records why and returns false.
func (e *engine) writePattern(directory string) (written bool, err error) {
	if !e.named {
		e.result.NoScratch = "no mount was named (to test writing, name one)"
		_, _, err := e.freeSpace(directory)
		return false, err
	}
	state, err := e.statDirectory(directory)
	if err != nil {
		return false, err
	}
	whyNot, err := e.beginWriting(state.device)
	if err != nil {
		return false, err
	}
	if whyNot != "" {
		return false, e.withoutWriting(whyNot)
	}
	written, err = e.writeWithinRoom(directory, cmp.Or(e.Size, e.defaultSize()))
	if err == nil && (!written || e.Create) {
		e.endWriting() // Only a scratch file is still to be removed.
	}
	return written, err
}

func (e *engine) statDirectory(directory string) (status, error) {
	operation := facts.Operation{Call: facts.CallStat, Path: directory}
	state, err := call(e, operation, func() (status, error) { return statFresh(directory) })
	if err != nil {
		return status{}, err
	}
	return state.value, e.checkAccess(state.Operation)
}

// freeSpace reports whether a file can be written in the directory, and records why if not.
func (e *engine) freeSpace(directory string) (free space, writable bool, err error) {
	room, err := e.space(directory)
	if err != nil {
		return free, false, err
	}
	if room.Errno != 0 {
		return free, false, e.fail(room.Operation)
	}
	if !e.named && !room.value.full() {
		return room.value, false, nil
	}
	// A read-only file system often reports no free space, and a frozen one holds even a create that it will refuse.
	operation := facts.Operation{Call: facts.CallStat, Path: directory}
	access, err := act(e, operation, func() error { return unix.Access(directory, unix.W_OK) })
	switch {
	case err != nil:
		return free, false, err
	case !room.value.full() && !access.is(syscall.EACCES, syscall.EROFS):
		return room.value, true, nil
	}
	return free, false, e.cannotWrite(access.Operation, directory, room.value)
}

// writeWithinRoom gives its space back at the first refusal. A shortage counts only if it is there without our file.
func (e *engine) writeWithinRoom(directory string, size int64) (written bool, err error) {
	room, writable, err := e.freeSpace(directory)
	if !writable {
		return false, err
	}
	allowed, err := e.allow(directory, room, size)
	if err != nil {
		return false, err
	}
	failed, err := e.create(directory)
	if err == nil && failed.Errno == 0 {
		failed, err = e.fill(&allowed)
	}
	if err != nil || failed.Errno == 0 {
		return true, err
	}

	fitted := e.result.BytesWritten
	ranOut := lacksRoom(failed) && (fitted >= leastFile || allowed.reached || e.result.RoomFor > 0)
	if !ranOut {
		if err := e.cannotWrite(failed, directory, room); err != nil {
			return false, err
		}
	}
	if err := e.discardFile(); err != nil {
		return false, err
	}
	v := &e.result
	v.File, v.Origin, v.Size, v.BytesWritten, v.Ladder, v.Pattern, e.content = "", "", 0, 0, nil, false, nil
	if !ranOut {
		return false, nil
	}
	v.RoomFor = cmp.Or(v.RoomFor, fitted)
	const fraction = 4
	if e.Size == 0 && fitted/fraction >= leastFile {
		return e.writeWithinRoom(directory, fitted/fraction/pageSize*pageSize)
	}
	v.NoScratch = fmt.Sprintf("the free space or the quota had room for only %s, which was given back",
		units.About(fitted))
	if e.Size > 0 || e.Create {
		return false, e.decline(v.NoScratch + "; give a smaller --size")
	}
	return false, nil
}

const readOnlyOnServer = "the file system is read-only on the server (by the export's options, or after a disk error)"

// cannotWrite records a refusal or a lack of room, after which an existing file can still be read.
func (e *engine) cannotWrite(failed facts.Operation, directory string, room space) error {
	switch errno := syscall.Errno(failed.Errno); errno {
	case 0, syscall.ENOSPC, syscall.EDQUOT:
		e.result.Shortage = &facts.Shortage{
			Total: room.total, Available: room.available, NoInodes: room.noInodes, Errno: failed.Errno,
		}
		e.result.NoScratch = "there is no room to write"
	case syscall.EROFS:
		e.result.NoScratch = "the file system is read-only"
		if mount := e.target.Mount; mount != nil {
			if _, writable := mount.Options["rw"]; writable {
				e.result.NoScratch = readOnlyOnServer
			}
		}
	case syscall.EACCES, syscall.EPERM:
		if failed.Call == facts.CallWrite {
			return e.lostAccess(failed)
		}
		if err := e.examineDenial(directory, facts.MayWrite|facts.MaySearch); err != nil {
			return err
		}
		e.result.NoScratch = "this user may not write to " + directory
		if d := e.result.Denial; d != nil && d.ReadOnly != nil && *d.ReadOnly {
			e.result.NoScratch = readOnlyOnServer
		}
	case syscall.EFBIG, syscall.EEXIST, syscall.ENAMETOOLONG, syscall.ENOENT, syscall.EINVAL:
		e.result.NoScratch = errno.Error()
	case syscall.ESTALE:
		return e.lostAccess(failed)
	default:
		return e.fail(failed)
	}
	return e.withoutWriting(e.result.NoScratch)
}

// withoutWriting records why nothing is written. That ends a run which was to create a file.
func (e *engine) withoutWriting(why string) error {
	e.result.NoScratch = why
	switch {
	case !e.Create:
		return nil
	case e.result.Shortage != nil, e.result.Unanswered != nil:
		return e.decline(why)
	}
	return e.refuse(fmt.Sprintf("cannot create %s: %s", e.File, why))
}

func (e *engine) create(directory string) (facts.Operation, error) {
	path, origin, mode := e.File, facts.FileCreated, uint32(0o644)
	if !e.Create {
		path = filepath.Join(directory, fmt.Sprintf("%s%016x", scratchPrefix, rand.Uint64()))
		origin, mode = facts.FileScratch, 0o600
	}
	before, err := e.statDirectory(directory)
	if err == nil {
		err = e.mayCall()
	}
	if err != nil {
		return facts.Operation{}, err
	}
	e.record = writelock.Record{File: path, Scratch: !e.Create, DirectoryChanged: before.changed}
	mount := e.target.Mount
	if mount != nil {
		e.record.MountPoint, e.record.Export = mount.MountPoint, mount.Export
	}
	e.result.LeftFile = path
	e.begin("creating "+path, 0)
	created, err := modify(e, facts.Operation{Call: facts.CallCreate, Path: path}, func() (*file, error) {
		return openFile(e.system, path, syscall.O_RDWR|syscall.O_CREAT|syscall.O_EXCL, mode, mount != nil)
	})
	switch {
	case err != nil:
	case created.Errno == 0:
		e.result.File, e.result.Origin = path, origin
		e.adopt(created.value)
	case e.Create, created.is(syscall.EEXIST, syscall.EROFS, syscall.EACCES, syscall.EPERM):
		e.result.LeftFile = ""
	}
	return created.Operation, err
}

// fill writes the pattern. It returns the write that failed, if one did.
func (e *engine) fill(allowed *allowance) (failed facts.Operation, err error) {
	size := allowed.size
	e.content, e.result.Pattern = pattern.New(0), true
	if e.Create {
		e.content, e.written = pattern.New(size), sha256.New()
	}
	e.begin("writing", size)

	// A local file system takes direct writes only in whole blocks, so the odd end goes through its cache.
	body := size - size%int64(e.file.alignment)
	failed, err = e.writeBody(allowed, body)
	if err == nil && failed.Errno == 0 && e.target.Mount == nil {
		failed, err = e.flush(body, size)
	}
	e.result.Size = e.result.BytesWritten
	if err != nil || failed.Errno != 0 {
		return failed, err
	}
	if e.result.Size == 0 || e.Create && e.result.Size < size {
		return failed, e.stop(facts.StopOutOfTime)
	}
	if e.Create {
		e.result.LeftFile, e.result.Digest = "", hex.EncodeToString(e.written.Sum(nil))
	}
	e.opened, err = e.stat()
	return failed, err
}

func (e *engine) writer(buffer []byte, offset int64) (facts.Operation, func() (int, error)) {
	e.content.Fill(buffer, offset)
	f, written := e.file, e.written
	operation := facts.Operation{Call: facts.CallWrite, Offset: offset, Length: len(buffer)}
	return operation, func() (int, error) {
		var hashing sync.WaitGroup
		defer hashing.Wait()
		if written != nil {
			hashing.Go(func() { written.Write(buffer) })
		}
		return f.writeAt(buffer, offset)
	}
}

// writeBody writes at rising sizes, and goes on at the largest. Each write is one RPC, and waits for the one before.
func (e *engine) writeBody(allowed *allowance, size int64) (facts.Operation, error) {
	largest := e.writeLimit().single
	rising := slices.DeleteFunc(e.ladderSizes(limit{single: largest, capped: true}), func(length int) bool {
		return length%e.file.alignment != 0
	})
	buffer, chunk := newBuffer(largest), largest
	until, quickEnd := e.clock.share(3), time.Now().Add(quickWriteTime)
	for e.result.BytesWritten < size && !past(until) {
		length, climbing := chunk-int(e.result.BytesWritten%int64(chunk)), len(rising) > 0
		if climbing {
			length, rising = rising[0], rising[1:]
		} else if !e.Whole && past(quickEnd) {
			break
		}
		length = int(min(int64(length), size-e.result.BytesWritten))
		roomy, err := e.hasRoom(allowed, length)
		if err != nil {
			return facts.Operation{}, err
		}
		if !roomy {
			allowed.reached = true
			return facts.Operation{Call: facts.CallWrite, Errno: int(syscall.ENOSPC)}, nil
		}
		operation, write := e.writer(buffer[:length], e.result.BytesWritten)
		step, err := modify(e, operation, write)
		if err == nil && climbing {
			e.result.Ladder = append(e.result.Ladder, step.Operation)
		}
		if err != nil || step.Errno != 0 {
			return step.Operation, err
		}
		e.result.BytesWritten += int64(length)
		e.advance(e.result.BytesWritten)
		switch {
		case step.Took > sluggish && length > firstChunk:
			// Larger writes would make a slow path look hung.
			rising, chunk = nil, roundUp(length/2, pageSize)
		case step.Took < brisk:
			chunk = min(2*chunk, largest)
		}
	}
	return facts.Operation{}, nil
}

// flush ends a local file, and makes sure that reading it means reading the disk.
func (e *engine) flush(body, size int64) (facts.Operation, error) {
	if e.result.BytesWritten < body {
		size = e.result.BytesWritten
	}
	f := e.file
	operation, write := e.writer(make([]byte, size-e.result.BytesWritten), e.result.BytesWritten)
	flushed, err := modify(e, operation, func() (int, error) {
		_ = setDirect(f.fd, false)
		defer setDirect(f.fd, f.direct) //nolint:errcheck // It worked when the file was opened.
		if _, err := write(); err != nil {
			return 0, err
		}
		if err := syscall.Fsync(f.fd); err != nil {
			return 0, err
		}
		_, _ = f.forget(0, 0), f.readAhead() // Both are only advice.
		return 0, nil
	})
	if err == nil && flushed.Errno == 0 {
		e.result.BytesWritten = size
	}
	return flushed.Operation, err
}
