package verify

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/pattern"
)

const (
	quickSize = 64 << 20
	wholeSize = 1 << 30
	// leastRoom is the free space below which a file system counts as full.
	leastRoom = 1 << 20
)

// writePattern writes a pattern file and leaves it open. Where no scratch file can be written, it
// records why and returns false.
func (e *engine) writePattern(directory string) (written bool, err error) {
	room, err := e.space(directory)
	if err != nil {
		return false, err
	}
	if room.Errno != 0 {
		return false, e.fail(room.Operation)
	}
	if room.value.total > 0 && room.value.available < leastRoom || room.value.noInodes {
		// A read-only file system often reports no free space.
		access, err := act(e, facts.Operation{Call: facts.CallStat, Path: directory}, func() error { return unix.Access(directory, unix.W_OK) })
		if err != nil {
			return false, err
		}
		return false, e.cannotWrite(access.Operation, directory, room.value)
	}
	size, err := e.sizeWithin(room.value)
	if err != nil {
		return false, err
	}

	failed, err := e.create(directory)
	if err == nil && failed.Errno == 0 {
		failed, err = e.fill(size)
	}
	if err != nil || failed.Errno == 0 {
		return true, err
	}
	if err := e.cannotWrite(failed, directory, room.value); err != nil {
		return false, err
	}
	err = e.discardFile()
	e.result.File, e.result.Origin, e.result.Size, e.result.Pattern, e.content = "", "", 0, false, nil
	return false, err
}

// sizeWithin never fills the file system: a size that was asked for leaves a tenth of the free space,
// and the default takes a tenth at most.
func (e *engine) sizeWithin(room space) (int64, error) {
	size := cmp.Or(e.Size, e.defaultSize())
	switch {
	case room.total == 0:
	case e.Size == 0:
		size = min(size, room.available/10/pageSize*pageSize)
	case size > room.available-room.available/10:
		return 0, e.refuse(fmt.Sprintf("%s would fill the file system, which has %s free", units.About(size), units.About(room.available)))
	}
	return size, nil
}

func (e *engine) defaultSize() int64 {
	if e.Whole {
		return wholeSize
	}
	return quickSize
}

// cannotWrite records a refusal or a lack of room, after which an existing file can still be read.
func (e *engine) cannotWrite(failed facts.Operation, directory string, room space) error {
	switch errno := syscall.Errno(failed.Errno); errno {
	case 0, syscall.ENOSPC, syscall.EDQUOT:
		e.result.Shortage = &facts.Shortage{Total: room.total, Available: room.available, NoInodes: room.noInodes, Errno: failed.Errno}
		e.result.NoScratch = "there is no room to write"
	case syscall.EROFS:
		e.result.NoScratch = "the file system is read-only"
		if mount := e.target.Mount; mount != nil {
			if _, writable := mount.Options["rw"]; writable {
				e.result.NoScratch += " on the server (by the export's options, or after a disk error)"
			}
		}
	case syscall.EACCES, syscall.EPERM:
		if failed.Call == facts.CallWrite {
			return e.lostAccess(failed)
		}
		e.result.NoScratch = "this user may not write to " + directory
	case syscall.EFBIG, syscall.EEXIST, syscall.ENAMETOOLONG, syscall.ENOENT, syscall.EINVAL:
		e.result.NoScratch = errno.Error()
	case syscall.ESTALE:
		return e.lostAccess(failed)
	default:
		return e.fail(failed)
	}
	switch {
	case !e.Create:
		return nil
	case e.result.Shortage != nil:
		return e.decline(e.result.NoScratch)
	}
	return e.refuse(fmt.Sprintf("cannot create %s: %s", e.File, e.result.NoScratch))
}

