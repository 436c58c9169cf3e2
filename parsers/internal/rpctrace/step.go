package rpctrace

import (
	"fmt"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// step is one line of the trace that belongs to a task. It is put into words only if the task is kept.
type step struct {
	kind  stepKind
	a, b  int
	after time.Duration
	line  int
	text  []byte
}

type stepKind uint8

// The comments name a and b.
const (
	stepStart      stepKind = iota
	stepListed              // status
	stepOffer               // kind of chunk, bytes
	stepSend                // bytes
	stepCompletion          // work, status
	stepReply               // bytes
	stepReturn              // kind of chunk, bytes
	stepStorage             // bytes
	stepEnd                 // status
	stepStatus              // status
	stepResend              // transmission
	stepTimeout
	stepCut
	stepNoConnection // errno
	stepError        // errno
	stepBadHeader
	stepEmptyRead
)

// work is a kind of work request.
type work int

const (
	someWork work = iota
	sendWork
	receiveWork
	registerWork
	invalidateWork
	readWork
	writeWork
)

func (w work) String() string {
	return [...]string{
		"work request", "Send", "Receive", "memory registration", "memory invalidation", "RDMA Read", "RDMA Write",
	}[w]
}

func (s *step) failed() bool {
	return s.kind >= stepStatus || s.kind == stepCompletion && s.b != 0 ||
		(s.kind == stepEnd || s.kind == stepListed) && s.a != 0
}

func (s *step) describe() string {
	switch s.kind {
	case stepStart:
		return "starts"
	case stepListed:
		return "is listed as pending" + unlessZero(s.a, " with "+codes.Status(s.a).String())
	case stepOffer:
		return fmt.Sprintf("offers a %s chunk of %s", chunkNames[s.a], units.Bytes(s.b))
	case stepSend:
		return "is sent" + unlessZero(s.a, ", "+units.Bytes(s.a))
	case stepCompletion:
		return work(s.a).String() + " completes" + unlessZero(s.b, " with status "+codes.Completion(s.b).String())
	case stepReply:
		return "the reply arrives" + unlessZero(s.a, ", "+units.Bytes(s.a))
	case stepReturn:
		return fmt.Sprintf("the server wrote %s into the %s chunk", units.Bytes(s.b), chunkNames[s.a])
	case stepStorage:
		return "the file system moves " + units.Bytes(s.a)
	case stepEnd:
		return "ends" + unlessZero(s.a, " with "+codes.Status(s.a).String())
	case stepStatus:
		return "the server answers " + codes.Status(s.a).String()
	case stepResend:
		return fmt.Sprintf("is sent again (transmission %d)", s.a)
	case stepTimeout:
		return "times out"
	case stepCut:
		return "the connection closes"
	case stepNoConnection:
		return "cannot connect: " + codes.Errno(s.a).String()
	case stepError:
		return "fails with " + codes.Errno(s.a).String()
	case stepBadHeader:
		return "the server answers RDMA_ERROR"
	default:
		return "the client finds no data in the reply"
	}
}

func unlessZero(n int, text string) string {
	if n == 0 {
		return ""
	}
	return text
}
