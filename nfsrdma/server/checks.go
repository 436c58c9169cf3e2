package server

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// Checks returns the checks of an NFS server, alone and beside its clients.
func Checks() []diagnosis.Check {
	serverSide := diagnosis.Weight{Side: diagnosis.Server}
	certain := diagnosis.Weight{Confidence: diagnosis.Certain}
	checks := []diagnosis.Check{
		{For: condition.NFSDDown, Weight: certain, Run: onServer(checkRunning)},
		{For: condition.NFSDDown, Run: checkRPCInfo},
		{For: condition.NoListener, Weight: certain, Run: onServer(checkListener)},
		{For: condition.ServerOtherPort, Run: onServer(checkListenerPort)},
		{For: condition.ListenerFailed, Run: onServer(checkConfig)},
		{For: condition.ServerNotPersistent, Run: onServer(checkRestart)},
		{For: condition.NoDevice, Weight: serverSide, Run: onServer(checkDevices)},
		{For: condition.PortDown, Weight: serverSide, Run: onServer(checkPorts)},
		{For: condition.ServerAddressNotRDMA, Run: onServer(checkAddresses)},
		{For: condition.ExportDenied, Run: onServer(checkExportList)},
		{For: condition.ExportDenied, Run: onServer(checkExportAccess)},
		{For: condition.ClientNotCovered, Run: onServer(checkClientsCovered)},
		{For: condition.ExportOpen, Run: onServer(checkSpacedExports)},
		{For: condition.ExportsNotApplied, Run: onServer(checkExportsApplied)},
		{For: condition.ExportFolderMissing, Run: onServer(checkFolders)},
		{For: condition.MountdGone, Run: onServer(checkMountd)},
		{For: condition.ServerFirewall, Run: onServer(checkFirewall)},
		{For: condition.ListenerElsewhere, Run: onServer(checkListenerAddress)},
		{For: condition.ClientNotCovered, Run: onServer(checkAskedClient)},
		{For: condition.ServerClients, Run: onServer(listClients)},
		{For: condition.TransportHangs, Weight: serverSide, Run: onServer(checkThreadsInRDMA)},
		{For: condition.DataFrozen, Run: onServer(checkFrozenThreads)},
		{For: condition.ServerFewThreads, Run: onServer(checkThreadCount)},
		{For: condition.ServerQueues, Run: onServer(checkQueues)},
		{For: condition.ServerClients, Run: onServer(checkLeases)},
		{For: condition.MTUMismatch, Run: onServer(checkMTUs)},
		{For: condition.TrafficFiltered, Run: onServer(checkUnansweredConnects)},
		{For: condition.OtherServer, Run: onServer(checkClientsUseIt)},
		{For: condition.NFSRoutine, Run: suggestSetUp},
	}
	for i := range checks {
		checks[i].PerHost = true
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
			ports = append(ports, l.Port)
			seen = append(seen, l.Source)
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

// mainlyClient reports whether the host is an RDMA client that happens to export something too, with
// no sign that it is meant to do so over RDMA.
func mainlyClient(p *diagnosis.Pass, s *facts.Server) bool {
	overRDMA := func(m facts.Mount) bool { return m.OverRDMA() }
	return !meantForRDMA(p, s) && (len(p.Host.Targets) > 0 || slices.ContainsFunc(p.Host.Mounts, overRDMA))
}

func meantForRDMA(p *diagnosis.Pass, s *facts.Server) bool {
	hooked := len(s.StartupHooks)+len(s.BootHooks)+len(s.IgnoredHooks) > 0
	return listens(s) || hooked || planListener(s).intended || len(clientsOf(p)) > 0
}

// report makes only a note on a host that is mainly a client.
func report(p *diagnosis.Pass, s *facts.Server, f diagnosis.Sighting) {
	if mainlyClient(p, s) {
		f.Severity = diagnosis.Info
	}
	p.Report(f)
}

// firstFew keeps a finding's evidence short.
func firstFew[T any](all []T) []T { return all[:min(len(all), 4)] }

// andMore ends a title that names the first of several things.
func andMore(count int) string {
	if count < 2 {
		return ""
	}
	return " (and " + units.Count(uint64(count-1)) + " more)"
}

// inspection is empty for a server that was not inspected.
func inspection(s *facts.Server) *facts.ServerInspection {
	return cmp.Or(s.Inspection, &facts.ServerInspection{})
}
