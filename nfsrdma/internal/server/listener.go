package server

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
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
	startIt := []string{"Start it on the server:  systemctl start nfs-server", "If it does not start, see why:  journalctl -u nfs-server -b"}
	return []diagnosis.Check{{
		Code: "rpc.server-stopped", Layer: diagnosis.RPC, Confidence: diagnosis.Certain,
		Explains:    append([]string{"rpc.nfsd-down"}, rejections...),
		Summary:     "The NFS server is not running",
		Explanation: "nfsd has no threads, so nothing listens, over RDMA or TCP. Hard mounts hang until it is back.",
		Fix:         startIt,
		Run:         onServer(serverStopped),
	}, {
		Code: "rpc.server-unregistered", Layer: diagnosis.RPC,
		Explains:    rejections,
		CausedBy:    []string{"rpc.server-stopped"},
		Summary:     "rpcinfo lists no NFS service on the server",
		Explanation: "rpcbind answers, but nfsd has not registered with it, so the NFS server is most likely stopped.",
		Fix:         startIt,
		Run:         unregistered,
	}, {
		Code: "rpc.server-no-listener", Layer: diagnosis.RPC, Confidence: diagnosis.Certain,
		Explains: rejections,
		CausedBy: []string{"rpc.server-config", "modules.rpcrdma-missing", "modules.rpcrdma-stub", "modules.symbol-mismatch"},
		Summary:  "The NFS server has no RDMA listener",
		Explanation: "nfsd listens for RDMA only when it is told to. Until then it rejects every RDMA connection, " +
			`and mount retries for two minutes before it says "Connection refused".`,
		Fix: listenerFix,
		Run: onServer(noListener),
	}, {
		Code: "rpc.server-other-port", Layer: diagnosis.RPC, Severity: diagnosis.Warning, Confidence: diagnosis.Certain,
		Explains:    rejections,
		Summary:     "The server's RDMA listener is not on the port that clients use",
		Explanation: "The listener is not registered with rpcbind, so a client cannot discover its port. It tries 20049, or what port= says.",
		Fix:         []string{"Mount with the listener's port, or move the listener to 20049"},
		Run:         onServer(otherPort),
	}, {
		Code: "rpc.server-config", Layer: diagnosis.RPC, Severity: diagnosis.Warning,
		Explains:    rejections,
		Summary:     "nfs.conf means to switch RDMA on, but gives no listener",
		Explanation: "nfsd then starts on TCP alone, and at most one line in the journal says so.",
		Fix:         listenerFix,
		Run:         onServer(configTrap),
	}, {
		Code: "rpc.server-not-persistent", Layer: diagnosis.RPC, Severity: diagnosis.Warning,
		Summary: "The RDMA listener will not survive a restart",
		Explanation: "A listener that was added by hand, or once at boot, goes when nfsd stops. " +
			"After the next restart or reboot, every RDMA mount hangs.",
		Fix: listenerFix[1:],
		Run: onServer(notPersistent),
	}}
}

func serverStopped(p *diagnosis.Pass, s *facts.Server) {
	if !stopped(s) {
		return
	}
	f := diagnosis.Finding{Title: "nfsd is not running on " + hostName(p.Host), Evidence: []facts.Source{s.ThreadsSource}}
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
			p.Report(diagnosis.Finding{Evidence: []facts.Source{l.Source}})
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
		report(p, s, diagnosis.Finding{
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
			p.Report(diagnosis.Finding{
				Title:    fmt.Sprintf("%s, but %s tries port %d", listensOn, v.name(), v.port),
				Severity: diagnosis.Fault, Evidence: append(slices.Clone(seen), v.source), Fix: fix(v.port),
			})
		}
	}
	if len(clients) > 0 || slices.Contains(ports, nfstext.RDMAPort) {
		return
	}
	f := diagnosis.Finding{Title: listensOn + ", not on the usual 20049", Evidence: seen, Fix: fix(nfstext.RDMAPort)}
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
	p.Report(diagnosis.Finding{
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
	f := diagnosis.Finding{Evidence: append(seen, plan.seen...), Fix: configSteps(s, ports[0])}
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
