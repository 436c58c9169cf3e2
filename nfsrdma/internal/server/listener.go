package server

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/nfstext"
)

// rejections are the ways in which a client sees a port on which nothing listens.
var rejections = []string{"rpc.no-listener", "rpc.trace-rejected", "nfs.mount-hangs", "nfs.not-responding"}

const (
	nfsProgram    = 100003
	mountdProgram = 100005
)

func listenerChecks() []diagnosis.Check {
	return []diagnosis.Check{{
		For: condition.NFSDDown, Weight: diagnosis.Weight{Confidence: diagnosis.Certain},
		Run: onServer(serverStopped),
	}, {
		For: condition.NFSDDown,
		Run: unregistered,
	}, {
		For: condition.NoListener, Weight: diagnosis.Weight{Confidence: diagnosis.Certain},
		Run: onServer(noListener),
	}, {
		For: condition.ServerOtherPort,
		Run: onServer(otherPort),
	}, {
		For: condition.ListenerFailed, Weight: diagnosis.Weight{Severity: diagnosis.Warning},
		Run: onServer(configTrap),
	}, {
		For: condition.ServerNotPersistent,
		Run: onServer(notPersistent),
	}}
}

func serverStopped(p *diagnosis.Pass, s *facts.Server) {
	if !stopped(s) {
		return
	}
	f := diagnosis.Sighting{Title: "nfsd is not running on " + hostName(p.Host), Evidence: []facts.Source{s.ThreadsSource}}
	if s.ListenerList != nil {
		f.Evidence = append(f.Evidence, *s.ListenerList)
	}
	report(p, s, f)
}

func unregistered(p *diagnosis.Pass) {
	for _, l := range p.Host.Client.Listings {
		switch {
		case slices.Contains(l.Programs, nfsProgram):
			p.Clear("rpcinfo lists NFS; it never shows the RDMA listener, so see /proc/fs/nfsd/portlist on the server")
		// A client's own rpcbind rightly knows no NFS.
		case l.Server != "" || slices.Contains(l.Programs, mountdProgram):
			p.Report(diagnosis.Sighting{Evidence: []facts.Source{l.Source}})
		}
	}
}

func noListener(p *diagnosis.Pass, s *facts.Server) {
	switch ports, _ := rdmaPorts(s); {
	case len(ports) > 0:
		p.Vouch("nfsd listens for RDMA on %s", portList(ports))
	case stopped(s):
	case s.ListenerList == nil:
		if p.Host.Run != nil {
			p.Skip("the server's listeners could not be read from %s", portlist)
		}
	default:
		report(p, s, diagnosis.Sighting{
			Title: "nfsd runs on " + hostName(p.Host) + " but has no RDMA listener",
			Evidence: slices.Concat([]facts.Source{*s.ListenerList, s.Config["rdma"].Source},
				s.BootHooks, s.IgnoredHooks),
			Fix: []string{addListener(nfstext.RDMAPort), configFix(s, nfstext.RDMAPort)},
		})
	}
}

func otherPort(p *diagnosis.Pass, s *facts.Server) {
	ports, seen := rdmaPorts(s)
	if len(ports) == 0 {
		return
	}
	listensOn := fmt.Sprintf("nfsd on %s listens for RDMA on %s", hostName(p.Host), portList(ports))
	fix := func(wanted int) []string {
		return []string{fmt.Sprintf("Either mount with port=%d, or move the listener:", ports[0]), addListener(wanted), configFix(s, wanted)}
	}
	clients := slices.DeleteFunc(visitors(p), func(v visitor) bool { return v.port == 0 })
	for _, v := range clients {
		if !slices.Contains(ports, v.port) && !v.works() {
			p.Report(diagnosis.Sighting{
				Title:    fmt.Sprintf("%s, but %s tries port %d", listensOn, v.name(), v.port),
				Severity: diagnosis.Fault, Evidence: append(slices.Clone(seen), v.source), Fix: fix(v.port),
			})
		}
	}
	if len(clients) > 0 || slices.Contains(ports, nfstext.RDMAPort) {
		return
	}
	f := diagnosis.Sighting{Title: listensOn + ", not on the usual 20049", Evidence: seen, Fix: fix(nfstext.RDMAPort)}
	if ports[0] == swappedPort {
		f.Explanation = "That is 20049 with its bytes swapped, which nfs-utils up to 1.3.3 does to a port that is given by name. Give the number."
	}
	p.Report(f)
}

func configTrap(p *diagnosis.Pass, s *facts.Server) {
	plan := planListener(s)
	if plan.trap == "" || listens(s) {
		return
	}
	p.Report(diagnosis.Sighting{
		Title: "nfs.conf gives no RDMA listener: " + plan.trap, Evidence: plan.seen,
		Fix: append(configSteps(s, nfstext.RDMAPort), addListener(nfstext.RDMAPort)),
	})
}

func notPersistent(p *diagnosis.Pass, s *facts.Server) {
	ports, seen := rdmaPorts(s)
	if len(ports) == 0 || s.Config == nil {
		return
	}
	plan := planListener(s)
	f := diagnosis.Sighting{Evidence: append(seen, plan.seen...), Fix: configSteps(s, ports[0])}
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
	case plan.trap != "":
		f.Title = lost + plan.trap
	case !plan.off || !s.ConfigComplete:
		return
	case len(s.BootHooks) > 0:
		f.Title, f.Evidence = lost+s.BootHooks[0].Name+" adds it only at boot", append(f.Evidence, s.BootHooks[0])
	case len(s.IgnoredHooks) > 0:
		f.Title, f.Evidence = lost+"systemd does not use "+s.IgnoredHooks[0].Name, append(f.Evidence, s.IgnoredHooks[0])
	case s.StartedBySystemd:
		f.Title = lost + "nfs.conf does not ask for it"
	default: // Whatever starts nfsd here may well add the listener too.
		f.Title, f.Severity = "nfs.conf does not ask for the RDMA listener, so whatever starts nfsd must add it", diagnosis.Info
	}
	p.Report(f)
}