func (e *engine) create(directory string) (facts.Operation, error) {
	path, origin, mode := e.File, facts.FileCreated, uint32(0o644)
	if !e.Create {
		path, origin, mode = filepath.Join(directory, fmt.Sprintf(".nfsrdma-doctor-%016x", rand.Uint64())), facts.FileScratch, 0o600
	}
	if err := e.mayCall(); err != nil {
		return facts.Operation{}, err
	}
	e.result.LeftFile = path
	e.begin("creating "+path, 0)
	created, err := e.open(facts.Operation{Call: facts.CallCreate, Path: path}, syscall.O_RDWR|syscall.O_CREAT|syscall.O_EXCL, mode)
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

// fill writes at rising sizes and then in bulk. It returns the write that failed, if one did.
func (e *engine) fill(size int64) (failed facts.Operation, err error) {
	until := e.clock.share(3)
	ladderUntil := until
	if e.content = pattern.New(0); e.Create {
		e.content = pattern.New(size)
	} else if !e.Whole {
		until = earlier(until, time.Now().Add(quickWriteTime))
	}
	e.result.Pattern = true
	e.begin("writing", size)

	// A local file system takes direct writes only in whole blocks, so the odd end goes through its cache.
	body := size - size%int64(e.file.alignment)
	if failed, err = e.climbWrites(body, ladderUntil); err == nil && failed.Errno == 0 {
		failed, err = e.writeThrough(body, until)
	}
	if err == nil && failed.Errno == 0 && e.target.Mount == nil {
		failed, err = e.flush(body, size)
	}
	if e.result.Size = e.result.BytesWritten; err != nil || failed.Errno != 0 {
		return failed, err
	}
	if e.result.Size == 0 || e.Create && e.result.Size < size {
		return failed, e.stop(facts.StopOutOfTime)
	}
	if e.Create {
		e.result.LeftFile = ""
	}
	e.opened, err = e.stat()
	return failed, err
}

func (e *engine) writer(buffer []byte, offset int64) (facts.Operation, func() (int, error)) {
	f, content := e.file, e.content
	return facts.Operation{Call: facts.CallWrite, Offset: offset, Length: len(buffer)}, func() (int, error) {
		content.Fill(buffer, offset)
		return f.writeAt(buffer, offset)
	}
}

func (e *engine) climbWrites(size int64, until time.Time) (facts.Operation, error) {
	sizes := e.ladderSizes(e.writeLimit())
	buffer := newBuffer(sizes[len(sizes)-1])
	for _, length := range sizes {
		if length%e.file.alignment != 0 {
			continue
		}
		if length = int(min(int64(length), size-e.result.BytesWritten)); length == 0 || past(until) {
			break
		}
		operation, write := e.writer(buffer[:length], e.result.BytesWritten)
		step, err := call(e, operation, write)
		if err != nil {
			return step.Operation, err
		}
		if e.result.Ladder = append(e.result.Ladder, step.Operation); step.Errno != 0 {
			return step.Operation, nil
		}
		e.result.BytesWritten += int64(length)
		e.advance(e.result.BytesWritten)
	}
	return facts.Operation{}, nil
}

func (e *engine) writeThrough(size int64, until time.Time) (facts.Operation, error) {
	flight := newFlight[int](e, e.writeLimit())
	defer flight.drain()
	for next := e.result.BytesWritten; ; {
		for next < size && !past(until) && flight.hasRoom() {
			buffer := flight.buffer(next, size)
			operation, write := e.writer(buffer, next)
			if err := flight.launch(buffer, operation, write); err != nil {
				return facts.Operation{}, err
			}
			next += int64(len(buffer))
		}
		if flight.empty() {
			return facts.Operation{}, nil
		}
		written, _, err := flight.land()
		if err != nil || written.Errno != 0 {
			return written.Operation, err
		}
		e.result.BytesWritten += int64(written.Length)
		e.advance(e.result.BytesWritten)
	}
}

// flush ends a local file, and makes sure that reading it means reading the disk.
func (e *engine) flush(body, size int64) (facts.Operation, error) {
	if e.result.BytesWritten < body {
		size = e.result.BytesWritten
	}
	f := e.file
	operation, write := e.writer(make([]byte, size-e.result.BytesWritten), e.result.BytesWritten)
	flushed, err := act(e, operation, func() error {
		_ = setDirect(f.fd, false)
		defer setDirect(f.fd, f.direct) //nolint:errcheck // It worked when the file was opened.
		if _, err := write(); err != nil {
			return err
		}
		if err := syscall.Fsync(f.fd); err != nil {
			return err
		}
		_, _ = f.forget(0, 0), f.readAhead() // Both are only advice.
		return nil
	})
	if err == nil && flushed.Errno == 0 {
		e.result.BytesWritten = size
	}
	return flushed.Operation, err
}
