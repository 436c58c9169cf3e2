package probecheck

import (
	"cmp"
	"fmt"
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

var packetLoss = diagnosis.Check{
	For: condition.PacketLoss,
	Run: onProbe(func(p probed) {
		if slices.ContainsFunc(p.directions(), p.dropsFullPackets) {
			return // Those retransmissions have another cause.
		}
		f := lossInCalls(p)
		if f == nil {
			f = lossInReads(p)
		}
		if f != nil {
			p.Report(*f)
		} else if p.ProvenToServer > 0 {
			p.Clear("no transfers suffer from retransmissions")
		}
	}),
}

// lossInCalls wants both retransmissions and stalls, several times: the counters include
// other programs' traffic, and a busy host stalls a call now and then.
func lossInCalls(p probed) *diagnosis.Sighting {
	const several = 3
	resent, stalls, calls := counters.Of(p.CounterChanges, counters.Loss), p.Stalls(), p.Calls()
	// No counter knows of a connect request that was lost.
	unanswered := p.countConnects(outcome.Unanswered)
	if counters.Sum(resent)+uint64(unanswered) < several || stalls < several || !p.Connected() {
		return nil
	}
	slowest := slices.MaxFunc(calls, func(a, b facts.Attempt) int { return cmp.Compare(a.Took, b.Took) })
	f := &diagnosis.Sighting{
		Title: fmt.Sprintf("Packets to or from %s are lost: %d of %d calls waited for a retransmission",
			p.server(), stalls, len(calls)),
	}
	if len(resent) > 0 {
		f.Evidence = append(f.Evidence,
			line("the port's counters during these calls: %s", counters.DescribeChanges(resent)))
	}
	if unanswered > 0 {
		f.Evidence = append(f.Evidence, line("%d of %d connect requests got no answer", unanswered, len(p.Connects)))
	}
	f.Evidence = append(f.Evidence,
		line("a typical call took %s, the slowest %s", units.Duration(medianTime(calls)), units.Duration(slowest.Took)))
	return f
}

// lossInReads finds a loss that is too rare for the probe's few packets, or that only load brings about.
// Storage can stall a read too, so it takes many gaps in the sequence of packets, and stays a possibility.
func lossInReads(p probed) *diagnosis.Sighting {
	const many, stall = 20, time.Second
	v := p.Target.Verification
	if v == nil || v.Hang == nil && v.Slowest.Took < stall {
		return nil
	}
	gaps := counters.Missing(v.PortChanges)
	if counters.Sum(gaps) < many {
		return nil
	}
	delay := "one transfer took " + units.Duration(v.Slowest.Took)
	if v.Hang != nil {
		delay = "one transfer never ended"
	}
	return &diagnosis.Sighting{
		Title:      fmt.Sprintf("Packets to or from %s are lost while the mount carries data: %s", p.server(), delay),
		Confidence: diagnosis.Possible,
		Evidence: []facts.Source{
			{Name: "verification", Text: "the port's counters meanwhile: " + counters.DescribeChanges(gaps)},
		},
	}
}
