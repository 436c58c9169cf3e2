// Package umad exchanges InfiniBand management datagrams (MADs) through libibumad, which it loads at run time.
package umad

import (
	"errors"
	"time"
)

// Size is the length of every MAD.
const Size = 256

// The management classes that a port is opened for.
const (
	ClassAdministration = 0x03
	ClassPerformance    = 0x04
	ClassDirectedRoute  = 0x81
)

// Version returns the version of a class that is in use.
func Version(class byte) byte {
	if class == ClassAdministration {
		return 2
	}
	return 1
}

// Local describes this host's port.
type Local struct {
	Device string
	Port   int
	GID    [16]byte
	// ManagerLID is 0 until a subnet manager has configured the port.
	ManagerLID, ManagerSL int
}

// Request is a MAD with its destination.
type Request struct {
	MAD [Size]byte
	// LID and SL mean nothing for a directed route.
	LID, SL int
	Timeout time.Duration
}

// ErrSilent says that no answer came in time.
var ErrSilent = errors.New("no answer")

// UnavailableError says why this host can send no MADs, and what to do about it.
type UnavailableError struct{ Reason, Advice string }

func (e *UnavailableError) Error() string { return e.Reason }
