package checks

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/outcome"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/words"
)

// whyNothingCrossed returns what kept a run from getting any message across, or nil.
func (r run) whyNothingCrossed() *diagnosis.Condition {
	t := r.asked()
	f, never := t.neverConnected()
	switch {
	case t.allLost():
		return condition.TrafficFiltered
	case !never, f.Is(outcome.SetupFailed):
		return nil
	case t.NoCM:
		return condition.TrafficFiltered
	case t.Client.Route.Device == "" && (f.Stage == facts.StageResolveAddr || f.Errno != 0):
		return condition.RouteNotRDMA
	case t.Server.Route.Device == "" && !t.requestArrived():
		return condition.ServerAddressNotRDMA
	case r.fallback().allLost(), f.Is(outcome.Unanswered) && !r.fallback().carried():
		return condition.TrafficFiltered
	}
	return condition.ConnectFailed
}

func (t test) requestArrived() bool {
	return slices.ContainsFunc(t.Connects, func(c facts.TrafficConnect) bool { return c.Arrived })
}

// fallbackEvidence adds what came of the test without the connection manager, if it worked.
func (r run) fallbackEvidence() []facts.Source {
	evidence := r.evidence()
	if t := r.fallback(); t.carried() {
		evidence = append(evidence, said(diagnosis.Client,
			"without RDMA CM, messages pass between %s and the server's %s",
			words.Port(t.Client.Endpoint), words.Port(t.Server.Endpoint)))
	}
	return evidence
}

var connectsChecks = []diagnosis.Check{addressNotRDMA, noMessageCrossed, flakyConnects}

// addressNotRDMA is apart from noMessageCrossed because the mounts may well use another address than the test.
var addressNotRDMA = diagnosis.Check{
	For: condition.RouteNotRDMA, Weight: onlyStopsTheTest, PerHost: true,
	Run: eachRun(func(r run) {
		f := diagnosis.Sighting{
			Condition: r.whyNothingCrossed(), Confidence: diagnosis.Likely, Evidence: r.fallbackEvidence(),
		}
		switch f.Condition {
		case condition.RouteNotRDMA:
			f.Title = fmt.Sprintf("The route to %s leaves by an interface that has no RDMA device", r.host())
			f.Side = diagnosis.Client
		case condition.ServerAddressNotRDMA:
			f.Title = r.host() + " is not the address of an RDMA interface on that host"
		default:
			return
		}
		r.report(f)
	}),
}

var noMessageCrossed = diagnosis.Check{
	For: condition.TrafficFiltered, PerHost: true,
	Run: eachRun(func(r run) {
		switch r.whyNothingCrossed() {
		case condition.TrafficFiltered:
			r.report(r.pathBlocked())
		case condition.ConnectFailed:
			r.report(r.connectFailed())
		}
	}),
}

func (r run) pathBlocked() diagnosis.Sighting {
	t := r.asked()
	f := diagnosis.Sighting{
		Title:    fmt.Sprintf("TCP reaches %s, but RDMA from %s does not", r.host(), words.Port(t.Client.Endpoint)),
		Evidence: r.evidence(),
	}
	switch ours, theirs := t.fabric(), t.Server.Endpoint.Fabric; {
	case ours != "" && theirs != "" && ours != theirs:
		f.Title = fmt.Sprintf("This host's port is %s and that of %s is %s, which cannot talk to each other",
			ours, r.host(), theirs)
		f.Condition, f.Confidence, f.Side = condition.FabricsDiffer, diagnosis.Certain, diagnosis.Fabric
	case t.requestArrived() && len(t.Transfers) == 0:
		f.Title = fmt.Sprintf("RDMA requests reach %s, but its answers never arrive", r.host())
	case r.fallback().allLost():
		f.Title += ", with or without RDMA CM"
	case !t.allLost():
		f.Confidence = diagnosis.Possible // Nothing tells the fabric from the connection manager.
	}
	return f
}

func (r run) connectFailed() diagnosis.Sighting {
	first, _ := r.asked().neverConnected()
	f := diagnosis.Sighting{
		Condition: condition.ConnectFailed, Side: diagnosis.UnknownSide,
		Title:    fmt.Sprintf("RDMA CM cannot connect to %s: %s", r.host(), first.Phrase),
		Detail:   first.Detail,
		Evidence: r.fallbackEvidence(),
	}
	if r.fallback().carried() {
		f.Title = fmt.Sprintf("The fabric carries RDMA to %s, but RDMA CM fails: %s", r.host(), first.Phrase)
		f.Confidence = diagnosis.Likely
	}
	return f
}

var flakyConnects = diagnosis.Check{
	For: condition.FlakyConnects, Weight: diagnosis.Weight{Severity: diagnosis.Fault}, PerHost: true,
	Run: eachTest(func(r run, t test) {
		failed := t.failedConnects()
		if _, never := t.neverConnected(); never || len(failed) == 0 {
			return
		}
		// Attempts that only fail after a transfer did belong to a path that has died.
		if len(t.failedTransfers()) > 0 && t.Connects[len(t.Connects)-1].Failed() {
			return
		}
		f := diagnosis.Sighting{
			Title: fmt.Sprintf("%d of %d attempts to connect to %s failed (%.3g%%)",
				len(failed), len(t.Connects), r.host(), 100*float64(len(failed))/float64(len(t.Connects))),
			Evidence: t.counterChanges(),
		}
		for _, attempt := range failed {
			for _, view := range bothViews("connecting", attempt.EndFailures) {
				if !slices.Contains(f.Evidence, view) {
					f.Evidence = append(f.Evidence, view)
				}
			}
		}
		if len(failed) == 1 {
			f.Severity = diagnosis.Warning
		}
		r.report(f)
	}),
}
