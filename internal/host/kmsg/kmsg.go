// Package kmsg reads the kernel's log of this boot, without ever waiting for it.
package kmsg

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Name is the device, and what findings call the log.
const Name = "/dev/kmsg"

// longestRecord is the kernel's CONSOLE_EXT_LOG_MAX. A read into less room fails.
const longestRecord = 8192

// Log is an open kernel log. It holds a bare descriptor, since an os.File would wait for the next record.
type Log struct {
	fd      int
	record  [longestRecord]byte
	pending []byte
}

// Open starts at the oldest record that the kernel still has. The root is "/" for this host.
func Open(root string) (*Log, error) {
	path := filepath.Join(root, Name)
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return &Log{fd: fd}, nil
}

// SkipOld leaves out all that has been logged so far.
func (l *Log) SkipOld() error {
	l.pending = nil
	_, err := unix.Seek(l.fd, 0, io.SeekEnd)
	return err
}

// Read gives records in the device's own format, which the parsers know. It returns io.EOF when it
// has caught up. To follow the log, read again later.
func (l *Log) Read(p []byte) (int, error) {
	for len(l.pending) == 0 {
		n, err := unix.Read(l.fd, l.record[:])
		switch {
		case errors.Is(err, unix.EPIPE), errors.Is(err, unix.EINTR):
			// EPIPE says that unread records were overwritten. The next read gives the oldest one left.
		case errors.Is(err, unix.EAGAIN), err == nil && n == 0:
			return 0, io.EOF
		case err != nil:
			return 0, err
		default:
			l.pending = splitLines(l.record[:n])
		}
	}
	n := copy(p, l.pending)
	l.pending = l.pending[n:]
	return n, nil
}

// splitLines gives each line of a message the record's header. The kernel escapes the breaks.
func splitLines(record []byte) []byte {
	header := record[:bytes.IndexByte(record, ';')+1]
	return bytes.ReplaceAll(record, []byte(`\x0a`), append([]byte{'\n'}, header...))
}

// Close releases the descriptor.
func (l *Log) Close() error { return unix.Close(l.fd) }
