package rpctrace

import (
	"net/netip"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// The events of the connection manager.
const (
	addressResolved = 0
	addressError    = 1
	routeResolved   = 2
	routeError      = 3
	connectResponse = 5
	connectError    = 6
	unreachable     = 7
	rejected        = 8
	established     = 9
	disconnected    = 10
	deviceRemoval   = 11
	addressChange   = 14
)

const (
	// mostLinks bounds a host's peers. Half of the room is reserved for the NFS servers that it connects to.
	mostLinks           = 256
	mostUserConnections = 1024
)

// isNFSPort accepts the assigned port, and the one that was usual before it.
func isNFSPort(port uint16) bool { return port == 20049 || port == 2050 }

type linkState uint8

const (
	unseen linkState = iota
	connecting
	up
	down
)

// link is the connection to one peer, or on a server all those of one client.
type link struct {
	peer   netip.AddrPort
	role   facts.Role
	forNFS bool
	// before is the state that the latest connect began in.
	state, before linkState
	// upSince is the serial of the last connect that succeeded.
	upSince int
	// request is the connection request, while it has had no answer.
	request *occurrence
	// requestID is the connection manager's id for that request.
	requestID string
	closing   *closing
}

// closing is the end of a connection. Only what follows shows whether calls suffered from it.
type closing struct {
	seen occurrence
	// waiting counts the calls that were in flight, and payload is the size of the largest.
	waiting, payload int
	// Afterwards a call was sent again; the connection was made again; a call as large succeeded.
	resent, reconnected, recovered bool
}

// link returns the link to a peer. One that finds no room forgets its state after this line, which hides
// a client's drops and unanswered requests, but nothing that a server reports.
func (s *builder) link(role facts.Role, peer netip.AddrPort, forNFS bool) *link {
	l := s.links[peer]
	if l == nil {
		l = &link{peer: peer, role: role}
		toNFSServer := forNFS && role == facts.RoleClient
		if len(s.links) < mostLinks/2 || toNFSServer && len(s.links) < mostLinks {
			s.links[peer] = l
		} else if toNFSServer {
			s.noteLimit("peers of traced connections", mostLinks)
		}
	}
	l.forNFS = l.forNFS || forNFS
	s.trace.OverRDMA = s.trace.OverRDMA || l.forNFS
	return l
}

// transport returns the link that the NFS client's own transport names.
func (s *builder) transport(peer netip.AddrPort) *link { return s.link(facts.RoleClient, peer, true) }

func (l *link) beginConnect() {
	if l.state != connecting {
		l.state, l.before = connecting, l.state
	}
}

func (s *builder) request(l *link, id string) {
	l.beginConnect()
	if l.request == nil {
		l.request, l.requestID = new(s.here()), id
	}
}

// answeredInUserSpace forgets a connect that turns out to be a program's, and ignores its later events.
// They say nothing about the kernel's connection to the same peer.
func (s *builder) answeredInUserSpace(l *link, id string) {
	if l.requestID == id {
		l.request = nil
	}
	if l.request == nil && l.state == connecting {
		l.state = l.before
	}
	if s.userConnections == nil || len(s.userConnections) >= mostUserConnections {
		s.userConnections = map[string]bool{}
	}
	s.userConnections[id] = true
}

func (s *builder) connectionEvent(l *link, event, status int) {
	switch event {
	case addressResolved, routeResolved:
		l.beginConnect()
	case established:
		l.state, l.upSince, l.request = up, s.serial, nil
		if l.closing != nil {
			l.closing.reconnected = true
		}
	case disconnected:
		s.disconnect(l)
	case addressError, routeError, connectError, unreachable, rejected, deviceRemoval, addressChange:
		l.request = nil
		if l.state == connecting {
			l.state = down
		}
		// A server is rejected by every client that gives up waiting.
		if (l.forNFS || s.links[l.peer] == l) && (l.role == facts.RoleClient || event != rejected) {
			s.report(nil, incidentKey{kind: facts.IncidentCM, role: l.role, code: event, status: status, peer: l.peer})
		}
	}
}

// disconnect takes the first of the several lines that tell of one connection's end.
func (s *builder) disconnect(l *link) {
	if !l.forNFS || l.state == connecting || l.state == down {
		return
	}
	s.settleClosing(l)
	c := &closing{seen: s.here()}
	l.state, l.closing = down, c
	if l.role == facts.RoleServer {
		s.settleClosing(l)
		return
	}
	s.lastClosing = c
	s.tasks.search(func(t *task) bool {
		if t.waiting() && t.isNFS() {
			t.marshalled = true
			t.cutBy = c
			c.waiting++
			c.payload = max(c.payload, t.size())
			s.step(t, stepCut, 0, 0)
		}
		return false
	})
}

func (s *builder) settleClosing(l *link) {
	c := l.closing
	if c == nil {
		return
	}
	l.closing = nil
	k := incidentKey{kind: facts.IncidentClose, role: l.role, peer: l.peer}
	if c.resent || c.waiting > 0 {
		k.kind = facts.IncidentDrop
	}
	in := s.record(k, c.seen)
	in.dropped, in.Reconnected = c, in.Reconnected || c.reconnected
	in.notePayload(c.payload)
}

func (s *builder) settleLinks() {
	for _, l := range s.links {
		s.settleClosing(l)
		if l.request != nil {
			in := s.record(incidentKey{kind: facts.IncidentConnecting, role: l.role, peer: l.peer}, *l.request)
			in.Waited = max(in.Waited, s.clientNow.since(&l.request.at))
		}
		l.state, l.request = unseen, nil
	}
	s.lastClosing = nil
}
