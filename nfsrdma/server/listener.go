package server

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
)

const (
	nfsProgram    = 100003
	mountdProgram = 100005
)

func checkRunning(p *diagnosis.Pass, s *facts.Server) {
	if !stopped(s) {
		return
	}
	f := diagnosis.Sighting{Title: "nfsd is not running on " + hostName(p.Host)}
	f.Evidence = []facts.Source{s.ThreadsSource}
	if s.ListenerList != nil {
		f.Evidence = append(f.Evidence, *s.ListenerList)
	}
	if notSetUp(p, s) {
		f.Condition, f.Names, f.Confidence = condition.ServerNotSetUp, setUpNames(p.Host, s), diagnosis.Certain
	}
	report(p, s, f)
}

func checkRPCInfo(p *diagnosis.Pass) {
	for _, l := range p.Host.Client.Listings {
		switch {
		case slices.Contains(l.Programs, nfsProgram):
			p.Clear("rpcinfo lists NFS; it never shows the RDMA listener, so see %s on the server", portlist)
		// A client's own rpcbind rightly knows no NFS.
		case l.Server != "" || slices.Contains(l.Programs, mountdProgram):
			p.Report(diagnosis.Sighting{
				Title: "rpcinfo lists no NFS service on the server", Evidence: []facts.Source{l.Source},
				Names: diagnosis.Names{"server": l.Server},
			})
		}
	}
}

func checkListener(p *diagnosis.Pass, s *facts.Server) {
	switch ports, _ := rdmaPorts(s); {
	case len(ports) > 0:
		p.Vouch("nfsd listens for RDMA on %s", portList(ports))
	case stopped(s):
	case s.ListenerList == nil:
		if p.Host.Run != nil {
			p.Skip("the server's listeners could not be read from %s", portlist)
		}
	default:
		f := diagnosis.Sighting{
			Title: "nfsd runs on " + hostName(p.Host) + " but has no RDMA listener",
			Evidence: slices.Concat([]facts.Source{*s.ListenerList, s.Config["rdma"].Source},
				s.BootHooks, s.IgnoredHooks),
			Names: listenerNames(s, nfstext.RDMAPort),
		}
		if notSetUp(p, s) {
			f.Condition, f.Names, f.Confidence = condition.ListenerNotSetUp, setUpNames(p.Host, s), diagnosis.Certain
		}
		report(p, s, f)
	}
}

func checkListenerPort(p *diagnosis.Pass, s *facts.Server) {
	ports, seen := rdmaPorts(s)
	if len(ports) == 0 {
		return
	}
	listensOn := fmt.Sprintf("nfsd on %s listens for RDMA on %s", hostName(p.Host), portList(ports))
	names := func(wanted int) diagnosis.Names {
		n := listenerNames(s, wanted)
		n["listener_port"] = ports[0]
		return n
	}
	for _, c := range unprovenClients(p) {
		if c.usesRDMA() && !slices.Contains(ports, c.port) {
			p.Report(diagnosis.Sighting{
				Title:    fmt.Sprintf("%s, but %s tries port %d", listensOn, c.name(), c.port),
				Severity: diagnosis.Fault, Evidence: append(slices.Clone(seen), c.source), Names: names(c.port),
			})
		}
	}
	if slices.ContainsFunc(clientsOf(p), client.usesRDMA) || slices.Contains(ports, nfstext.RDMAPort) {
		return
	}
	f := diagnosis.Sighting{Title: listensOn + ", not on the usual 20049", Evidence: seen}
	f.Names = names(nfstext.RDMAPort)
	if ports[0] == swappedPort {
		f.Detail = "That is 20049 with its bytes swapped, which nfs-utils up to 1.3.3 does to a port given by name."
	}
	p.Report(f)
}

