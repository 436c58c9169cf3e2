package load

import (
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/cmid"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// ServerFollower measures an NFS server from one sample of a watch to the next. It never sleeps.
type ServerFollower struct {
	// Clients has each client's packets counted, which takes a question to the adapter for each connection.
	Clients bool

	at        time.Time
	calls     uint64
	exports   []facts.ExportLoad
	sequences map[cmid.ID]cmid.Sequences
}

// Next returns what the server did since the last call. The first has only the threads' states.
func (f *ServerFollower) Next(tree *hosttree.Tree, s *facts.Server) *facts.ServerLoad {
	before := *f
	f.at, f.calls, f.exports = time.Now(), callsServed(tree), exportBytes(tree)
	if f.Clients && tree.Live() {
		f.sequences = packetSequences(rdmaConnections(s))
	}
	load := &facts.ServerLoad{}
	if threads := nfsdThreads(tree); threads != nil {
		load.Threads, load.Looks = len(threads), []facts.ThreadStates{threadStates(tree, threads)}
	}
	if !before.at.IsZero() {
		load.Span, load.Calls = f.at.Sub(before.at), max(f.calls, before.calls)-before.calls
		load.Exports = exportChanges(before.exports, slices.Clone(f.exports))
		load.Clients = clientChanges(before.sequences, f.sequences)
	}
	return load
}
