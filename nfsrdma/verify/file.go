package verify

import (
	"errors"
	"syscall"
	"time"
	"unsafe"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// pageSize is also an alignment that satisfies direct I/O on every local file system.
const pageSize = 4096

// system holds the calls whose failures tests imitate.
type system struct {
	open          func(path string, flags int, mode uint32) (fd int, err error)
	pread, pwrite func(fd int, p []byte, offset int64) (int, error)
	statfs        func(path string) (space, error)
	caller        func() facts.Caller
}

var realSystem = system{
	open: syscall.Open, pread: syscall.Pread, pwrite: syscall.Pwrite, statfs: statfs, caller: caller,
}

// space is in bytes. Total is 0 on a file system that does not count.
type space struct {
	total, available int64
	noInodes         bool
}

// status is what stat tells.
type status struct {
	regular, directory bool
	// mountsOnEntry marks a directory behind which the kernel would mount something.
	mountsOnEntry bool
	// device is written as in mountinfo.
	device                      string
	owner, group, mode          uint32
	inode                       uint64
	size, stored                int64
	accessed, modified, changed time.Time
}

// file is an open file. It is a bare descriptor, as an os.File would be closed behind our back.
type file struct {
	system system
	fd     int
	// direct is false where the file system cannot bypass its cache.
	direct bool
	// alignment is 1 on NFS, which takes direct transfers of any shape.
	alignment int
}

// openFile asks for direct I/O only after the open, which could otherwise fail with the file created.
func openFile(s system, path string, flags int, mode uint32, nfs bool) (*file, error) {
	// A FIFO put in the file's place must not block the open.
	fd, err := uninterrupted(func() (int, error) {
		return s.open(path, flags|syscall.O_CLOEXEC|syscall.O_NONBLOCK, mode)
	})
	if err != nil {
		return nil, err
	}
	f := &file{system: s, fd: fd, direct: setDirect(fd, true) == nil, alignment: 1}
	if f.direct && !nfs {
		f.alignment = pageSize
	}
	return f, nil
}

// readAt fills p, short of the end of the file or an error.
func (f *file) readAt(p []byte, offset int64) (done int, err error) {
	if lead := int(offset % int64(f.alignment)); lead != 0 || len(p)%f.alignment != 0 ||
		misalignment(p)%f.alignment != 0 {
		whole := newBuffer(roundUp(lead+len(p), f.alignment))
		n, err := f.readAt(whole, offset-int64(lead))
		return copy(p, whole[lead:max(n, lead)]), err
	}
	for done < len(p) {
		n, err := uninterrupted(func() (int, error) { return f.system.pread(f.fd, p[done:], offset+int64(done)) })
		if err != nil || n == 0 {
			return done, err
		}
		if done += n; n%f.alignment != 0 {
			break // Only the end of the file is unaligned.
		}
	}
	return done, nil
}

func (f *file) writeAt(p []byte, offset int64) (done int, err error) {
	for done < len(p) {
		n, err := uninterrupted(func() (int, error) { return f.system.pwrite(f.fd, p[done:], offset+int64(done)) })
		if err != nil {
			return done, err
		}
		if n == 0 {
			return done, syscall.EIO
		}
		done += n
	}
	return done, nil
}

func (f *file) close() error { return syscall.Close(f.fd) }

func uninterrupted(do func() (int, error)) (int, error) {
	for {
		if n, err := do(); !errors.Is(err, syscall.EINTR) {
			return n, err
		}
	}
}

// newBuffer returns memory that starts on a page.
func newBuffer(size int) []byte {
	raw := make([]byte, size+pageSize)
	skip := (pageSize - misalignment(raw)) % pageSize
	return raw[skip : skip+size]
}

func misalignment(p []byte) int { return int(uintptr(unsafe.Pointer(unsafe.SliceData(p))) % pageSize) }

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
