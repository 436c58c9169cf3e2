package verify

import (
	"fmt"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

const (
	// The default sizes span several of the largest transfers. They are small because a client cannot see a quota.
	quickSize = 4 << 20
	wholeSize = 8 << 20
	// leastRoom is the free space below which a file system counts as full.
	leastRoom = 1 << 20
	// leastFile is the smallest file that is worth writing.
	leastFile = 64 << 10
)

func (s space) full() bool { return s.total > 0 && s.available < leastRoom || s.noInodes }

// allowance is how much a file may take.
type allowance struct {
	directory string
	size      int64
	// reserve is the free space that must stay, whoever else writes meanwhile. It is 0 where space is not counted.
	reserve int64
	// nextLook is the length of the file at which the free space is read again.
	nextLook int64
	// reached says that the writing ended to leave the reserve.
	reached bool
}

// allow never fills the file system: a size that was asked for leaves a tenth of the free space,
// and the default takes a tenth at most and leaves half.
func (e *engine) allow(directory string, room space, size int64) (allowance, error) {
	a := allowance{directory: directory, size: size}
	switch {
	case room.total == 0:
	case e.Size == 0:
		a.size, a.reserve = min(size, room.available/10/pageSize*pageSize), room.available/2
	case size > room.available-room.available/10:
		free := units.About(room.available)
		return a, e.refuse(fmt.Sprintf("%s would fill the file system, which has %s free", units.About(size), free))
	default:
		a.reserve = room.available / 10
	}
	return a, nil
}

// hasRoom reports whether the next write leaves the reserve free.
func (e *engine) hasRoom(a *allowance, length int) (bool, error) {
	const looks, longestStride = 16, 64 << 20
	end := e.result.BytesWritten + int64(length)
	if a.reserve == 0 || end <= a.nextLook {
		return true, nil
	}
	a.nextLook = end + min(a.size/looks, longestStride)
	room, err := e.space(a.directory)
	return room.Errno != 0 || room.value.available-int64(length) >= a.reserve, err
}

func lacksRoom(failed facts.Operation) bool {
	errno := syscall.Errno(failed.Errno)
	return errno == syscall.ENOSPC || errno == syscall.EDQUOT
}

func (e *engine) defaultSize() int64 {
	if e.Whole {
		return wholeSize
	}
	return quickSize
}
