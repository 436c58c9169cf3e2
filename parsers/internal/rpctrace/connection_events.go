package rpctrace

import (
	"net/netip"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// connectionEvents follows drivers/infiniband/core/{cma,cm}_trace.h.
func connectionEvents() map[string]reader {
	return map[string]reader{
		"cm_event_handler": (*builder).handlerEvent,
		"cm_send_req": func(s *builder, r *record) {
			withLink(s, r, func(l *link) { s.request(l, r.text("cm.id")) })
		},
		"cm_disconnect": func(s *builder, r *record) { withLink(s, r, s.disconnect) },
		"icm_no_listener_err": func(s *builder, _ *record) {
			const invalidServiceID = 8
			s.report(nil, incidentKey{kind: facts.IncidentRejectSent, role: facts.RoleServer, code: invalidServiceID})
		},
	}
}

func (s *builder) handlerEvent(r *record) {
	event, status, ok := r.pair()
	if !ok {
		return
	}
	id := r.text("cm.id")
	if event == addressResolved || event == addressError {
		delete(s.userConnections, id) // The id is used anew.
	}
	withLink(s, r, func(l *link) {
		// The kernel reports a response, and never "established", where the queue pair is not its own.
		if event == connectResponse {
			s.answeredInUserSpace(l, id)
		} else {
			s.connectionEvent(l, event, decimal(status))
		}
	})
}

func roleOfConnection(r *record) facts.Role {
	if r.name == "icm_no_listener_err" || isNFSPort(r.endpoint("src").Port()) {
		return facts.RoleServer
	}
	return facts.RoleClient
}

func withLink(s *builder, r *record, use func(*link)) {
	peer, role := r.endpoint("dst"), roleOfConnection(r)
	if !peer.IsValid() || s.userConnections[r.text("cm.id")] {
		return
	}
	if role == facts.RoleServer {
		peer = netip.AddrPortFrom(peer.Addr(), 0) // A client has a new port each time.
	}
	use(s.link(role, peer, role == facts.RoleServer || isNFSPort(peer.Port())))
}
