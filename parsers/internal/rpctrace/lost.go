package rpctrace

import (
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// A server often has no failed completion for a chunk that was lost: the RDMA Write that ran out of
// retries was unsignalled. What shows is work that the failed connection flushes, and the client
// sending the same xid again.

// lostReply is the last reply that the server could not deliver.
type lostReply struct {
	// order is that of the next task to start.
	order int
	size  int
}

// serverDrop reports a connection's end once, however many requests it cost. The task may be nil.
func (s *builder) serverDrop(t *task) {
	reported := s.lost.order == s.started+1 || t != nil && t.order < s.lost.order
	if !reported {
		s.report(t, incidentKey{kind: facts.IncidentDrop, role: facts.RoleServer}).notePayload(s.largestInFlight(t))
		s.lost.order = s.started + 1
	}
	if t != nil && !t.broken {
		s.step(t, stepCut, 0, 0)
		t.broken, s.lost.size = true, max(s.lost.size, t.size())
	}
}

// replyFailed takes a completion that failed on the server. The task may be nil.
func (s *builder) replyFailed(t *task) {
	s.lost.order = s.started + 1
	if t != nil {
		t.broken, s.lost.size = true, t.size()
	}
}

// mayYetBeLost says that the trace ended too soon to show whether a reply as large as a lost one arrived.
func (s *builder) mayYetBeLost(t *task) bool {
	const retriesEnd = 20 * time.Second
	asLargeAsLost := s.lost.size > 0 && t.size() >= s.lost.size && s.lost.order <= t.order
	if t.role() != facts.RoleServer || !asLargeAsLost || s.serverNow.since(&t.end) >= retriesEnd {
		return false
	}
	return s.tasks.search(func(later *task) bool { return later.order > t.order && later.payload > 0 }) == nil
}
