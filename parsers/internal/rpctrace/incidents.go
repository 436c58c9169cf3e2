package rpctrace

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// mostIncidents bounds the different incidents of a host. NFS statuses may take half.
const mostIncidents = 256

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

// sighting is one occurrence.
type sighting struct {
	source facts.Source
	at     instant
	serial int
}

func (s *story) sight() sighting { return sighting{s.line.Source(), s.now, s.serial} }

// report records an incident on the current line. The task may be nil.
func (s *story) report(t *task, k incidentKey) *incident {
	k.mounting = t != nil && t.thread.mounting
	return s.record(k, s.sight())
}

// record returns an incident that nothing refers to when the table is full.
func (s *story) record(k incidentKey, seen sighting) *incident {
	in := s.incidents[k]
	if in == nil {
		in = &incident{firstSerial: seen.serial, Incident: facts.Incident{
			Kind: k.kind, Role: k.role, What: k.what, Code: k.code, Status: k.status, Peer: k.peer, Mounting: k.mounting,
			First: seen.at.moment(),
		}}
		if n := len(s.incidents); n < mostIncidents/2 || n < mostIncidents && k.kind != facts.IncidentStatus && k.kind != facts.IncidentClose {
			s.incidents[k] = in
		}
	}
	in.Count++
	in.Last, in.lastSerial = seen.at.moment(), seen.serial
	in.Samples = append(in.Samples[:min(len(in.Samples), 1)], seen.source)
	return in
}

// during notes the size of what was in flight.
func (in *incident) during(payload int) {
	if in.Count == 1 || payload < in.Payload {
		in.Payload = payload
	}
}

// largestInFlight is the size of the task's transfer or, with no task, of the largest that waits.
func (s *story) largestInFlight(t *task) int {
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

// succeed notes a good call, which shows that the troubles before it are over.
func (s *story) succeed(t *task) {
	if !t.isNFS() {
		return
	}
	s.lastSuccess = s.serial
	if len(s.incidents) > 0 {
		s.successes[t.procedure] = s.serial
	}
	if c := s.lastClosing; c != nil && t.room() >= c.payload {
		c.overcome = true
	}
}

func (s *story) recovered(in *incident) bool {
	switch in.Kind {
	case facts.IncidentStatus, facts.IncidentRPC, facts.IncidentEmptyRead:
		return s.successes[in.What] > in.lastSerial
	case facts.IncidentDrop:
		if in.dropped != nil {
			return in.dropped.overcome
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

func (s *story) listIncidents() []facts.Incident {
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
