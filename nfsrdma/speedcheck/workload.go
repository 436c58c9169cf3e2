package speedcheck

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// The operations whose times mean something. Others, such as LOCK and OPEN, may wait by design.
var (
	// lightCalls need a thread of the server, and rarely its storage.
	lightCalls = []string{"GETATTR", "ACCESS", "STATFS", "FSSTAT"}
	readCalls  = []string{"READ", "READ_PLUS", "LOOKUP", "READDIR", "READDIRPLUS"}
	// stableCalls may wait until the server's storage has their change.
	stableCalls = []string{"WRITE", "COMMIT", "CREATE", "MKDIR", "REMOVE", "RENAME", "SETATTR"}
)

const (
	// fewCalls is the least of which a mean is judged.
	fewCalls = 3
	// slowCall is a round trip that no load on a sound server explains, beside the time for the call's bytes
	// at leastCallRate.
	slowCall      = 50 * time.Millisecond
	leastCallRate = 4e6
	// A mount that moves goodThroughput is full, not slow: its calls wait behind each other.
	goodThroughput, goodEmulatedThroughput = 100e6, 3e6
)

// totals sums up calls.
type totals struct {
	perSecond, bytesPerSecond float64
	// underWay is how many calls there are at a time, by Little's law.
	underWay float64
}

func (t *totals) add(calls []facts.CallLoad) {
	for _, c := range calls {
		t.perSecond += c.PerSecond
		t.bytesPerSecond += c.PerSecond * c.Bytes
		t.underWay += c.PerSecond * c.Execute.Seconds()
	}
}

// workload is the judgement of a mount's counters. They part the client from all that lies beyond it, and beyond
// it they tell only what differs between operations.
type workload struct {
	assessment
	facts.Workload
	totals
	mount *facts.Mount
	// calls are those that can be judged, the costliest first. quickest has the shortest round trip.
	calls    []facts.CallLoad
	quickest facts.CallLoad
	full     bool
	// crowdedOut says that a run which was to time its own calls did not get to.
	crowdedOut bool

	client, beyond, storage *stage
}

func assessWorkload(host *facts.Host, m *facts.Mount, seen facts.Workload) *assessment {
	w := &workload{Workload: seen, mount: m}
	w.crowdedOut = host.Run != nil && !host.Run.Passive && host.Run.Elapsed > host.Run.Timeout/2
	w.names = diagnosis.Names{"mount": m.MountPoint, "export": m.Export, "untimed": true}
	w.client = w.addClient()
	w.add(seen.Calls)
	w.calls = slices.DeleteFunc(slices.Clone(seen.Calls), func(c facts.CallLoad) bool {
		known := slices.Contains(slices.Concat(lightCalls, readCalls, stableCalls), c.Operation)
		return !known || c.Count > 0 && c.Count < fewCalls && c.RoundTrip < 10*slowCall
	})
	if len(w.calls) == 0 {
		return &w.assessment
	}
	w.quickest = slices.MinFunc(w.calls, func(a, b facts.CallLoad) int { return cmp.Compare(a.RoundTrip, b.RoundTrip) })
	// Where even the quickest call takes milliseconds, the machines or the path allow no great speed.
	sluggish := slices.Contains(lightCalls, w.quickest.Operation) && w.quickest.RoundTrip > time.Millisecond
	w.full = w.bytesPerSecond >= goodThroughput ||
		(emulated(host) || sluggish) && w.bytesPerSecond >= goodEmulatedThroughput

	main := w.calls[0]
	if i := slices.IndexFunc(w.calls, func(c facts.CallLoad) bool { return w.slowBeyond(c) || w.slowInClient(c) }); i >= 0 {
		main = w.calls[i]
	}
	w.describe(main)
	w.judge(main)
	return &w.assessment
}

