package server

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/topology"
)

// largeLosses are the ways in which either end sees large packets vanish.
var largeLosses = []string{
	"network.path-mtu", "traffic.transfer-failed", "traffic.retry-exceeded", "traffic.trace-large-lost", "traffic.trace-unacknowledged",
	"nfs.mount-hangs", "nfs.not-responding",
}

func pathChecks() []diagnosis.Check {
	return []diagnosis.Check{{
		For: condition.MTUMismatch,
		Run: onServer(mtuMismatch),
	}, {
		For: condition.PathMTU,
		Run: onServer(mtuBetween),
	}, {
		For: condition.TrafficFiltered,
		Run: onServer(filtered),
	}, {
		For: condition.OtherServer,
		Run: onServer(otherServer),
	}}
}

// roceEnds returns the two interfaces of a visitor's connection, if it is RoCE and both MTUs are known.
func roceEnds(p *diagnosis.Pass, v visitor) (client, server *facts.Interface, ok bool) {
	client, server = v.leavesBy(), interfaceWith(p.Host, v.address)
	if client == nil || server == nil || client.MTU == 0 || server.MTU == 0 {
		return nil, nil, false
	}
	if v.target != nil && v.target.Path != nil && v.target.Path.Fabric != "" {
		return client, server, v.target.Path.Fabric == topology.RoCE
	}
	// Text may show no more than the names. IPoIB's MTU has no bearing on RDMA, and iWARP's TCP adapts.
	ipoib := func(i *facts.Interface) bool {
		return i.IPoIB != nil || i.Kind == "ipoib" || strings.HasPrefix(i.Name, "ib")
	}
	other := slices.ContainsFunc(portsUnder(p.Host, server), func(d topology.Port) bool { return d.Device.IWARP || d.LinkLayer == facts.LinkInfiniBand })
	return client, server, !ipoib(client) && !ipoib(server) && !other
}

func lostLargeMessages(v visitor) bool {
	return v.probe().ToServer.Lost > 0 || v.probe().FromServer.Lost > 0
}

func mtuMismatch(p *diagnosis.Pass, _ *facts.Server) {
	for _, v := range visitors(p) {
		client, server, ok := roceEnds(p, v)
		if !ok {
			continue
		}
		if topology.RoCEMTU(client.MTU) <= topology.RoCEMTU(server.MTU) {
			p.Clear("MTU %d on %s and %d on %s", client.MTU, v.name(), server.MTU, hostName(p.Host))
			continue
		}
		f := diagnosis.Sighting{
			Title: fmt.Sprintf("The MTU is %d on %s of %s, but only %d on %s of %s",
				client.MTU, client.Name, v.name(), server.MTU, server.Name, hostName(p.Host)),
			Evidence: []facts.Source{client.Source, server.Source},
			Fix: []string{
				fmt.Sprintf("Raise it on the server, if the switches allow:  ip link set %s mtu %d", diagnosis.Shell(server.Name), client.MTU),
				fmt.Sprintf("Or lower it on the client, and mount again:  ip link set %s mtu %d", diagnosis.Shell(client.Name), server.MTU),
			},
		}
		if lostLargeMessages(v) {
			f.Severity, f.Confidence = diagnosis.Fault, diagnosis.Certain
		}
		p.Report(f)
	}
}

func mtuBetween(p *diagnosis.Pass, _ *facts.Server) {
	const standardMTU = 1500
	for _, v := range visitors(p) {
		client, server, ok := roceEnds(p, v)
		if !ok || topology.RoCEMTU(client.MTU) > topology.RoCEMTU(server.MTU) || client.MTU <= standardMTU {
			continue
		}
		// A size that is lost only after several full packets have crossed has some other cause.
		if lost := max(v.probe().ToServer.Lost, v.probe().FromServer.Lost); lost == 0 || lost > 2*topology.RoCEMTU(client.MTU) {
			continue
		}
		p.Report(diagnosis.Sighting{
			Title: fmt.Sprintf("The MTU is %d on %s and %d on %s, but the path between them drops jumbo frames",
				client.MTU, v.name(), server.MTU, hostName(p.Host)),
			Evidence: []facts.Source{client.Source, server.Source},
			Fix: []string{
				fmt.Sprintf("Set an MTU of at least %d on every switch and router port on the way", client.MTU),
				fmt.Sprintf("Or lower it on the client, and mount again:  ip link set %s mtu %d", diagnosis.Shell(client.Name), standardMTU),
			},
		})
	}
}

// unanswered reports whether every connection request went out and met with silence.
func unanswered(probe *facts.Probe) bool {
	const unreachable = 7 // RDMA_CM_EVENT_UNREACHABLE
	return len(probe.Connects) > 0 && !slices.ContainsFunc(probe.Connects, func(a facts.Attempt) bool {
		if a.Failure == nil || a.Failure.RDMA == nil {
			return a.Failure == nil || !a.Failure.TimedOut
		}
		f := a.Failure.RDMA
		return f.Stage != facts.StageConnect || !f.TimedOut && (f.Event == nil || *f.Event != unreachable)
	})
}

func filtered(p *diagnosis.Pass, s *facts.Server) {
	_, seen := rdmaPorts(s)
	for _, v := range visitors(p) {
		own, probe := interfaceWith(p.Host, v.address), v.probe()
		if own == nil || !listens(s) || !unanswered(probe) || probe.TCP.NFS == nil || !probe.TCP.NFS.Arrived() {
			continue
		}
		ports := portsUnder(p.Host, own)
		i := slices.IndexFunc(ports, isActive)
		if i < 0 {
			continue
		}
		f := diagnosis.Sighting{
			Title: fmt.Sprintf("%s of %s is active and nfsd listens, so something drops the RDMA packets of %s",
				ports[i], hostName(p.Host), v.name()),
			Evidence: append(slices.Clone(seen), ports[i].Source),
		}
		switch {
		case ports[i].Device.IWARP:
			f.Fix = []string{fmt.Sprintf("Allow TCP port %d, which iWARP uses, on both hosts and on the way:  nft list ruleset", v.port)}
		case ports[i].LinkLayer == facts.LinkInfiniBand:
			f.Confidence = diagnosis.Possible
			f.Explanation = "Both ends are sound and IPoIB gets through, yet connection requests are never answered. " +
				"InfiniBand has no firewall, so suspect the partitions, or ARP answered by a port of another adapter."
			f.Fix = []string{"Compare the partition keys of both ports:  grep -v 0x0000 /sys/class/infiniband/*/ports/*/pkeys/*"}
		}
		p.Report(f)
	}
}

func otherServer(p *diagnosis.Pass, _ *facts.Server) {
	if p.Host.Run != nil && len(visitors(p)) == 0 && slices.ContainsFunc(p.Peers, func(h *facts.Host) bool { return len(h.Targets) > 0 }) {
		p.Report(diagnosis.Sighting{Title: "No client in the evidence uses an address of " + hostName(p.Host)})
	}
}
