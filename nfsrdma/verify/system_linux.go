package verify

import (
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

func statfs(path string) (space, error) {
	var s unix.Statfs_t
	err := unix.Statfs(path, &s)
	unit := uint64(s.Frsize)
	return space{
		total: int64(s.Blocks * unit), available: int64(s.Bavail * unit), noInodes: s.Files > 0 && s.Ffree == 0,
	}, err
}

// statPath follows a symbolic link, and statEntry does not.
func statPath(path string) (status, error) { return statAt(unix.AT_FDCWD, path, 0) }
func statEntry(path string) (status, error) {
	return statAt(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW)
}

// stat asks the server, not the attribute cache.
func (f *file) stat() (status, error) {
	return statAt(f.fd, "", unix.AT_EMPTY_PATH|unix.AT_STATX_FORCE_SYNC)
}

func statAt(fd int, path string, flags int) (status, error) {
	flags |= unix.AT_NO_AUTOMOUNT
	var x unix.Statx_t
	err := unix.Statx(fd, path, flags, unix.STATX_BASIC_STATS, &x)
	if errors.Is(err, unix.ENOSYS) || errors.Is(err, unix.EPERM) { // before Linux 4.11, or under an old seccomp filter
		x, err = statWithoutStatx(fd, path, flags&^unix.AT_STATX_FORCE_SYNC)
	}
	const blockSize = 512
	return status{
		regular: x.Mode&unix.S_IFMT == unix.S_IFREG, directory: x.Mode&unix.S_IFMT == unix.S_IFDIR,
		mountsOnEntry: x.Attributes&unix.STATX_ATTR_AUTOMOUNT != 0,
		device:        fmt.Sprintf("%d:%d", x.Dev_major, x.Dev_minor), inode: x.Ino,
		owner: x.Uid, group: x.Gid, mode: uint32(x.Mode &^ unix.S_IFMT),
		size: int64(x.Size), stored: int64(x.Blocks) * blockSize,
		accessed: time.Unix(x.Atime.Sec, int64(x.Atime.Nsec)),
		modified: time.Unix(x.Mtime.Sec, int64(x.Mtime.Nsec)), changed: time.Unix(x.Ctime.Sec, int64(x.Ctime.Nsec)),
	}, err
}

func statWithoutStatx(fd int, path string, flags int) (unix.Statx_t, error) {
	var s unix.Stat_t
	err := unix.Fstatat(fd, path, &s, flags)
	stamp := func(t unix.Timespec) unix.StatxTimestamp {
		seconds, nanoseconds := t.Unix()
		return unix.StatxTimestamp{Sec: seconds, Nsec: uint32(nanoseconds)}
	}
	return unix.Statx_t{
		Mode: uint16(s.Mode), Uid: s.Uid, Gid: s.Gid, Ino: s.Ino, Size: uint64(s.Size), Blocks: uint64(s.Blocks),
		Dev_major: unix.Major(s.Dev), Dev_minor: unix.Minor(s.Dev),
		Atime: stamp(s.Atim), Mtime: stamp(s.Mtim), Ctime: stamp(s.Ctim),
	}, err
}

// walkTo checks the way to a mount point, and asks its server nothing.
func walkTo(path string) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	return unix.Close(fd)
}

// realPath has no symbolic link in it, and costs no call to the server.
func (f *file) realPath() (string, error) { return os.Readlink(fmt.Sprint("/proc/self/fd/", f.fd)) }

func setDirect(fd int, direct bool) error {
	flags := 0
	if direct {
		flags = unix.O_DIRECT
	}
	_, err := unix.FcntlInt(uintptr(fd), unix.F_SETFL, flags)
	return err
}

// forget drops cached pages, and keeps the next read from fetching more than it was asked for.
func (f *file) forget(offset, length int64) error {
	return errors.Join(unix.Fadvise(f.fd, offset, length, unix.FADV_DONTNEED),
		unix.Fadvise(f.fd, 0, 0, unix.FADV_RANDOM))
}

// readAhead undoes what forget did to reading.
func (f *file) readAhead() error { return unix.Fadvise(f.fd, 0, 0, unix.FADV_NORMAL) }

// statFresh asks the server, not the attribute cache.
func statFresh(path string) (status, error) {
	return statAt(unix.AT_FDCWD, path, unix.AT_STATX_FORCE_SYNC)
}
