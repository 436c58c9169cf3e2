// Package routers judges the ways over Ethernet that were walked: it names the stretch that loses large frames or
// packets, adds delay or ends the way, and compares the switch port with this host's.
package routers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/route"
)

// Checks returns the checks of walks over Ethernet.
func Checks() []diagnosis.Check {
	return []diagnosis.Check{{For: condition.NetworkRoutine, Run: judge}}
}

// way is a walk that is being judged.
type way struct {
	*diagnosis.Pass
	walk *facts.Walk
	*facts.Probing
	hops    []facts.Hop
	drawing diagnosis.Route
	// sound is what was found to be so, in a few words each.
	sound []string
}

// judge takes each walk with the first of its targets, whose tests can outrank it.
func judge(p *diagnosis.Pass) {
	for i := range p.Host.Walks {
		walk := &p.Host.Walks[i]
		if p.Target == nil || walk.Probing == nil || len(walk.Out.Hops) == 0 || !isFirstTarget(p.Target, walk) {
			continue
		}
		w := &way{Pass: p, walk: walk, Probing: walk.Probing, hops: walk.Out.Hops}
		w.drawing, _ = route.Draw(walk)
		w.describeHops()
		w.judgeEnd()
		w.judgeFilter()
		w.judgeSizes()
		w.judgeLoss()
		w.judgeDelay()
		w.judgeSwitchPort()
		w.sumUp()
		p.Draw(w.drawing)
	}
}

func isFirstTarget(target *facts.Target, walk *facts.Walk) bool {
	return len(walk.Targets) > 0 && walk.Targets[0] == target.Name && walk.Address == target.Address &&
		target.Path != nil && target.Path.SourceAddress.WithZone("") == walk.Out.Hops[0].Address
}

func (w *way) arrived() bool { return w.walk.Out.End == facts.WayArrived }

func (w *way) last() int { return len(w.hops) - 1 }

// probes is empty for this host and for a switch.
func (w *way) probes(i int) facts.HopProbes {
	if p := w.hops[i].Probes; p != nil {
		return *p
	}
	return facts.HopProbes{}
}

func (w *way) routers() (count int) {
	for _, hop := range w.hops {
		if hop.Kind == facts.HopRouter {
			count++
		}
	}
	return count
}

// name writes "router r1 (192.0.2.254)".
func (w *way) name(i int) string {
	switch hop := &w.hops[i]; {
	case i == 0:
		return "this host"
	case hop.Kind == facts.HopHost:
		return "the server " + hop.Address.String()
	case hop.Name != "" && hop.Address.IsValid():
		return fmt.Sprintf("%s %s (%s)", hop.Kind, hop.Name, hop.Address)
	case hop.Name == "" && hop.GUID == "" && !hop.Address.IsValid():
		return route.HopName(hop)
	default:
		return string(hop.Kind) + " " + route.HopName(hop)
	}
}

// stretch is the links between two hops. Those between them tell nothing.
type stretch struct{ before, after int }

// stretchUpTo ends at the first hop that fails after the last that passes. The server is taken to fail.
func (w *way) stretchUpTo(passes, fails func(facts.HopProbes) bool) stretch {
	s := stretch{after: w.last()}
	for i := w.last() - 1; i > 0; i-- {
		if passes(w.probes(i)) {
			s.before = i
			break
		}
		if fails(w.probes(i)) {
			s.after = i
		}
	}
	return s
}

func (w *way) between(s stretch) string {
	return fmt.Sprintf("between %s and %s", w.name(s.before), w.name(s.after))
}

// blame marks the stretch and reports the sighting, which must have its severity.
func (w *way) blame(s stretch, trouble string, f diagnosis.Sighting) {
	for i := s.before; i < s.after; i++ {
		w.drawing.Hops[i].Link.Blame(f.Severity, trouble)
		trouble = "or here"
	}
	if s.before == s.after {
		w.drawing.Hops[s.before].Blame(f.Severity, trouble)
	}
	if f.Names == nil {
		f.Names = diagnosis.Names{}
	}
	f.Names["before"], f.Names["after"] = w.name(s.before), w.name(s.after)
	if s.before == 0 {
		f.Names["switch_port"] = w.switchPort()
	}
	// With no router on the way, another check's title says as much.
	f.Locates, f.Targets = w.routers() > 0, w.walk.Targets
	w.Report(f)
}

// evidence has a line for each hop of the stretch that has something to say.
func (w *way) evidence(s stretch, describe func(facts.HopProbes) string) (lines []facts.Source) {
	for _, i := range slices.Compact([]int{s.before, s.after, w.last()}) {
		if text := describe(w.probes(i)); w.hops[i].Probes != nil && text != "" {
			lines = append(lines, facts.Source{Name: "probes", Text: w.name(i) + " " + text})
		}
	}
	return lines
}

func (w *way) note(format string, args ...any) {
	w.drawing.Notes = append(w.drawing.Notes, fmt.Sprintf(format, args...))
}

func (w *way) describeHops() {
	for i := range w.hops {
		p := w.hops[i].Probes
		if p == nil {
			continue
		}
		details := []string{w.drawing.Hops[i].Detail}
		switch {
		case p.RoundTrip == 0:
			details = append(details, "keeps silent, which is no fault")
		case isRationed(p.Echoes):
			details = append(details, units.Duration(p.RoundTrip), "rations its answers, which is no fault")
		case p.Echoes.Sent > 0:
			echoes := fmt.Sprintf("%d of %d echoes", p.Echoes.Answered, p.Echoes.Sent)
			details = append(details, units.Duration(p.RoundTrip), echoes)
		default:
			details = append(details, units.Duration(p.RoundTrip))
		}
		w.drawing.Hops[i].Detail = strings.TrimPrefix(strings.Join(details, ", "), ", ")
	}
}

func (w *way) sumUp() {
	if w.routers() > 0 && w.walk.Queries > 0 && slices.ContainsFunc(w.hops, sawRoCE) {
		ports := "another source port than the mount's, which may take another of several equal ways"
		if w.SourcePort != 0 {
			ports = fmt.Sprintf("the mount's source port %d", w.SourcePort)
		}
		w.note("The probes had ToS %d and %s.", *cmp.Or(w.TrafficClass, new(0)), ports)
	}
	if !w.arrived() || !w.walk.Finished {
		return
	}
	summary := "no router"
	if count := w.routers(); count > 0 {
		summary = units.Plural(count, "router")
	}
	if port := w.switchPort(); port != "" {
		summary = "cabled to " + port + "; " + summary
	}
	w.Vouch("%s", summary)
	if w.Host.Run != nil && w.Host.Run.Scope == facts.ScopePath && len(w.Host.Walks) == 1 {
		summary = strings.Join(append([]string{summary}, w.sound...), "; ")
		w.Answer(fmt.Sprintf("The way to %s shows no fault: %s", w.walk.Address, summary))
	}
}

func sawRoCE(hop facts.Hop) bool { return hop.Probes != nil && hop.Probes.RoCE.Sent > 0 }