func (w *workload) slowBeyond(c facts.CallLoad) bool {
	if slices.Contains(stableCalls, c.Operation) && c.RoundTrip < slowCommit {
		return false
	}
	// A COMMIT waits for all that was written before it.
	if c.Operation == "COMMIT" && w.bytesPerSecond > goodEmulatedThroughput {
		return false
	}
	return !w.full && c.RoundTrip >= slowCall+timeFor(c.Bytes, leastCallRate)
}

// slowInClient lets pass the queue of a mount that is full, as writing back a large file makes it.
func (w *workload) slowInClient(c facts.CallLoad) bool {
	const wait = 20 * time.Millisecond
	inClient := c.Execute - c.RoundTrip
	return inClient >= wait && inClient > 3*c.RoundTrip && (!w.full || slices.Contains(lightCalls, c.Operation))
}

func isSlowCommit(c facts.CallLoad) bool {
	const small = 128 << 10
	return slices.Contains(stableCalls, c.Operation) && c.Operation != "COMMIT" && c.Bytes <= small &&
		c.RoundTrip >= slowCommit+timeFor(c.Bytes, leastCallRate)
}

func (w *workload) describe(main facts.CallLoad) {
	w.title = fmt.Sprintf("Where the time goes on %s, in its programs' %s calls", mountName(w.mount), main.Operation)
	if w.SinceMount {
		w.title += " since it was mounted"
	}
	w.client.costs(main.Execute - main.RoundTrip)
	w.client.say("%s in the queue", units.Duration(main.Queue))
	w.client.lift = "nconnect, or fewer calls at once"
	if w.perSecond > 0 && !w.SinceMount {
		w.client.say("%.1f calls at a time, %s", w.underWay, units.ByteRate(w.bytesPerSecond))
	}
	if slices.Contains(lightCalls, w.quickest.Operation) && w.quickest != main {
		w.beyond = w.addStage("path, threads", "the path and the server's threads", "more calls under way")
		w.beyond.costs(w.quickest.RoundTrip)
		w.beyond.say("the round trip of a %s", w.quickest.Operation)
		w.storage = w.addStage("bytes, storage", "moving the bytes and the server's storage", "more calls under way")
		w.storage.costs(main.RoundTrip - w.quickest.RoundTrip)
	} else {
		w.beyond = w.addStage("path, server", "the path and the server", "more calls under way")
		w.beyond.costs(main.RoundTrip)
		w.storage = w.beyond
	}
	w.storage.say("a round trip of %s for %s", units.Duration(main.RoundTrip), units.About(int64(main.Bytes)))
	if main.Resent > 0 {
		w.beyond.say("%.1f%% sent again", 100*main.Resent)
	}
	if w.underWay > 4 {
		w.beyond.lift, w.storage.lift = "a faster link or server", "a faster link or faster disks"
	}
}

func (w *workload) judge(c facts.CallLoad) {
	const oftenResent = 0.01
	s := diagnosis.Sighting{Evidence: []facts.Source{quoteCall(w.Workload, c)}, Suspicion: w.SinceMount}
	calls := fmt.Sprintf("%s calls on %s", c.Operation, mountName(w.mount))
	if w.quickest != c {
		s.Evidence = append(s.Evidence, quoteCall(w.Workload, w.quickest))
	}
	switch {
	case w.slowInClient(c) && c.Resent >= oftenResent:
		s.Condition, s.Severity = condition.RPCReconnects, diagnosis.Warning
		s.Title = fmt.Sprintf("%.1f%% of the %s were sent again, which over RDMA takes a new connection", 100*c.Resent,
			calls)
		w.blame(w.beyond, "a connection that holds", s)
	case w.slowInClient(c):
		w.blameClient(c, calls, s)
	case w.slowBeyond(c):
		w.blameBeyond(c, calls, s)
	case w.full && w.underWay >= 8 && c.RoundTrip >= slowCall:
		w.busy = true
		s.Condition, s.Severity, s.Suspicion = condition.BusyMount, diagnosis.Info, false
		s.Title = fmt.Sprintf("Programs keep %s full, with %.0f calls at once and %s, so that each takes %s",
			mountName(w.mount), w.underWay, units.ByteRate(w.bytesPerSecond), units.Duration(c.Execute))
		if w.crowdedOut {
			s.Severity = diagnosis.Warning
			w.blame(w.client, "throttling the programs that flood the mount", s)
		} else {
			w.note(s)
		}
	case !w.SinceMount && w.underWay > 0.5 && w.underWay < 2.5 && c.Bytes > 1024:
		s.Condition = condition.SingleStream
		s.Title = fmt.Sprintf("%s has about one stream: calls of %s that take %s each give %s",
			mountName(w.mount), units.About(int64(c.Bytes)), units.Duration(c.Execute), units.ByteRate(w.bytesPerSecond))
		w.note(s)
	}
}

