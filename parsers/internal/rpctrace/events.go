package rpctrace

import (
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// event is a tracepoint that is understood.
type event struct {
	// role is empty for the connection manager's events, which both ends have.
	role facts.Role
	read reader
}

type reader func(*builder, *record)

var events = sync.OnceValue(func() map[string]*event {
	all := map[string]*event{}
	for role, readers := range map[facts.Role]map[string]reader{
		facts.RoleClient: clientEvents(), facts.RoleServer: serverEvents(), "": connectionEvents(),
	} {
		for name, read := range readers {
			all[name] = &event{role, read}
		}
	}
	return all
})

func tracepointKeywords() []string {
	keywords := []string{headerMark, overwrittenMark, "[LOST ", "EVENTS DROPPED]"}
	for name := range events() {
		keywords = append(keywords, name+":")
	}
	return keywords
}

func (s *builder) tracepoint(r *record) {
	s.quoteFirst(&s.trace.Tracepoints)
	role := r.event.role
	if role == "" {
		role = roleOfConnection(r)
	}
	if r.at.scale == timeless {
		r.at = *s.clock.logged(s.line.Stamp)
	}
	s.advance(role, &r.at)
	s.thread = r.thread
	r.event.read(s, r)
}

// incidentEvent reads an event that is an incident in itself. The errno is in the first field that it has.
func incidentEvent(kind facts.IncidentKind, what string) reader {
	return func(s *builder, r *record) {
		s.trace.OverRDMA = true
		errno := 0
		for _, field := range []string{"status", "ret", "rc"} {
			if errno == 0 {
				errno = magnitude(r.number(field))
			}
		}
		// Work is refused while a connection closes, and put off while memory regions are short.
		if kind != facts.IncidentPost || errno != notConnected && errno != noBuffers && errno != tryAgain {
			s.report(nil, incidentKey{kind: kind, role: r.event.role, what: what, code: errno})
		}
	}
}
