package load

import (
	"cmp"
	"context"
	"maps"
	"net/netip"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/pause"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/cmid"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

const (
	threadLooks = 10
	// mostListed bounds each list of the busiest.
	mostListed = 8
	// mostConnections bounds the questions to the adapters' firmware.
	mostConnections = 256
)

// watchServer returns nil if nfsd is idle.
func watchServer(ctx context.Context, tree *hosttree.Tree, s *facts.Server, window Window) *facts.ServerLoad {
	threads := nfsdThreads(tree)
	if !pause.For(ctx, window.Least) {
		return nil
	}
	if threadStates(tree, threads) == (facts.ThreadStates{}) && callsServed(tree) == s.Counters["rpc_calls"] {
		return nil
	}

	connections := rdmaConnections(s)
	sequences := packetSequences(connections)
	calls, disks, exports, started := callsServed(tree), readDisks(tree, s), exportBytes(tree), time.Now()
	load := &facts.ServerLoad{Threads: *s.Threads}
	for len(threads) > 0 && len(load.Looks) < threadLooks && pause.For(ctx, window.Most/threadLooks) {
		load.Looks = append(load.Looks, threadStates(tree, threads))
	}
	pause.For(ctx, window.Most-time.Since(started)) // A container does not see the threads.
	load.Span, load.Calls = time.Since(started), max(callsServed(tree), calls)-calls
	load.Disks = diskChanges(disks, readDisks(tree, s))
	load.Exports = exportChanges(exports, exportBytes(tree))
	load.Clients = clientChanges(sequences, packetSequences(connections))
	return load
}

func callsServed(tree *hosttree.Tree) uint64 {
	_, rest, _ := strings.Cut(tree.Value("/proc/net/rpc/nfsd"), "\nrpc ")
	count, _, _ := strings.Cut(rest, " ")
	calls, _ := strconv.ParseUint(count, 10, 64)
	return calls
}

// nfsdThreads returns the folders of nfsd's threads in /proc. They are children of kthreadd, as all the kernel's are.
func nfsdThreads(tree *hosttree.Tree) []string {
	var threads []string
	for pid := range strings.FieldsSeq(tree.Value("/proc/2/task/2/children")) {
		if dir := path.Join("/proc", pid); tree.Value(dir+"/comm") == "nfsd" {
			threads = append(threads, dir)
		}
	}
	return threads
}

// threadStates counts those of the threads that are at work. An idle one is in state S or I.
func threadStates(tree *hosttree.Tree, threads []string) facts.ThreadStates {
	var states facts.ThreadStates
	for _, dir := range threads {
		switch stat := tree.Value(dir + "/stat"); {
		case strings.Contains(stat, " (nfsd) R "):
			states.Running++
		case strings.Contains(stat, " (nfsd) D "):
			states.Blocked++
		}
	}
	return states
}

// exportBytes returns what has gone through each export that is in nfsd's cache. Linux counts it from 5.12 on.
func exportBytes(tree *hosttree.Tree) []facts.ExportLoad {
	var exports []facts.ExportLoad
	for line := range strings.Lines(tree.Value("/proc/fs/nfsd/export_stats")) {
		switch fields := strings.Fields(line); {
		case len(fields) == 3 && strings.HasPrefix(line, "/"):
			exports = append(exports,
				facts.ExportLoad{Path: nfstext.Unescape(fields[0]), Clients: nfstext.Unescape(fields[1])})
		case len(fields) == 2 && exports != nil && (fields[0] == "io_read:" || fields[0] == "io_write:"):
			bytes, _ := strconv.ParseUint(fields[1], 10, 64)
			exports[len(exports)-1].Bytes += bytes
		}
	}
	return exports
}

func exportChanges(before, now []facts.ExportLoad) []facts.ExportLoad {
	earlier := map[[2]string]uint64{}
	for _, e := range before {
		earlier[[2]string{e.Path, e.Clients}] = e.Bytes
	}
	for i, e := range now {
		now[i].Bytes -= min(earlier[[2]string{e.Path, e.Clients}], e.Bytes)
	}
	return busiest(now, func(e facts.ExportLoad) uint64 { return e.Bytes })
}

// busiest keeps the few items with the greatest load, and none without any.
func busiest[T any](items []T, load func(T) uint64) []T {
	items = slices.DeleteFunc(items, func(item T) bool { return load(item) == 0 })
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(load(b), load(a)) })
	return items[:min(len(items), mostListed)]
}

func rdmaConnections(s *facts.Server) []cmid.ID {
	ids, _ := cmid.OfKernel() // Without them no client is named.
	ids = slices.DeleteFunc(ids, func(id cmid.ID) bool {
		accepted := func(l facts.Listener) bool { return l.Protocol == "rdma" && l.Port == int(id.Local.Port()) }
		return id.Listening || !slices.ContainsFunc(s.Listeners, accepted)
	})
	if len(ids) > mostConnections {
		return nil
	}
	return ids
}

func packetSequences(connections []cmid.ID) map[cmid.ID]cmid.Sequences {
	all := map[cmid.ID]cmid.Sequences{}
	for _, id := range connections {
		if sequences, err := id.Sequences(); err == nil {
			all[id] = sequences
		}
	}
	return all
}

func clientChanges(before, now map[cmid.ID]cmid.Sequences) []facts.ClientLoad {
	packets := map[netip.Addr]uint64{}
	for id, later := range now {
		if earlier, seen := before[id]; seen {
			packets[id.Peer.Addr()] += later.PacketsSince(earlier)
		}
	}
	var clients []facts.ClientLoad
	for _, address := range slices.SortedFunc(maps.Keys(packets), netip.Addr.Compare) {
		clients = append(clients, facts.ClientLoad{Address: address, Packets: packets[address]})
	}
	return busiest(clients, func(c facts.ClientLoad) uint64 { return c.Packets })
}
