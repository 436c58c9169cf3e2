package mounts

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// idleClose is how long a connection lasts without a call, in seconds. The next call makes a new one.
const idleClose = 300

// errorCounter judges counters that should stay near zero. The thresholds are for one connection.
type errorCounter struct {
	names             []string
	what              string
	inRun, sinceMount uint64
	// perMille is how many are normal for a thousand calls sent.
	perMille uint64
}

var (
	badReplies = errorCounter{[]string{"bad_reply_count"}, "bad replies", 1, 1, 0}
	// A call that waits for the pool of memory regions to grow counts as a failed marshal, and is tried again.
	unpreparedCalls  = errorCounter{[]string{"failed_marshal_count"}, "calls that it could not prepare", 100, 1000, 10}
	recoveredRegions = errorCounter{[]string{"mrs_recycled", "mrs_orphaned"}, "failed memory regions", 10, 1000, 0}
	strayReplies     = errorCounter{[]string{"bad_xids"}, "replies that matched no call", 100, 100_000, 0}
)

// notable returns the count if it reaches the threshold and is more than the calls sent explain.
func (e errorCounter) notable(c facts.Counters, threshold uint64) (n uint64) {
	for _, name := range e.names {
		n += c[name]
	}
	return atLeast(n, max(threshold, c["sends"]/1000*e.perMille))
}

func (e errorCounter) check(p *diagnosis.Pass, m *facts.Mount) *diagnosis.Sighting {
	n, seen := sumUp(m, func(t *facts.Transport) uint64 { return e.notable(t.CounterChanges, e.inRun) })
	if n > 0 {
		title := fmt.Sprintf("%s counted %s %s %s", name(m), units.Count(n), e.what, lately(m))
		return &diagnosis.Sighting{Title: title, Evidence: seen}
	}
	n, seen = sumUp(m, func(t *facts.Transport) uint64 { return e.notable(t.Counters, e.sinceMount) })
	if n > 0 {
		title := fmt.Sprintf("%s has counted %s %s since it was mounted", name(m), units.Count(n), e.what)
		return undated(p, title, seen)
	}
	return nil
}

func atLeast(n, threshold uint64) uint64 {
	if n < threshold {
		return 0
	}
	return n
}

// sumUp adds a figure up over a mount's connections, and quotes those for which it is not zero.
func sumUp(m *facts.Mount, figure func(*facts.Transport) uint64) (total uint64, seen []facts.Source) {
	for i := range m.Transports {
		if n := figure(&m.Transports[i]); n > 0 {
			total += n
			seen = append(seen, m.Transports[i].Source)
		}
	}
	return total, seen
}

// undated makes the finding for a count since mounting, which outlasts the cure. A live run judges the
// present by itself, and only notes the count.
func undated(p *diagnosis.Pass, title string, seen []facts.Source) *diagnosis.Sighting {
	if p.Host.Run != nil {
		return &diagnosis.Sighting{Title: title + ", which may all be past", Evidence: seen, Severity: diagnosis.Info}
	}
	return &diagnosis.Sighting{Title: title, Evidence: seen, Suspicion: true}
}

func lately(m *facts.Mount) string {
	if m.ChangeSeconds == 0 {
		return "between two readings"
	}
	return "in " + span(m.ChangeSeconds)
}

func span(seconds uint64) string {
	const day = 24 * 60 * 60
	if seconds >= 2*day {
		return units.Count(seconds/day) + " days"
	}
	return units.Duration(time.Duration(seconds) * time.Second)
}

func inState(s *facts.TransportState, flag string) bool {
	return s != nil && slices.Contains(s.Flags, flag)
}

