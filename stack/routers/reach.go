package routers

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// judgeEnd names the last router of a way that does not reach the server.
func (w *way) judgeEnd() {
	if w.arrived() {
		return
	}
	server := w.walk.Address
	if w.AnswersTCP || w.Proven(diagnosis.Connecting) {
		w.note("%s is reached, but it or a firewall ignores probes, so the rest of the way is unseen.", server)
		if !w.Proven(diagnosis.Reading) {
			w.Unfinished(fmt.Sprintf("%s answers no probe, so the end of the way was not tested", server),
				"Test it with NFS itself:  nfsrdma-doctor diagnose "+diagnosis.Shell(w.Target.Name))
		}
		return
	}
	end := stretch{w.last(), w.last()}
	f := diagnosis.Sighting{Condition: condition.HopEndsWay, Severity: diagnosis.Fault, Confidence: diagnosis.Certain}
	var trouble string
	switch last := w.name(w.last()); {
	case w.routers() == 0:
		f.Condition, f.Confidence, trouble = condition.ServerUnreachable, diagnosis.Likely, "nothing answers behind it"
		f.Title = fmt.Sprintf("Neither %s nor a router on the way answers probes or TCP", server)
	case w.walk.Out.End == facts.WayLoop:
		end.before = slices.IndexFunc(w.hops, func(h facts.Hop) bool { return h.Address == w.hops[end.after].Address })
		end.after = max(end.before, end.after-1)
		f.Condition, trouble = condition.HopLoop, "a loop"
		f.Title = fmt.Sprintf("Packets to %s go round in a loop %s", server, w.between(end))
	case w.walk.Out.End == facts.WayNoRoute:
		trouble = "cannot reach the server"
		f.Title = fmt.Sprintf("The way to %s ends at %s, which says that it cannot reach it", server, last)
	case w.walk.Out.End == facts.WayRefused:
		f.Confidence, trouble = diagnosis.Likely, "refuses the packets"
		f.Title = fmt.Sprintf("The way to %s ends at %s, whose filter refuses the packets", server, last)
	default:
		f.Confidence, trouble = diagnosis.Likely, "nothing answers behind it"
		f.Title = fmt.Sprintf("The way to %s ends behind %s: nothing further answers probes or TCP", server, last)
	}
	f.Evidence = []facts.Source{{
		Name: "probes", Text: fmt.Sprintf("the last hop is %s: %s", w.name(w.last()), w.walk.Out.End),
	}}
	w.blame(end, trouble, f)
}

// judgeFilter wants every router from some point on to answer ordinary probes, and none in RoCE's port.
func (w *way) judgeFilter() {
	const enoughControls = 2
	s := stretch{}
	for i := range w.hops {
		switch p := w.probes(i).RoCE; {
		case p.Answered > 0:
			s = stretch{before: i}
		case p.Controls >= enoughControls && s.after == 0:
			s.after = i
		}
	}
	if s.after == 0 || w.Proven(diagnosis.Connecting) || w.losesEchoes() {
		return
	}
	w.blame(s, "drops UDP port 4791", diagnosis.Sighting{
		Condition: condition.HopFilters, Severity: diagnosis.Fault,
		Title: fmt.Sprintf("Packets to RoCE's UDP port 4791 are dropped %s, and others pass", w.between(s)),
		Evidence: w.evidence(s, func(p facts.HopProbes) string {
			return describeTries(p.RoCE, "probes to port 4791", "ordinary")
		}),
	})
}

func describeTries(t facts.Tries, what, controls string) string {
	switch {
	case t.Sent == 0:
		return ""
	case t.Answered > 0:
		return "answers " + what
	}
	return fmt.Sprintf("answered 0 of %d %s, and %d %s ones between them", t.Sent, what, t.Controls, controls)
}