// checkListenerAddress covers nfsdctl, which binds RDMA to each address of host= where rpc.nfsd binds it to all.
func checkListenerAddress(p *diagnosis.Pass, s *facts.Server) {
	var wanted []netip.Addr
	for _, c := range unprovenClients(p) {
		// Without the server's interfaces, an address that it does not listen on may be another server's.
		if c.usesRDMA() && !c.probe().Connected() && interfaceWith(p.Host, c.address) != nil {
			wanted = append(wanted, c.address)
		}
	}
	if s.Asked != nil && s.Asked.Path != nil && !askedClient(s).connectedOver("rdma") {
		// A client may use any address of the interface that leads to it.
		own := interfaceWith(p.Host, s.Asked.Path.SourceAddress)
		isHeard := func(address netip.Prefix) bool {
			return !address.Addr().IsLinkLocalUnicast() && hears(s, address.Addr())
		}
		if own != nil && !slices.ContainsFunc(own.Addresses, isHeard) {
			wanted = append(wanted, s.Asked.Path.SourceAddress)
		}
	}
	ports, seen := rdmaPorts(s)
	deaf := slices.IndexFunc(wanted, func(address netip.Addr) bool { return !hears(s, address) })
	if deaf < 0 || len(ports) == 0 {
		return
	}
	bound := s.ListenAddresses[slices.IndexFunc(s.ListenAddresses, isSpecific)]
	p.Report(diagnosis.Sighting{
		Title: fmt.Sprintf("The RDMA listener of %s is bound to %s, and not to %s",
			hostName(p.Host), bound, wanted[deaf]),
		Evidence: seen, Names: diagnosis.Names{"address": wanted[deaf].String(), "bound_address": bound.String()},
	})
}

func isSpecific(address netip.Addr) bool { return !address.IsUnspecified() }

// hears is false only where the RDMA listeners are known to be bound to other addresses.
func hears(s *facts.Server, address netip.Addr) bool {
	return !slices.ContainsFunc(s.ListenAddresses, isSpecific) ||
		slices.ContainsFunc(s.ListenAddresses, func(bound netip.Addr) bool {
			return bound == address.WithZone("") || bound.IsUnspecified() && bound.Is4() == address.Is4()
		})
}

func checkConfig(p *diagnosis.Pass, s *facts.Server) {
	plan := planListener(s)
	if plan.mistake == "" || listens(s) {
		return
	}
	p.Report(diagnosis.Sighting{
		Title: "nfs.conf gives no RDMA listener: " + plan.mistake, Severity: diagnosis.Warning,
		Evidence: plan.seen, Names: listenerNames(s, nfstext.RDMAPort),
	})
}

func checkRestart(p *diagnosis.Pass, s *facts.Server) {
	ports, seen := rdmaPorts(s)
	if len(ports) == 0 || s.Config == nil {
		return
	}
	plan := planListener(s)
	f := diagnosis.Sighting{Evidence: append(seen, plan.seen...), Names: listenerNames(s, ports[0])}
	const lost = "The RDMA listener will not survive a restart: "
	switch {
	case len(s.StartupHooks) > 0:
		p.Clear("%s adds the RDMA listener at each start", s.StartupHooks[0].Name)
		return
	case slices.Contains(ports, plan.port):
		p.Clear("nfs.conf brings the RDMA listener back after a restart")
		return
	case plan.port != 0:
		f.Title = fmt.Sprintf("A restart will move the RDMA listener from %s to %d", portList(ports), plan.port)
	case plan.mistake != "":
		f.Title = lost + plan.mistake
	case !plan.off || !s.ConfigComplete:
		return
	case len(s.BootHooks) > 0:
		f.Title = lost + s.BootHooks[0].Name + " adds it only at boot"
		f.Evidence = append(f.Evidence, s.BootHooks[0])
	case len(s.IgnoredHooks) > 0:
		f.Title = lost + "systemd does not use " + s.IgnoredHooks[0].Name
		f.Evidence = append(f.Evidence, s.IgnoredHooks[0])
	case s.StartedBySystemd:
		f.Title = lost + "nfs.conf does not ask for it"
	default: // Whatever starts nfsd here may well add the listener too.
		f.Title = "nfs.conf does not ask for the RDMA listener, so whatever starts nfsd must add it"
		f.Severity = diagnosis.Info
	}
	p.Report(f)
}
