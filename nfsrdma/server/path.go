package server

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// roceEnds returns the two interfaces of a client's connection, if it is RoCE and both MTUs are known.
func roceEnds(p *diagnosis.Pass, c client) (onClient, onServer *facts.Interface, ok bool) {
	onClient, onServer = c.leavesBy(), interfaceWith(p.Host, c.address)
	if onClient == nil || onServer == nil || onClient.MTU == 0 || onServer.MTU == 0 {
		return nil, nil, false
	}
	if c.target != nil && c.target.Path != nil && c.target.Path.Fabric != "" {
		return onClient, onServer, c.target.Path.Fabric == topology.RoCE
	}
	// Text may show no more than the names. IPoIB's MTU has no bearing on RDMA, and iWARP's TCP adapts.
	ipoib := func(i *facts.Interface) bool {
		return i.IPoIB != nil || i.Kind == "ipoib" || strings.HasPrefix(i.Name, "ib")
	}
	otherFabric := slices.ContainsFunc(portsUnder(p.Host, onServer), func(port topology.Port) bool {
		return port.Device.IWARP || port.LinkLayer == facts.LinkInfiniBand
	})
	return onClient, onServer, !ipoib(onClient) && !ipoib(onServer) && !otherFabric
}

func checkMTUs(p *diagnosis.Pass, _ *facts.Server) {
	const standardMTU = 1500
	for _, c := range clientsOf(p) {
		onClient, onServer, ok := roceEnds(p, c)
		if !ok {
			continue
		}
		packet := topology.RoCEMTU(onClient.MTU)
		lost := max(c.probe().ToServer.Lost, c.probe().FromServer.Lost)
		f := diagnosis.Sighting{
			Evidence: []facts.Source{onClient.Source, onServer.Source},
			Names: diagnosis.Names{
				"fabric": topology.RoCE, "interface": onClient.Name, "mtu": onClient.MTU,
				"server_interface": onServer.Name, "server_mtu": onServer.MTU,
			},
		}
		if packet > topology.RoCEMTU(onServer.MTU) {
			f.Title = fmt.Sprintf("The MTU is %d on %s of %s, but only %d on %s of %s",
				onClient.MTU, onClient.Name, c.name(), onServer.MTU, onServer.Name, hostName(p.Host))
			if lost > 0 {
				f.Severity, f.Confidence = diagnosis.Fault, diagnosis.Certain
			}
			p.Report(f)
			continue
		}
		both := fmt.Sprintf("%d on %s and %d on %s", onClient.MTU, c.name(), onServer.MTU, hostName(p.Host))
		p.Clear("MTU %s", both)
		// A size that is lost only after several full packets have crossed has some other cause.
		if onClient.MTU > standardMTU && lost > 0 && lost <= 2*packet {
			f.Condition = condition.PathMTU
			f.Title = "The MTU is " + both + ", but the path between them drops jumbo frames"
			p.Report(f)
		}
	}
}

// unanswered reports whether every connection request was sent and got no answer.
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

func checkUnansweredConnects(p *diagnosis.Pass, s *facts.Server) {
	_, seen := rdmaPorts(s)
	for _, c := range clientsOf(p) {
		own, probe := interfaceWith(p.Host, c.address), c.probe()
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
				ports[i], hostName(p.Host), c.name()),
			Evidence: append(slices.Clone(seen), ports[i].Source), Names: portNames(ports[i]),
		}
		f.Names["rdma_port"] = c.port
		if ports[i].LinkLayer == facts.LinkInfiniBand {
			f.Confidence = diagnosis.Possible
			f.Detail = "InfiniBand has no firewall, so suspect the partitions, or ARP answered by another adapter."
		}
		p.Report(f)
	}
}

func checkClientsUseIt(p *diagnosis.Pass, _ *facts.Server) {
	hasTargets := func(h *facts.Host) bool { return len(h.Targets) > 0 }
	if p.Host.Run != nil && len(clientsOf(p)) == 0 && slices.ContainsFunc(p.Peers, hasTargets) {
		p.Report(diagnosis.Sighting{Title: "No client in the evidence uses an address of " + hostName(p.Host)})
	}
}
