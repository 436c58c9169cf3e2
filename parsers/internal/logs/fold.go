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
	// messages holds each signature's messages by their eventKey.
	messages map[*signature.Signature]map[string]*message
	// last is the latest message, which a flood of lines repeats.
	last *message
	// allEvents counts those of all hosts.
	allEvents *int
	// lastFields holds the fields that each signature last had, on any host.
	lastFields map[*signature.Signature]map[string]string

	clock clock
	// places says, for each of the host's events, where its latest line stood.
	places []place
}

// message is the lines of one signature that have the same fields.
type message struct {
	signature *signature.Signature
	fields    map[string]string
	// episodes are indexes of the host's events. The one that had the latest line is last.
	episodes []int
}

func (g *log) add(s *signature.Signature, fields map[string]string, at facts.Moment, sources ...facts.Source) {
	at = g.clock.date(at)
	g.count(g.episode(g.message(s, fields), at), at, sources...)
}

// addRepeats counts the lines that syslog has folded into one at the given time.
func (g *log) addRepeats(s *signature.Signature, fields map[string]string, times int, at facts.Moment,
	source facts.Source,
) *facts.Event {
	at = g.clock.date(at)
	e := g.episode(g.message(s, fields), at)
	span, timed := at.Sub(e.Last)
	if timed && span/time.Duration(times) < rapidRepeat {
		e.Rapid += times - 1
	}
	e.Count += times - 1
	g.count(e, at, source)
	return e
}

func (g *log) count(e *facts.Event, at facts.Moment, sources ...facts.Source) {
	e.Count++
	sinceLast, timed := at.Sub(e.Last)
	sinceFirst, _ := at.Sub(e.First)
	if timed && (sinceLast >= 0 && sinceLast < rapidRepeat || sinceFirst < 0 && -sinceFirst < rapidRepeat) {
		e.Rapid++
	}
	if e.First.IsZero() || sinceFirst < 0 {
		e.First = at
	}
	if !at.IsZero() && sinceLast >= 0 {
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

// message adds the message if it is new.
func (g *log) message(s *signature.Signature, fields map[string]string) *message {
	if g.host.Role == "" {
		g.host.Role = s.Role
	}
	if g.last != nil && g.last.signature == s && sameEvent(g.last.fields, fields) {
		return g.last
	}
	known, key := g.messages[s], eventKey(fields)
	limit := mostPerSignature
	if *g.allEvents > mostEvents {
		limit = fewPerSignature
	}
	if known[key] == nil && len(known) >= limit {
		// Only by these two are events told apart in findings, and matched with their recoveries.
		if fields["server"] != "" || fields["device"] != "" {
			parse.NoteLimit(g.host, "servers or devices of one message", limit)
		}
		key = ""
	}
	if key == "" {
		fields = nil
	}
	if known == nil {
		known = map[string]*message{}
		g.messages[s] = known
	}
	if known[key] == nil {
		known[key] = &message{signature: s, fields: g.keep(s, fields)}
	}
	g.last = known[key]
	return g.last
}

// keep copies the fields. Nothing changes them afterwards, so a cluster's hosts that log one message share a copy.
func (g *log) keep(s *signature.Signature, fields map[string]string) map[string]string {
	if !maps.Equal(g.lastFields[s], fields) {
		g.lastFields[s] = maps.Clone(fields)
	}
	return g.lastFields[s]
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
