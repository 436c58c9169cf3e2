package routers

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

func lost(e facts.Echoes) int { return e.Sent - e.Answered }

func lossRate(e facts.Echoes) float64 { return float64(lost(e)) / float64(max(e.Sent, 1)) }

// isRationed holds where the second echo of a pair fares far worse than the first.
func isRationed(e facts.Echoes) bool {
	return 4*lost(e) >= e.Sent && lost(e) > 0 && 2*e.Seconds <= e.Firsts
}

// losesEchoes goes by the server alone: what a router does with its own echoes says nothing of what it forwards.
func (w *way) losesEchoes() bool {
	const several = 3
	e := w.probes(w.last()).Echoes
	return w.arrived() && lost(e) >= several && !isRationed(e)
}

// judgeLoss blames the stretch from which on every hop loses about as much as the server.
func (w *way) judgeLoss() {
	server := w.probes(w.last()).Echoes
	switch {
	case !w.arrived() || !w.walk.Finished:
		return
	case w.NoEchoes:
		w.Skip("loss on the way: sending echoes takes root")
		w.sound = append(w.sound, "measuring loss takes root")
		return
	case server.Sent == 0 || isRationed(server):
		w.note("The server ignores or rations echoes, so loss on the way was not measured.")
		w.sound = append(w.sound, "loss was not measured")
		return
	case !w.losesEchoes():
		w.sound = append(w.sound, fmt.Sprintf("%d of %d echoes return", server.Answered, server.Sent))
		return
	}
	rate := lossRate(server)
	tells := func(e facts.Echoes) bool { return e.Sent > 0 && !isRationed(e) && lossRate(e) < 3*rate+0.05 }
	s := w.stretchUpTo(
		func(p facts.HopProbes) bool { return tells(p.Echoes) && lossRate(p.Echoes) < rate/4 },
		func(p facts.HopProbes) bool { return tells(p.Echoes) })
	share := fmt.Sprintf("%.0f%%", max(1, 100*rate))
	f := diagnosis.Sighting{
		Condition: condition.HopLoss, Severity: diagnosis.Warning,
		Title: fmt.Sprintf("Packets are lost %s: %s of the echoes to the server", w.between(s), share),
		Evidence: w.evidence(s, func(p facts.HopProbes) string {
			return fmt.Sprintf("answered %d of %d echoes", p.Echoes.Answered, p.Echoes.Sent)
		}),
	}
	switch {
	case w.transfersAreSound():
		f.Severity, f.Detail = diagnosis.Info, "The transfers of this run did not suffer from it."
	case s.after == w.last():
		f.Confidence = diagnosis.Possible
	}
	w.blame(s, "loses "+share, f)
}

func (w *way) transfersAreSound() bool {
	probe := w.Target.Probe
	return probe != nil && w.provenByNFS() && probe.Stalls() == 0 &&
		counters.Sum(counters.Of(probe.CounterChanges, counters.Loss)) == 0
}

// judgeDelay names the stretch that adds most of a long round trip. A router may be slow to answer, so it counts
// only as far as every later hop is slow too.
func (w *way) judgeDelay() {
	const long = 10 * time.Millisecond
	whole := w.probes(w.last()).RoundTrip
	// The least of a few round trips may be a busy host's.
	if !w.arrived() || whole < long || w.probes(w.last()).Echoes.Answered < 10 {
		return
	}
	s := w.stretchUpTo(
		func(p facts.HopProbes) bool { return p.RoundTrip > 0 && p.RoundTrip < whole/2 },
		func(p facts.HopProbes) bool { return p.RoundTrip > 0 })
	added := units.Duration(min(w.probes(s.after).RoundTrip, whole) - w.probes(s.before).RoundTrip)
	f := diagnosis.Sighting{
		Condition: condition.HopDelay, Severity: diagnosis.Info,
		Title: fmt.Sprintf("The round trip takes %s, and %s of that is added %s",
			units.Duration(whole), added, w.between(s)),
		Evidence: w.evidence(s, func(p facts.HopProbes) string {
			return "answers in " + units.Duration(p.RoundTrip) + " at best"
		}),
	}
	if w.routers() == 0 || whole >= topology.FarthestRoundTrip { // Distance does not explain it.
		f.Severity = diagnosis.Warning
	}
	w.sound = append(w.sound, "a round trip takes "+units.Duration(whole))
	w.blame(s, "adds "+added, f)
}
