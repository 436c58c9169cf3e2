package speedcheck

import (
	"fmt"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

const (
	// longRoundTrip is more than any path within a site takes at its best. RDMA in software, perhaps on an emulated
	// machine, is allowed longEmulatedRoundTrip.
	longRoundTrip, longEmulatedRoundTrip = 2 * time.Millisecond, 4 * time.Millisecond

	// An adapter's link should give one large call an eighth of its rate. enoughBandwidth passes on any link, since
	// the server's may be a slower one.
	linkShare       = 8
	enoughBandwidth = 400e6
	// However fast its machine is, software delivers 1 MiB in the time of 10 to 40 empty calls. A server that must
	// fetch it takes three times as long.
	callsPerMiB, fetchFactor = 60, 3
)

// roundTrip is the path's at its best.
func (t *timed) roundTrip() time.Duration {
	if len(t.handshakes) == 0 {
		return t.nulls.least()
	}
	return min(t.wire.least(), t.nulls.least())
}

// mayBeEmulated is also true for a ping, which does not look at the host's devices.
func (t *timed) mayBeEmulated() bool {
	return emulated(t.Host) || t.Host.Run != nil && t.Host.Run.Scope == facts.ScopeServer
}

func (t *timed) longRoundTrip() time.Duration {
	if t.mayBeEmulated() {
		// A machine that is slow to make a socket is slow to answer a packet too.
		pace := t.handshakes.median() - t.wire.median()
		return longEmulatedRoundTrip + max(pace-time.Millisecond, 0)
	}
	return longRoundTrip
}

// rateFromServer is the most that any reading got, since each proves that the path allows it.
func (t *timed) rateFromServer() float64 {
	bulk := t.timing.FromServer
	if bulk.Size == 0 && t.largeSize < 64<<10 {
		return 0
	}
	return max(rate(bulk.Size, bulkTimes(bulk).least()), rate(t.largeSize, t.largeReads.least()),
		t.verification.ReadRate)
}

// rateToServer is 0 on a long path, where it would only count the round trips in which the server fetches a call.
func (t *timed) rateToServer() float64 {
	if t.roundTrip() >= t.longRoundTrip() {
		return 0
	}
	return rate(t.timing.ToServer.Size, bulkTimes(t.timing.ToServer).least())
}

// linkRate is in bytes a second, and 0 if it is not known.
func (t *timed) linkRate() float64 { return t.port().Rate * 1e9 / 8 }

func (t *timed) describePath() {
	cost := t.roundTrip()
	t.path.say("round trip %s", units.Duration(cost))
	t.Measure("path_round_trip_seconds", cost.Seconds(), nil)
	from, to := t.rateFromServer(), t.rateToServer()
	switch {
	case from > 0 && to > 0:
		t.path.say("%s in, %s out", units.ByteRate(from), units.ByteRate(to))
	case from > 0:
		t.path.say("%s in", units.ByteRate(from))
	case to > 0:
		t.path.say("%s out", units.ByteRate(to))
	}
	if from > 0 {
		t.Measure("path_bytes_per_second", from, map[string]string{"direction": "from_server"})
		if times := bulkTimes(t.timing.FromServer); times != nil {
			cost = max(cost, times.least()-(t.nulls.least()-cost))
		} else {
			cost = max(cost, t.largeReads.least()-(t.smallReads.least()-cost))
		}
	}
	if to > 0 {
		t.Measure("path_bytes_per_second", to, map[string]string{"direction": "to_server"})
	}
	t.path.costs(cost)

	if t.lossy() {
		t.path.say("%s lost or repeated", units.Plural(t.gaps(), "packet"))
		t.path.lift = "an end to the packet loss"
		const several = 3
		if t.Target.Probe.Stalls() >= several { // The checks of loss report it.
			t.path.slow, t.blamed = true, t.path
		}
	}
	if pauses := counters.Pauses(t.port().CounterChanges); len(pauses) > 0 {
		t.path.say("%s", units.Plural(counters.Sum(pauses), "pause frame"))
	}
}

func (t *timed) judgeLatency() {
	const lift = "a shorter path, or more calls under way"
	least := t.roundTrip()
	s := diagnosis.Sighting{Condition: condition.PathLatency, Evidence: t.smallCallEvidence()}
	s.Title = fmt.Sprintf("A round trip to %s takes %s, before the server does any work", t.server(),
		units.Duration(least))
	routed := t.Target.Path != nil && t.Target.Path.Gateway.IsValid()
	steady := t.wire.median() < least*3/2
	switch {
	case t.delaysOnlyRDMA():
		s.Condition = condition.RDMALatency
		s.Title = fmt.Sprintf("An empty call to %s takes %s over RDMA, and %s over TCP",
			t.server(), units.Duration(t.nulls.median()), units.Duration(t.tcpNulls.median()))
		t.path.say("%s for RDMA", units.Duration(t.nulls.least()))
		t.path.costs(*t.path.cost + t.nulls.least() - t.tcpNulls.least())
		t.threads.costs(t.tcpNulls.median() - t.handshakes.median())
		t.threads.details = []string{"an empty call over TCP takes " + units.Duration(t.tcpNulls.median())}
		t.blame(t.path, "a free queue for RDMA's packets", s)
	case least < t.longRoundTrip() || len(t.handshakes) < 2:
	case t.mayBeEmulated() && !steady && least < 2*t.longRoundTrip(): // The machines are busy.
	case routed && steady && least < topology.FarthestRoundTrip:
		s.Condition = condition.DistantServer
		t.note(s)
	default:
		t.blame(t.path, lift, s)
	}
}

// delaysOnlyRDMA compares the same call on the two transports, which the same threads serve.
func (t *timed) delaysOnlyRDMA() bool {
	return len(t.tcpNulls) >= 3 && t.nulls.least() > 3*t.tcpNulls.high() && t.nulls.least() > 2*t.longRoundTrip()
}

func (t *timed) judgeBandwidth() {
	if t.lossy() || t.threads.slow || t.delaysOnlyRDMA() {
		return
	}
	from, to := t.rateFromServer(), t.rateToServer()
	var way string
	var got float64
	fromCapped, toCapped := t.capped(from, t.timing.FromServer, 1), t.capped(to, t.timing.ToServer, fetchFactor)
	switch {
	case fromCapped && toCapped:
		way, got = "to and from", max(from, to)
	case fromCapped:
		way, got = "from", from
	case toCapped:
		way, got = "to", to
	default:
		return
	}
	s := diagnosis.Sighting{
		Condition: condition.PathBandwidth,
		Title: fmt.Sprintf("The path %s %s carries only %s (%s), though small calls take %s", way, t.server(),
			units.ByteRate(got), units.BitRate(8*got), units.Duration(t.nulls.median())),
	}
	for _, call := range []struct {
		what string
		facts.Bulk
	}{
		{"a read of %s from the server's memory", t.timing.FromServer},
		{"a call of %s that stores nothing", t.timing.ToServer},
	} {
		if call.Size > 0 {
			s.Evidence = append(s.Evidence,
				describeTimes(fmt.Sprintf(call.what, units.Exact(call.Size)), bulkTimes(call.Bulk)))
		}
	}
	if link := t.linkRate(); link > 0 && !t.mayBeEmulated() {
		s.Evidence = append(s.Evidence, quote("timing", "this host's link has %s", units.BitRate(8*link)))
	}
	lift := "removing the cap, or a faster link"
	const manyPauses = 100
	if pauses := counters.Pauses(t.port().CounterChanges); counters.Sum(pauses) >= manyPauses {
		s.Condition, lift = condition.PausedPath, "an end to the congestion that pauses it"
		s.Title = fmt.Sprintf("Pause frames hold the path %s %s to %s", way, t.server(), units.ByteRate(got))
		s.Evidence = append(s.Evidence,
			quote("timing", "the port's counters meanwhile: %s", counters.DescribeChanges(pauses)))
	}
	t.blame(t.path, lift, s)
}

// capped reports whether a direction's rate is far below what it should be. cost is 1, or fetchFactor.
func (t *timed) capped(got float64, bulk facts.Bulk, cost float64) bool {
	// One call at a time cannot fill a long path, least of all if the server fetches it piece by piece.
	const roundTripsPerMiB = 32
	link, perMiB := t.linkRate(), 1<<20/got/cost
	if got == 0 || got >= enoughBandwidth || link > 0 && got >= link/linkShare ||
		perMiB < roundTripsPerMiB*t.roundTrip().Seconds() {
		return false
	}
	if !t.mayBeEmulated() {
		return link > 0 && bulk.Size > 0
	}
	// A cap makes each call take the same time. Where they differ the machines are busy, and it takes more proof.
	times := bulkTimes(bulk)
	steady := len(times) > 1 && times[1] < times[0]*11/10 && rate(bulk.Size, times[0]) > 0.75*got
	calls := perMiB / t.nulls.median().Seconds()
	return calls > 2.5*callsPerMiB || steady && calls > callsPerMiB
}
