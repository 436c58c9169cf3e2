package probecheck

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/outcome"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

var lossChecks = []diagnosis.Check{packetLoss}

// An adapter mends a gap within a round trip, so loss seldom stalls a call. It is judged by the gaps for each packet.
const (
	severalGaps, manyGaps = 5, 20
	severalStalls         = 3
	// RDMA repeats all from a lost packet on, so that one in a thousand costs much of the bandwidth.
	heavyLoss = 1e-3
	// slightLoss counts only where a transfer was seen to suffer.
	slightLoss = 1e-5
)

var packetLoss = diagnosis.Check{
	For: condition.PacketLoss,
	Run: onProbe(func(p probed) {
		if slices.ContainsFunc(p.directions(), p.dropsFullPackets) || !p.Connected() {
			return // Those retransmissions have another cause.
		}
		t := p.ownTransfers()
		confidence, lossy := t.judgeLoss()
		if lossy {
			p.Report(p.describeLoss(t, confidence))
		} else if p.ProvenToServer > 0 {
			p.Clear("no transfers suffer from retransmissions")
		}
	}),
}

// transfers sums up the probe and the verification.
type transfers struct {
	// changes are the port's, and include other programs' traffic.
	changes facts.Counters
	// ownPackets is the least that our bytes needed, and packets what the port moved meanwhile.
	ownPackets, packets uint64
	// stalls are the probe's calls that waited for a timer. No counter knows of a lost connect request.
	stalls, lostConnects int
	// slowest is the mount's slowest transfer.
	slowest time.Duration
	hung    bool
	// shareOfLink is the read rate as a share of the port's, and 0 if either is unknown.
	shareOfLink float64
}

func (p probed) ownTransfers() transfers {
	t := transfers{changes: facts.Counters{}, stalls: p.Stalls(), lostConnects: p.countConnects(outcome.Unanswered)}
	maps.Copy(t.changes, p.CounterChanges)
	port := p.port()
	const usualPacket = 1024
	packet := int64(usualPacket)
	if p.Endpoint != nil && p.Endpoint.PathMTU > 0 {
		packet = int64(p.Endpoint.PathMTU)
	}
	for _, call := range p.Calls() {
		t.ownPackets += uint64(int64(call.Size)/packet + 2)
	}
	if v := p.Target.Verification; v != nil && p.onFirstRail() {
		for name, rise := range v.PortChanges {
			t.changes[name] += rise
		}
		t.ownPackets += uint64((v.BytesRead + v.BytesWritten) / packet)
		t.slowest, t.hung = v.Slowest.Took, v.Hang != nil
		if port.Rate > 0 {
			t.shareOfLink = v.ReadRate * 8 / (port.Rate * 1e9)
		}
	}
	// The probe's reads of the verification's file are counted by both, and the whole run's rise bounds their sum.
	for name, rise := range port.CounterChanges {
		if sum, counted := t.changes[name]; counted {
			t.changes[name] = min(sum, rise)
		}
	}
	// Loss can slow a test until it is cut short, and it then has not counted.
	if v := p.Target.Verification; (!p.Finished || v != nil && !v.Finished) && port.CounterChanges != nil {
		t.changes = counters.OfTransfers(port.CounterChanges)
	}
	t.packets = max(counters.Packets(t.changes), t.ownPackets, 1)
	return t
}

// onFirstRail reports whether the pass is over the rail whose port the verification watched.
func (p probed) onFirstRail() bool {
	return slices.ContainsFunc(p.Host.Targets, func(t facts.Target) bool { return t.Probe == p.Probe })
}

// port is empty if the path is not known.
func (p probed) port() facts.Port {
	if path := p.Target.Path; path != nil {
		if port := p.Host.Port(path.Device, path.Port); port != nil {
			return *port
		}
	}
	return facts.Port{}
}