func checkReconnects(p *diagnosis.Pass, m *facts.Mount) *diagnosis.Sighting {
	n, seen := sumUp(m, func(t *facts.Transport) uint64 {
		excused := m.ChangeSeconds / idleClose
		if !inState(t.EarlierState, "CONNECTED") {
			excused++ // It may have been idle, and our own test woke it.
		}
		return atLeast(t.CounterChanges["connect_count"], excused+1)
	})
	if n > 0 {
		f := &diagnosis.Sighting{Evidence: seen}
		f.Title = fmt.Sprintf("%s lost its connection and made a new one %s %s", name(m), times(n), lately(m))
		if n == 1 {
			f.Severity = diagnosis.Warning
		}
		return f
	}

	// Restarts of the server and planned work explain a handful. With no age, idle closes may explain many.
	const handful, many = 10, 1000
	threshold, period := uint64(many), "since it was mounted"
	if m.Age != nil {
		if n, _ := connects(m, handful); n == 0 {
			return nil // This spares most mounts the search through all the others.
		}
		age := connectionAge(p.Host, m)
		threshold, period = handful+age/idleClose, "in "+span(age)
		if strings.HasPrefix(m.Version, "4") && len(m.Transports) == 1 {
			threshold = handful + age/(24*60*60) // Renewing the lease keeps it from ever being idle.
		}
	}
	n, seen = connects(m, threshold)
	if n == 0 {
		return nil
	}
	title := fmt.Sprintf("%s has had to connect %s %s", name(m), times(n), period)
	each := n / uint64(len(seen))
	if len(seen) > 1 {
		title = fmt.Sprintf("%d connections of %s have each had to connect about %s %s",
			len(seen), name(m), times(each), period)
	}
	// A connection that breaks has its calls sent again. Without that, only a storm of connects is a sign of harm.
	const secondsApartInStorm = 30
	storm := m.Age != nil && each > connectionAge(p.Host, m)/secondsApartInStorm
	if resent, known := resentCalls(m); known && resent < handful && !storm {
		title += ", but hardly a call had to be sent again"
		return &diagnosis.Sighting{Title: title, Evidence: seen, Severity: diagnosis.Info}
	}
	return undated(p, title, seen)
}

// resentCalls counts the calls that were sent again or timed out, and reports whether any calls were shown.
func resentCalls(m *facts.Mount) (resent uint64, known bool) {
	for counter, calls := range m.Counters {
		if operation, found := strings.CutSuffix(counter, ".ops"); found && calls > 0 {
			resent += max(m.Counters[operation+".transmissions"], calls) - calls + m.Counters[operation+".timeouts"]
			known = true
		}
	}
	return resent, known
}

// connects counts the connects since mounting, of those connections that reach the threshold.
func connects(m *facts.Mount, threshold uint64) (uint64, []facts.Source) {
	return sumUp(m, func(t *facts.Transport) uint64 { return atLeast(t.Counters["connect_count"], threshold) })
}

// connectionAge is the age of the oldest mount that may have made m's connection.
func connectionAge(host *facts.Host, m *facts.Mount) uint64 {
	age := *m.Age
	for i := range host.Mounts {
		if other := &host.Mounts[i]; other.Age != nil && other.Address == m.Address && other.Version == m.Version {
			age = max(age, *other.Age)
		}
	}
	return age
}

func times(n uint64) string {
	if n == 1 {
		return "once"
	}
	return units.Count(n) + " times"
}

func checkOperations(p *diagnosis.Pass, m *facts.Mount) *diagnosis.Sighting {
	if p.Host.Run != nil {
		return nil // A live run has its own reads and writes to go by.
	}
	for _, op := range []string{"READ", "WRITE"} {
		// Interrupted calls count as errors too, so a busy mount always has some.
		ops, failed := m.Counters[op+".ops"], max(m.Counters[op+".errors"], m.Counters[op+".timeouts"])
		if failed > 0 && failed > ops/100 {
			return &diagnosis.Sighting{
				Title: fmt.Sprintf("%s of the %s %s calls on %s failed or timed out",
					units.Count(failed), units.Count(ops), op, name(m)),
				Evidence: []facts.Source{m.Source}, Suspicion: true,
			}
		}
	}
	return nil
}
