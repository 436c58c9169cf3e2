package rpctrace

import "cmp"

// Linux's numbers, whatever system reads the trace.
const (
	noEntry           = 2
	interrupt         = 4
	leaveLocklessWalk = 10 // ECHILD: the path walk starts again, with locks.
	tryAgain          = 11
	accessDenied      = 13
	notSupported      = 93
	noBuffers         = 105
	notConnected      = 107
	restartCall       = 512
)

func interrupted(errno int) bool { return errno == interrupt || errno == restartCall }

// flushed is the status of a work request that a closing connection discarded.
const flushed = 5

// errnoOfStatus lists the NFS statuses whose errno has another number.
var errnoOfStatus = map[int]int{63: 36, 66: 39, 69: 122, 70: 116}

// errnoOf takes an errno or an NFS status of either sign, since events show all of these.
func errnoOf(status int) int { return cmp.Or(errnoOfStatus[magnitude(status)], magnitude(status)) }
