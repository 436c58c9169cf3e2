package checks

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/internal/words"
)

// barrier is what keeps a run from getting any message across. The checks in this file share it out.
type barrier int

const (
	noBarrier barrier = iota
	clientAddress
	serverAddress
	wholeFabric
	connectionManager
)

func (r run) barrier() barrier {
	t := r.asked()
	f, never := t.neverConnected()
	switch {
	case t.mute():
		return wholeFabric
	case !never, f.local():
		return noBarrier
	case t.NoCM:
		return wholeFabric
	case f.Stage == facts.StageResolveAddr && t.Client.Route.Device == "", f.Errno != 0 && t.Client.Route.Device == "":
		return clientAddress
	case t.Server.Route.Device == "" && !t.requestArrived():
		return serverAddress
	case r.fallback().mute(), f.Stage == facts.StageConnect && f.silence() && !r.fallback().carried():
		return wholeFabric
	}
	return connectionManager
}

func (t test) requestArrived() bool {
	return slices.ContainsFunc(t.Connects, func(c facts.TrafficConnect) bool { return c.Arrived })
}

// fallbackEvidence adds what came of the test without the connection manager, if it worked.
func (r run) fallbackEvidence() []facts.Source {
	evidence := r.evidence()
	if t := r.fallback(); t.carried() {
		evidence = append(evidence, said(diagnosis.Client, "without RDMA CM, messages pass between %s and the server's %s",
			words.Port(t.Client.Endpoint), words.Port(t.Server.Endpoint)))
	}
	return evidence
}

var addressNotRDMA = diagnosis.Check{
	For: condition.RouteNotRDMA, Weight: diagnosis.Weight{Confidence: diagnosis.Likely}, PerHost: true,
	Run: eachRun(func(p *diagnosis.Pass, r run) {
		f := diagnosis.Sighting{Evidence: r.fallbackEvidence(), Severity: unlessMountsWork(p)}
		switch r.barrier() {
		case clientAddress:
			f.Title, f.Side = fmt.Sprintf("The route to %s leaves by an interface that has no RDMA device", r.host()), diagnosis.Client
		case serverAddress:
			f.Title, f.Side = fmt.Sprintf("%s is not the address of an RDMA interface on that host", r.host()), diagnosis.Server
		default:
			return
		}
		p.Report(f)
	}),
}

var pathFixes = map[string][]string{
	verbs.RoCE: {
		"RoCE v2 is UDP port 4791. Allow it on both hosts and on every router and switch between them:  nft list ruleset | grep -e 4791 -e drop",
		"See that both ends use the same VLAN and RoCE version:  grep -r . /sys/class/infiniband/*/ports/*/gid_attrs 2>/dev/null",
	},
	verbs.InfiniBand: {
		"See that both ports are on one fabric, under the same subnet manager:  sminfo",
		"See that they share a partition, with one a full member:  grep -v 0x0000 /sys/class/infiniband/*/ports/*/pkeys/*",
	},
	verbs.IWARP: {"iWARP connects over TCP. Open the port after the one that 'traffic serve' prints, and see that iwpmd runs on both hosts."},
}

var blocked = diagnosis.Check{
	For: condition.TrafficFiltered, PerHost: true,
	Run: eachRun(func(p *diagnosis.Pass, r run) {
		if r.barrier() != wholeFabric {
			return
		}
		t := r.asked()
		f := diagnosis.Sighting{
			Title:    fmt.Sprintf("TCP reaches %s, but RDMA from %s does not", r.host(), words.Port(t.Client.Endpoint)),
			Evidence: r.evidence(), Fix: pathFixes[t.fabric()],
		}
		switch {
		case t.requestArrived() && !t.carried() && len(t.Transfers) == 0:
			f.Title = fmt.Sprintf("RDMA requests reach %s, but its answers never arrive", r.host())
		case r.fallback().mute():
			f.Title += ", with or without RDMA CM"
		case !t.mute():
			f.Confidence = diagnosis.Possible // nothing tells the fabric from the connection manager
		}
		if theirs := t.Server.Endpoint.Fabric; theirs != "" && t.fabric() != "" && theirs != t.fabric() {
			f.Title = fmt.Sprintf("This host's port is %s and that of %s is %s, which cannot talk to each other", t.fabric(), r.host(), theirs)
			f.Confidence, f.Fix = diagnosis.Certain, []string{"Use ports of one kind, or set both adapters to the same protocol."}
		}
		p.Report(f)
	}),
}

const arpFluxFix = "If either host has several ports in one subnet, the wrong one may answer ARP. On it, set:  " +
	"sysctl net.ipv4.conf.all.arp_ignore=1 net.ipv4.conf.all.arp_announce=2"

var managerFault = diagnosis.Check{
	For: condition.ConnectFailed, Weight: diagnosis.Weight{Confidence: diagnosis.Likely, Side: diagnosis.UnknownSide}, PerHost: true,
	Run: eachRun(func(p *diagnosis.Pass, r run) {
		if r.barrier() != connectionManager {
			return
		}
		first, _ := r.asked().neverConnected()
		f := diagnosis.Sighting{
			Title:       fmt.Sprintf("RDMA CM cannot connect to %s: it %s", r.host(), words.Failure(first.RDMAFailure)),
			Explanation: "NFS connects in the same way, so it cannot mount either." + first.usualCause(),
			Evidence:    r.fallbackEvidence(), Confidence: diagnosis.Possible,
		}
		if r.fallback().carried() {
			f.Title = fmt.Sprintf("The fabric carries RDMA to %s, but RDMA CM fails at stage %q", r.host(), first.Stage)
			f.Explanation = "Queue pairs that are set up by hand work, so the fault is in connecting by address. " + f.Explanation
			f.Confidence = diagnosis.Likely
		}
		p.Report(f)
	}),
}

var flakyConnects = diagnosis.Check{
	For: condition.FlakyConnects, Weight: diagnosis.Weight{Severity: diagnosis.Fault}, PerHost: true,
	Run: eachTest(func(p *diagnosis.Pass, r run, t test) {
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
			Evidence: t.counterChanges(), Fix: []string{"Measure the rate:  " + r.again("--connects 100"), arpFluxFix},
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
		p.Report(f)
	}),
}
