package routers

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

const usualMTU = 1500

func getsLarge(p facts.HopProbes) bool { return p.LargePassing.Answered+p.Large.Answered > 0 }

// missesPassing holds where large probes on their way to the server do not arrive, and small ones do.
func missesPassing(p facts.HopProbes) bool { return !getsLarge(p) && p.LargePassing.Controls >= 2 }

// missesEchoes may also be a router that will not answer large echoes, or a fault of the way back.
func missesEchoes(p facts.HopProbes) bool { return p.Large.Answered == 0 && p.Large.Controls >= 4 }

// provenByNFS wants full packets to have crossed, and nothing to hang on the mount's own connection.
func (w *way) provenByNFS() bool {
	probe, v := w.Target.Probe, w.Target.Verification
	return probe != nil && probe.ProvenToServer >= w.FullSize && probe.FromServer.Lost == 0 &&
		(v == nil || v.Hang == nil && v.Overdue == nil)
}

func (w *way) judgeSizes() {
	size, server := units.Bytes(w.FullSize), w.probes(w.last())
	s, blocked := w.whereLargeStop()
	switch {
	case w.judgeAnnouncedFrame(blocked):
	case w.TooBig != nil:
		w.reportTooBig()
	case blocked && w.provenByNFS():
		w.note("Probes of %s get no answer from %s on, but NFS carries such packets.", size, w.name(s.after))
	case blocked:
		w.reportSilentDrop(s)
	case w.arrived() && server.Large.Answered > 0:
		w.sound = append(w.sound, "packets of "+size+" arrive")
	case w.arrived() && w.walk.Finished && !w.provenByNFS():
		w.Unfinished(fmt.Sprintf("%s answered too few probes to show whether packets of %s reach it",
			w.walk.Address, size),
			"Run it again in a few seconds, as root")
	}
}

// whereLargeStop prefers the probes that follow the mount's packets to the echoes, which may go another way.
func (w *way) whereLargeStop() (s stretch, blocked bool) {
	if !w.arrived() || !missesEchoes(w.probes(w.last())) {
		for i := range w.hops {
			switch p := w.probes(i); {
			case p.LargePassing.Answered > 0:
				s = stretch{before: i}
			case s.after == 0 && p.LargePassing.Controls >= 3 && (!w.arrived() || p.RoCE.Answered > 0):
				s.after = i
			}
		}
		return s, s.after > 0 && !w.losesEchoes()
	}
	if slices.ContainsFunc(w.hops, func(h facts.Hop) bool { return h.Probes != nil && missesPassing(*h.Probes) }) {
		return w.stretchUpTo(getsLarge, missesPassing), true
	}
	passes := func(p facts.HopProbes) bool { return getsLarge(p) && !missesEchoes(p) }
	return w.stretchUpTo(passes, missesEchoes), true
}

func (w *way) reportTooBig() {
	at := slices.IndexFunc(w.hops, func(h facts.Hop) bool { return h.Address == w.TooBig.From })
	router := "router " + w.TooBig.From.String()
	s := w.stretchUpTo(getsLarge, func(facts.HopProbes) bool { return true })
	if at > 0 {
		router, s = w.name(at), stretch{at, min(at+1, w.last())}
	}
	if w.walk.Fabric == topology.IWARP || w.provenByNFS() && w.Proven(diagnosis.Reading) {
		w.note("Behind %s the MTU is %d. The connection copes with that, or takes another way.", router, w.TooBig.MTU)
		return
	}
	f := w.mtuSighting(condition.HopMTU, w.TooBig.MTU)
	f.Confidence = diagnosis.Certain
	f.Title = fmt.Sprintf("The link behind %s has MTU %d, too small for RoCE's packets of %s", router, w.TooBig.MTU,
		units.Bytes(w.FullSize))
	if s.after > s.before {
		f.Detail = fmt.Sprintf("It leads to %s.", w.name(s.after))
	}
	f.Evidence = []facts.Source{{
		Name: "probes", Text: fmt.Sprintf("%s answers a full packet with \"too big, MTU %d\"",
			w.TooBig.From, w.TooBig.MTU),
	}}
	w.blame(s, fmt.Sprint("MTU ", w.TooBig.MTU), f)
}

func (w *way) reportSilentDrop(s stretch) {
	size := units.Bytes(w.FullSize)
	f := w.mtuSighting(condition.HopMTU, 0)
	f.Title = fmt.Sprintf("Packets of %s vanish %s, and small ones pass: an MTU mismatch", size, w.between(s))
	f.Evidence = w.evidence(s, func(p facts.HopProbes) string {
		if p.Large.Answered == 0 && p.Large.Controls == 0 {
			return describeTries(p.LargePassing, "probes of "+size, "small")
		}
		return describeTries(cmp.Or(p.Large, p.LargePassing), "probes of "+size, "small")
	})
	if w.arrived() && s.after == w.last() {
		f.Confidence = diagnosis.Possible
		f.Detail = "The server's own MTU may be the small one, and a firewall that drops large pings looks the same."
		if w.walk.Fabric == topology.IWARP { // TCP keeps to the server's own MTU.
			f.Severity = diagnosis.Warning
		}
	}
	w.blame(s, "drops packets of "+size, f)
}

// mtuSighting takes the narrow link's MTU, or 0 if that is not known.
func (w *way) mtuSighting(c *diagnosis.Condition, narrow int) diagnosis.Sighting {
	names := diagnosis.Names{}
	if path := w.Target.Path; len(path.Interfaces) > 0 {
		if iface := w.Host.Interface(path.Interfaces[0]); iface != nil && iface.MTU > 0 {
			names["mtu"] = iface.MTU
		}
	}
	switch {
	case narrow > 0:
		names["fitting_mtu"] = narrow
	case w.FullSize <= usualMTU:
		names["already_small"] = true
	}
	return diagnosis.Sighting{Condition: c, Severity: diagnosis.Fault, Names: names}
}