func (t transfers) judgeLoss() (confidence diagnosis.Confidence, lossy bool) {
	const stall, shortestTimer = time.Second, 250 * time.Millisecond
	const crawling, brisk = 0.01, 0.25 // shares of the link's rate, for one reader
	gaps, repeated := counters.Sum(counters.Missing(t.changes)), counters.Sum(counters.Repeated(t.changes))
	resent := counters.Sum(counters.Of(t.changes, counters.Loss)) + uint64(t.lostConnects)
	share := func(count uint64) float64 { return float64(count) / float64(t.packets) }
	suffered := t.hung || t.slowest >= stall || t.shareOfLink > 0 && t.shareOfLink < crawling
	mostlyOthers := t.packets > 10*t.ownPackets

	switch {
	case t.stalls >= severalStalls && resent >= severalStalls:
		return diagnosis.Likely, true
	case t.shareOfLink >= brisk:
		return "", false
	case gaps >= severalGaps && share(gaps) >= heavyLoss && !mostlyOthers:
		return diagnosis.Likely, true
	case gaps >= manyGaps && (share(gaps) >= heavyLoss || share(gaps) >= slightLoss && suffered):
		return diagnosis.Possible, true
	}
	// A peer that repeats itself before any timer has run out has seen gaps in what we sent.
	noTimerRanOut := t.stalls == 0 && !t.hung && t.slowest < shortestTimer
	return diagnosis.Possible, repeated >= manyGaps && share(repeated) >= heavyLoss && noTimerRanOut
}

// lossDirection leaves out a direction that has hardly any of the gaps. The server's repeats are weaker evidence than
// a gap, since loss either way brings some about.
func (t transfers) lossDirection() (inbound, outbound bool) {
	in, out := counters.Sum(counters.Inbound(t.changes)), counters.Sum(counters.Outbound(t.changes))
	if repeated := counters.Sum(counters.Repeated(t.changes)); repeated > in {
		out += repeated
	}
	return in > 0 && in >= out/100, out > 0 && out >= in/100
}

func (p probed) describeLoss(t transfers, confidence diagnosis.Confidence) diagnosis.Sighting {
	f := diagnosis.Sighting{Confidence: confidence}
	way := "to or from " + p.server()
	switch inbound, outbound := t.lossDirection(); {
	case inbound && outbound:
		way = "to and from " + p.server()
	case inbound:
		f.Condition, way = condition.LossInbound, fmt.Sprintf("from %s to this host", p.server())
	case outbound:
		f.Condition, way = condition.LossOutbound, "from this host to "+p.server()
	}
	f.Title = fmt.Sprintf("Packets %s are lost: %s", way, p.describeHarm(t))

	if resent := counters.Of(t.changes, counters.Loss); len(resent) > 0 {
		f.Evidence = append(f.Evidence, line("the port's counters during our transfers, in about %s packets: %s",
			units.Count(t.packets), counters.DescribeChanges(resent)))
	}
	if t.lostConnects > 0 {
		f.Evidence = append(f.Evidence,
			line("%d of %d connect requests got no answer", t.lostConnects, len(p.Connects)))
	}
	calls := p.Calls()
	slowest := slices.MaxFunc(calls, func(a, b facts.Attempt) int { return cmp.Compare(a.Took, b.Took) })
	f.Evidence = append(f.Evidence,
		line("a typical call took %s, the slowest %s", units.Duration(medianTime(calls)), units.Duration(slowest.Took)))
	return f
}

func (p probed) describeHarm(t transfers) string {
	gaps := counters.Sum(counters.Missing(t.changes))
	harm := fmt.Sprintf("%s gaps in %s packets", units.Count(gaps), units.Count(t.packets))
	switch v := p.Target.Verification; {
	case t.stalls >= severalStalls:
		return fmt.Sprintf("%d of %d calls waited for a retransmission", t.stalls, len(p.Calls()))
	case gaps < severalGaps:
		return fmt.Sprintf("the server repeated %s requests in %s packets",
			units.Count(counters.Sum(counters.Repeated(t.changes))), units.Count(t.packets))
	case t.hung:
		return harm + ", and one transfer never ended"
	case v != nil && v.ReadRate > 0:
		return harm + ", and the mount reads " + units.ByteRate(v.ReadRate)
	}
	return harm
}
