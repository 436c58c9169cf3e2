package rpctrace

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// mostIncidents bounds a host's different incidents of one kind.
const mostIncidents = 128

// incidentKey is what repeats have in common.
type incidentKey struct {
	kind         facts.IncidentKind
	role         facts.Role
	what         string
	code, status int
	peer         netip.AddrPort
	mounting     bool
}

type incident struct {
	facts.Incident

	firstSerial, lastSerial int
	// dropped is the last connection that ended, for an incident of that kind.
	dropped *closing
}

// occurrence is the line on which an incident happened.
type occurrence struct {
	source facts.Source
	at     instant
	serial int
}

func (s *builder) here() occurrence { return occurrence{s.line.Source(), s.now, s.serial} }

// report records an incident on the current line. The task may be nil.
func (s *builder) report(t *task, k incidentKey) *incident {
	k.mounting = t != nil && t.thread.mounting
	return s.record(k, s.here())
}

// record counts an occurrence. If the table is full, the incident that it returns is not stored.
func (s *builder) record(k incidentKey, seen occurrence) *incident {
	in := s.incidents[k]
	if in == nil {
		in = &incident{firstSerial: seen.serial, Incident: facts.Incident{
			Kind: k.kind, Role: k.role, What: k.what, Code: k.code, Status: k.status, Peer: k.peer,
			Mounting: k.mounting, First: seen.at.moment(),
		}}
		if s.incidentsOfKind[k.kind] < mostIncidents {
			s.incidentsOfKind[k.kind]++
			s.incidents[k] = in
		} else if k.kind != facts.IncidentClose { // An idle connection's end is no fault.
			s.noteLimit("different traced errors", mostIncidents)
		}
	}
	in.Count++
	in.Last, in.lastSerial = seen.at.moment(), seen.serial
	in.Samples = append(in.Samples[:min(len(in.Samples), 1)], seen.source)
	return in
}

// notePayload notes the size of what was in flight.
func (in *incident) notePayload(payload int) {
	if in.Count == 1 || payload < in.Payload {
		in.Payload = payload
	}
}

// largestInFlight is the size of the task's transfer or, with no task, of the largest that waits.
func (s *builder) largestInFlight(t *task) int {
	largest := 0
	if t != nil {
		largest = t.size()
	}
	s.tasks.search(func(other *task) bool {
		if other.waiting() {
			largest = max(largest, other.size())
		}
		return false
	})
	return largest
}

// succeed notes a good call, which shows that the incidents before it are over.
func (s *builder) succeed(t *task) {
	if !t.isNFS() {
		return
	}
	s.lastSuccess = s.serial
	if len(s.incidents) > 0 {
		s.successes[t.procedure] = s.serial
	}
	if c := s.lastClosing; c != nil && t.room() >= c.payload {
		c.recovered = true
	}
}

func (s *builder) recovered(in *incident) bool {
	switch in.Kind {
	case facts.IncidentStatus, facts.IncidentRPC, facts.IncidentEmptyRead:
		return s.successes[in.What] > in.lastSerial
	case facts.IncidentDrop:
		if in.dropped != nil {
			return in.dropped.recovered
		}
	case facts.IncidentConnecting:
		return false
	case facts.IncidentCM, facts.IncidentConnect, facts.IncidentAccept, facts.IncidentRejectSent:
		for peer, l := range s.links {
			if l.upSince > in.lastSerial && (peer == in.Peer || !in.Peer.IsValid()) {
				return true
			}
		}
		if in.Peer.IsValid() && len(s.links) > 1 {
			return false
		}
	default:
	}
	return s.lastSuccess > in.lastSerial
}

func (s *builder) listIncidents() []facts.Incident {
	var list []facts.Incident
	inOrder := slices.SortedFunc(maps.Values(s.incidents), func(a, b *incident) int {
		return cmp.Or(cmp.Compare(a.firstSerial, b.firstSerial), cmp.Compare(a.Kind, b.Kind))
	})
	for _, in := range inOrder {
		// The connection manager also serves NVMe, iSER, Lustre and programs.
		if l := s.links[in.Peer]; l == nil || l.forNFS {
			in.Recovered = s.recovered(in)
			list = append(list, in.Incident)
		}
	}
	return list
}
