package logs

import (
	"maps"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/signature"
)

const (
	// mostVariants bounds the events of one signature. Further devices or servers share one event.
	mostVariants = 32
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
	// variants holds, for each signature, the indexes of its events.
	variants map[*signature.Signature][]int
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
func (g *log) addRepeats(s *signature.Signature, fields map[string]string, times int, at facts.Moment, source facts.Source) {
	e := g.event(s, fields)
	if span, timed := at.Sub(e.Last); timed && span/time.Duration(times) < rapidRepeat {
		e.Rapid += times - 1
	}
	e.Count += times - 1
	g.add(s, fields, at, source)
}

func (g *log) event(s *signature.Signature, fields map[string]string) *facts.Event {
	events := g.host.Log.Events
	known := g.variants[s]
	for _, i := range known {
		if sameEvent(events[i].Fields, fields) {
			return &events[i]
		}
	}
	if len(known) > mostVariants {
		return &events[known[mostVariants]]
	}
	if len(known) == mostVariants || len(fields) == 0 {
		fields = nil
	}
	if g.variants == nil {
		g.variants = map[*signature.Signature][]int{}
	}
	g.variants[s] = append(known, len(events))
	*g.allEvents++
	g.host.Log.Events = append(g.host.Log.Events, facts.Event{Signature: s.ID, Fields: maps.Clone(fields)})
	return &g.host.Log.Events[len(events)]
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
