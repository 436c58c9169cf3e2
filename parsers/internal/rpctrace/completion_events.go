package rpctrace

import "github.com/nfsrdma-doctor/nfsrdma-doctor/facts"

// completionID tells a work request from the others of its host. 6.1 spells the queue in two ways.
func (r *record) completionID() uint64 {
	return uint64(r.number("cq.id")+r.number("cq_id"))<<32 | uint64(uint32(r.number("cid")))
}

// completion reads a work completion of either end. The server's events show no status on success.
func completion(w work) reader {
	return func(s *builder, r *record) {
		status, vendor, shown := r.pair()
		if !shown && (r.event.role == facts.RoleClient || r.text("status") != "") {
			return
		}
		if status == 0 && w == receiveWork && r.event.role == facts.RoleClient {
			s.arrived, s.arrivedBytes = true, r.number("received")
		}
		var t *task
		if status != flushed || r.event.role == facts.RoleServer {
			t = s.owner(r, w, status != 0)
		}
		s.complete(t, r.event.role, w, status, int(hex(vendor)&0xffff))
	}
}

// owner finds the task of a completion, or nil.
func (s *builder) owner(r *record, w work, failed bool) *task {
	var t *task
	switch {
	case w == receiveWork, !s.tagsWork:
	case w == registerWork, w == invalidateWork:
		t, _ = s.tasks.tagged(region, region, uint64(r.number("mr.id")))
	default:
		t, _ = s.tasks.tagged(send, send, r.completionID())
	}
	if t == nil && failed && r.event.role == facts.RoleServer && w != receiveWork {
		// A lost reply stalls its connection, so it belongs to the newest request unless there are other clients.
		t = s.tasks.search(func(t *task) bool { return t.role() == facts.RoleServer })
	}
	return t
}

// post notes a work request of the task, for its completion to find it.
func (s *builder) post(t *task, kind tagKind, value uint64) {
	s.tagsWork = true
	t.addTag(kind, value)
}
