package hostfs

import (
	"errors"
	"io"
	"syscall"
)

// ReadFile returns the first limit bytes of a file, and refuses one that is a link with ELOOP. It avoids
// os.Open, which hands each file to the poller and so doubles the cost of these tiny reads.
func ReadFile(name string, limit int64) ([]byte, error) {
	return readFile(name, syscall.O_NOFOLLOW, limit)
}

func readFile(name string, flags int, limit int64) ([]byte, error) {
	fd, err := syscall.Open(name, flags|syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NOCTTY, 0)
	if errors.Is(err, syscall.EINTR) {
		return readFile(name, flags, limit)
	} else if err != nil {
		return nil, err
	}
	defer syscall.Close(fd)
	return io.ReadAll(io.LimitReader(descriptor(fd), limit))
}

type descriptor int

func (fd descriptor) Read(buffer []byte) (int, error) {
	n, err := syscall.Read(int(fd), buffer)
	switch {
	case errors.Is(err, syscall.EINTR):
		return 0, nil
	case err != nil:
		return 0, err
	case n == 0:
		return 0, io.EOF
	}
	return n, nil
}
