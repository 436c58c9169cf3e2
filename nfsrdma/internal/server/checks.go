package server

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/nfstext"
)

// Checks returns the checks of an NFS server, alone and beside its clients.
func Checks() []diagnosis.Check {
	checks := slices.Concat(listenerChecks(), deviceChecks(), exportChecks(), serviceChecks(), pathChecks())
	for i := range checks {
		checks[i].PerHost = true
		if checks[i].Side == "" {
			checks[i].Side = diagnosis.Server
		}
	}
	return checks
}

// onServer makes a check's function of one that needs the facts of a server.
func onServer(judge func(*diagnosis.Pass, *facts.Server)) func(*diagnosis.Pass) {
	return func(p *diagnosis.Pass) {
		if p.Host.Server != nil {
			judge(p, p.Host.Server)
		}
	}
}

func hostName(host *facts.Host) string {
	if host.Name == "" || host.Name == string(facts.RoleServer) {
		return "the server"
	}
	return host.Name
}

func stopped(s *facts.Server) bool {
	if s.Threads != nil {
		return *s.Threads == 0
	}
	return s.ListenerList != nil && len(s.Listeners) == 0
}

// rdmaPorts lists each port once, though portlist has a line for IPv4 and one for IPv6.
func rdmaPorts(s *facts.Server) (ports []int, seen []facts.Source) {
	for _, l := range s.Listeners {
		if l.Protocol == "rdma" && !slices.Contains(ports, l.Port) {
			ports, seen = append(ports, l.Port), append(seen, l.Source)
		}
	}
	return ports, seen
}

func listens(s *facts.Server) bool {
	ports, _ := rdmaPorts(s)
	return len(ports) > 0
}

func portList(ports []int) string {
	words := make([]string, len(ports))
	for i, port := range ports {
		words[i] = strconv.Itoa(port)
	}
	return "port " + strings.Join(words, " and ")
}

// incidental reports whether the host is an RDMA client that happens to export something too, with
// no sign that it is meant to do so over RDMA.
func incidental(p *diagnosis.Pass, s *facts.Server) bool {
	hooked := len(s.StartupHooks)+len(s.BootHooks)+len(s.IgnoredHooks) > 0
	if listens(s) || hooked || planListener(s).intended || len(visitors(p)) > 0 {
		return false
	}
	return len(p.Host.Targets) > 0 || slices.ContainsFunc(p.Host.Mounts, func(m facts.Mount) bool { return m.OverRDMA() })
}

// report lowers a finding about an incidental server to information.
func report(p *diagnosis.Pass, s *facts.Server, f diagnosis.Sighting) {
	if incidental(p, s) {
		f.Severity = diagnosis.Info
	}
	p.Report(f)
}

func addListener(port int) string {
	return fmt.Sprintf("Add the listener now:  echo rdma %d > /proc/fs/nfsd/portlist", port)
}

func configure(port int) string {
	return fmt.Sprintf("Keep it across restarts, in /etc/nfs.conf:  nfsconf --set nfsd rdma y && nfsconf --set nfsd rdma-port %d", port)
}

var listenerFix = []string{addListener(nfstext.RDMAPort), configure(nfstext.RDMAPort)}
