// Package server observes the NFS server of a host and judges it, alone and beside its clients.
package server

import (
	"net/netip"
	"os"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

const (
	portlist   = "/proc/fs/nfsd/portlist"
	etab       = "/var/lib/nfs/etab"
	nfsdStats  = "/proc/net/rpc/nfsd"
	svcrdmaDir = "/proc/sys/sunrpc/svc_rdma/"
)

// Observe returns nil for a host that neither runs nfsd nor has anything to export.
func Observe(tree *hosttree.Tree) *facts.Server {
	s := &facts.Server{Counters: facts.Counters{}}
	readThreads(tree, s)
	readListeners(tree, s)
	readExports(tree, s)
	if !running(s) && len(s.Listeners) == 0 && len(s.Exports) == 0 {
		return nil
	}
	readConfig(tree, s)
	readSvcrdma(tree, s)
	readClients(tree, s)
	readConnections(tree, s)
	if running(s) && tree.Live() { // a copy has only some of the processes
		s.Mountd = findMountd(tree)
	}
	readBlockedThreads(tree, s)
	return s
}

func running(s *facts.Server) bool { return s.Threads != nil && *s.Threads > 0 }

// readThreads starts with the statistics, which anybody may read; the threads file is root's.
func readThreads(tree *hosttree.Tree, s *facts.Server) {
	lines, _ := tree.Lines(nfsdStats)
	for _, line := range lines {
		switch fields := strings.Fields(line.Text); {
		case fields[0] == "th" && len(fields) > 1:
			setThreads(s, fields[1], facts.Source{Name: line.Name, Line: line.Line, Text: "th " + fields[1]})
		case fields[0] == "io" && len(fields) > 2:
			setCounter(s.Counters, "read_bytes", fields[1])
			setCounter(s.Counters, "written_bytes", fields[2])
		case fields[0] == "rpc" && len(fields) > 4:
			setCounter(s.Counters, "rpc_calls", fields[1])
			setCounter(s.Counters, "rpc_bad_format", fields[3])
			setCounter(s.Counters, "rpc_bad_auth", fields[4])
		}
	}
	if lines, _ := tree.Lines("/proc/fs/nfsd/threads"); len(lines) == 1 {
		setThreads(s, lines[0].Text, lines[0])
	}
	if s.Threads == nil && tree.Live() && tree.Value("/proc/filesystems") != "" &&
		tree.List("/sys/module", "nfsd") == nil {
		s.Threads, s.ThreadsSource = new(0), facts.Source{Name: "/sys/module", Text: "the nfsd module is not loaded"}
	}
}

func setThreads(s *facts.Server, text string, seen facts.Source) {
	if n, err := strconv.Atoi(text); err == nil && n >= 0 {
		s.Threads, s.ThreadsSource = &n, seen
	}
}

func setCounter(counters facts.Counters, name, text string) {
	if n, err := strconv.ParseUint(text, 10, 64); err == nil {
		counters[name] = n
	}
}

func readListeners(tree *hosttree.Tree, s *facts.Server) {
	lines, err := tree.Lines(portlist)
	if err != nil {
		return
	}
	var texts []string
	for _, line := range lines {
		if listener, ok := nfstext.PortlistLine(line); ok {
			s.Listeners = append(s.Listeners, listener)
			texts = append(texts, line.Text)
		}
	}
	s.ListenerList = &facts.Source{Name: portlist, Text: strings.Join(texts, ", ")}
	if texts == nil {
		s.ListenerList.Text = "empty"
	}
}

// readExports prefers the table in effect. Stopping the server empties that, and then the
// configuration is what shows that this host is meant to be one.
func readExports(tree *hosttree.Tree, s *facts.Server) {
	configured := configuredLines(tree)
	for _, line := range configured {
		s.SpacedExports = append(s.SpacedExports, nfstext.SpacedExports(line)...)
	}
	lines, err := tree.Lines(etab)
	s.Exports = exportsIn(lines)
	if err == nil && (running(s) || s.Exports != nil) {
		s.ExportList = &facts.Source{Name: etab, Text: strconv.Itoa(len(s.Exports)) + " in effect"}
		return
	}
	s.Exports = exportsIn(configured)
}

// configuredLines returns the lines of /etc/exports and its drop-ins.
func configuredLines(tree *hosttree.Tree) []facts.Source {
	var all []facts.Source
	for _, name := range exportsFiles(tree) {
		lines, _ := tree.Lines(name)
		all = append(all, hosttree.JoinContinued(lines)...)
	}
	return all
}

func exportsFiles(tree *hosttree.Tree) []string { return withDropIns(tree, "/etc/exports", ".exports") }

func exportsIn(lines []facts.Source) []facts.Export {
	var exports []facts.Export
	for _, line := range lines {
		exports = append(exports, nfstext.ExportsLine(line)...)
	}
	return exports
}

func readSvcrdma(tree *hosttree.Tree, s *facts.Server) {
	s.Settings = facts.Counters{}
	for _, name := range []string{"max_requests", "max_req_size"} {
		setCounter(s.Settings, name, tree.Value(svcrdmaDir+name))
	}
	// The other rdma_stat files are never counted.
	for _, name := range []string{"rdma_stat_recv", "rdma_stat_read", "rdma_stat_write", "rdma_stat_sq_starve"} {
		setCounter(s.Counters, name, tree.Value(svcrdmaDir+name))
	}
}

func readClients(tree *hosttree.Tree, s *facts.Server) {
	const clients = "/proc/fs/nfsd/clients"
	_, err := tree.Stat(clients)
	s.ClientsComplete = err == nil && (!tree.Live() || os.Geteuid() == 0)
	for _, dir := range tree.List(clients, "*") {
		lines, _ := tree.Lines(dir + "/info")
		var c facts.ServerClient
		for _, line := range lines {
			switch name, value, _ := strings.Cut(line.Text, ": "); name {
			case "address":
				peer, _ := netip.ParseAddrPort(strings.Trim(value, `"`))
				c.Address, c.Source = peer.Addr().Unmap(), line
			case "status":
				c.Status = value
			case "minor version":
				c.Version = "4." + value
			case "callback state":
				c.Callback = value
			case "seconds from last renew":
				if seconds, err := strconv.Atoi(value); err == nil {
					c.SinceRenewal = &seconds
				}
			}
		}
		if c.Address.IsValid() {
			s.Clients = append(s.Clients, c)
		}
	}
}

// NoteChanges records in later what changed since earlier, and hands on what is observed only once.
func NoteChanges(earlier, later *facts.Server) {
	later.Inspection, later.Asked = earlier.Inspection, earlier.Asked
	later.CounterChanges = later.Counters.Since(earlier.Counters)
	later.ThreadsInRDMA = inBoth(earlier.ThreadsInRDMA, later.ThreadsInRDMA)
	later.ThreadsFrozen = inBoth(earlier.ThreadsFrozen, later.ThreadsFrozen)
}
