package logs

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

const (
	// mostPerSignature bounds the events of one signature. Further devices or servers share one event.
	mostPerSignature = 1024
	// Once all hosts together have mostEvents, the bound is fewPerSignature.
	mostEvents, fewPerSignature = 200_000, 32
	// An event quotes this many lines, and only its first and last once all hosts together have many events.
	mostSamples, fewestSamples = 4, 2
	manyEvents                 = 1024
	rapidRepeat                = 4 * time.Minute
	// detail is the field that varies between repeats of one event. The first value is kept.
	detail = "detail"
)

// log is the events of one host.
type log struct {
	host    *facts.Host
	matcher *signature.Matcher
	// indexes holds, for each signature, the indexes of its events by their eventKey.
	indexes map[*signature.Signature]map[string]int
	// last is the index of the latest event, which a flood of lines repeats.
	last int
	// allEvents counts those of all hosts.
	allEvents *int
}

func (g *log) add(s *signature.Signature, fields map[string]string, at facts.Moment, sources ...facts.Source) {
	if g.host.Role == "" {
		g.host.Role = s.Role
	}
	e := g.event(s, fields)
	e.Count++
	gap, timed := at.Sub(e.Last)
	if timed && gap >= 0 && gap < rapidRepeat {
		e.Rapid++
	}
	// Rotated files may be given newest first.
	early, _ := at.Sub(e.First)
	byCalendar := !at.Wall.IsZero() && !e.Last.Wall.IsZero()
	if e.First.IsZero() || byCalendar && early < 0 {
		e.First = at
	}
	if !at.IsZero() && (!byCalendar || gap >= 0) {
		e.Last = at
	}
	room := mostSamples
	if *g.allEvents > manyEvents {
		room = fewestSamples
	}
	if e.Count > 1 && len(e.Samples) >= room {
		e.Samples[len(e.Samples)-1] = sources[0]
	} else {
		e.Samples = append(e.Samples, sources...)
	}
}

// addRepeats counts the lines that syslog has folded into one at the given time.
func (g *log) addRepeats(s *signature.Signature, fields map[string]string, times int, at facts.Moment,
	source facts.Source,
) {
	e := g.event(s, fields)
	if span, timed := at.Sub(e.Last); timed && span/time.Duration(times) < rapidRepeat {
		e.Rapid += times - 1
	}
	e.Count += times - 1
	g.add(s, fields, at, source)
}

func (g *log) event(s *signature.Signature, fields map[string]string) *facts.Event {
	events := g.host.Log.Events
	if g.last >= len(events) || events[g.last].Signature != s.ID || !sameEvent(events[g.last].Fields, fields) {
		g.last = g.indexOf(s, fields)
	}
	return &g.host.Log.Events[g.last]
}

// indexOf adds the event if it is new.
func (g *log) indexOf(s *signature.Signature, fields map[string]string) int {
	known, key := g.indexes[s], eventKey(fields)
	if i, ok := known[key]; ok {
		return i
	}
	limit := mostPerSignature
	if *g.allEvents > mostEvents {
		limit = fewPerSignature
	}
	if len(known) >= limit {
		// Only by these two are events told apart in findings, and matched with their recoveries.
		if fields["server"] != "" || fields["device"] != "" {
			parse.NoteLimit(g.host, "servers or devices of one message", limit)
		}
		key = ""
		if i, ok := known[key]; ok {
			return i
		}
	}
	if key == "" {
		fields = nil
	}
	if known == nil {
		known = map[string]int{}
		g.indexes[s] = known
	}
	known[key] = len(g.host.Log.Events)
	*g.allEvents++
	g.host.Log.Events = append(g.host.Log.Events, facts.Event{Signature: s.ID, Fields: maps.Clone(fields)})
	return known[key]
}

// eventKey is equal for the fields of one event.
func eventKey(fields map[string]string) string {
	pairs := make([]string, 0, len(fields))
	for name, value := range fields {
		if name == detail {
			value = ""
		}
		pairs = append(pairs, name+"="+value)
	}
	slices.Sort(pairs)
	return strings.Join(pairs, "\n")
}

func sameEvent(a, b map[string]string) bool {
	for name, value := range a {
		if name != detail && b[name] != value {
			return false
		}
	}
	return len(a) == len(b)
}

// addText records a message that a parser put together from several lines.
func (g *log) addText(text string, at facts.Moment, sources ...facts.Source) {
	if s, fields := g.matcher.Line(text, text, signature.Context{}); s != nil {
		addDevice(fields, text)
		g.add(s, fields, at, sources...)
	}
}