func (w *workload) blameClient(c facts.CallLoad, calls string, s diagnosis.Sighting) {
	inClient, roundTrip := c.Execute-c.RoundTrip, units.Duration(c.RoundTrip)
	switch {
	case c.Queue < inClient/2:
		s.Condition = condition.SlowClient
		s.Title = fmt.Sprintf("%s spend %s in the client, beside a round trip of %s", calls,
			units.Duration(inClient), roundTrip)
		w.blame(w.client, "less load on its processors and memory", s)
	case w.full:
		s.Condition = condition.BusyMount
		s.Title = fmt.Sprintf("%s queue for %s behind the %s that programs move, for a round trip of %s",
			calls, units.Duration(c.Queue), units.ByteRate(w.bytesPerSecond), roundTrip)
		w.blame(w.client, "throttling the programs that flood the mount", s)
	default:
		s.Condition, s.Side, s.Confidence = condition.FewCredits, diagnosis.Client, diagnosis.Possible
		s.Title = fmt.Sprintf("%s queue for %s on the client, for a round trip of %s", calls,
			units.Duration(c.Queue), roundTrip)
		w.blame(w.client, "more credits or slots, or nconnect", s)
	}
}

func (w *workload) blameBeyond(c facts.CallLoad, calls string, s diagnosis.Sighting) {
	roundTrip := units.Duration(c.RoundTrip)
	if slices.Contains(lightCalls, c.Operation) || c.RoundTrip < 5*w.quickest.RoundTrip ||
		w.quickest.RoundTrip >= slowCall {
		s.Condition = condition.SlowCalls
		s.Title = fmt.Sprintf("%s wait %s for the path or the server, and only %s in the client",
			calls, roundTrip, units.Duration(max(c.Execute-c.RoundTrip, 0)))
		w.blame(w.beyond, "a live run, which tells them apart", s)
		return
	}
	s.Condition = condition.SlowStorage
	lift := "faster or less loaded disks"
	if slices.Contains(stableCalls, c.Operation) {
		s.Condition, lift = condition.SlowCommits, "a write cache or a log device"
	}
	if c.Bytes > 4*smallTransfer {
		s.Confidence, s.Detail = diagnosis.Possible, "A cap on the path's bandwidth would look the same."
	}
	s.Title = fmt.Sprintf("%s wait %s for the server's storage, while a %s takes %s",
		calls, roundTrip, w.quickest.Operation, units.Duration(w.quickest.RoundTrip))
	w.blame(w.storage, lift, s)
}

func quoteCall(w facts.Workload, c facts.CallLoad) facts.Source {
	amount := fmt.Sprintf("%.1f a second", c.PerSecond)
	if c.Count > 0 {
		amount = units.Count(c.Count)
	}
	if c.Count > 0 && w.Span > 0 {
		amount += " in " + units.Duration(w.Span)
	}
	quoted := quote(w.Source.Name, "%s on %s: %s, of %s; queue %s, round trip %s, in all %s", c.Operation,
		cmp.Or(w.MountPoint, "the mount"), amount, units.About(int64(c.Bytes)),
		units.Duration(c.Queue), units.Duration(c.RoundTrip), units.Duration(c.Execute))
	quoted.Line = w.Source.Line
	return quoted
}
