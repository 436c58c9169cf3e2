package server

import (
	"net/netip"
	"path"
	"slices"

	"github.com/prometheus/procfs"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/cmid"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

func readConnections(tree *hosttree.Tree, s *facts.Server) {
	readTCPConnections(tree, s)
	if !tree.Live() || s.ListenerList == nil {
		return
	}
	if !listens(s) {
		s.ConnectionsComplete = true
		return
	}
	ids, err := cmid.OfKernel()
	if err == nil {
		addRDMAConnections(s, ids)
	}
}

func addRDMAConnections(s *facts.Server, ids []cmid.ID) {
	s.ConnectionsComplete = true
	for _, id := range ids {
		switch {
		case !listensOn(s, "rdma", int(id.Local.Port())):
		case !id.Listening:
			s.Connections = append(s.Connections, facts.ServerConnection{Client: id.Peer.Addr(), Protocol: "rdma"})
		case !slices.Contains(s.ListenAddresses, id.Local.Addr()):
			s.ListenAddresses = append(s.ListenAddresses, id.Local.Addr())
		}
	}
}

func listensOn(s *facts.Server, protocol string, port int) bool {
	return slices.ContainsFunc(s.Listeners, func(l facts.Listener) bool {
		return l.Protocol == protocol && l.Port == port
	})
}

func readTCPConnections(tree *hosttree.Tree, s *facts.Server) {
	const established = 1
	for _, table := range []struct {
		name string
		read func(procfs.FS) (procfs.NetTCP, error)
	}{{"tcp", procfs.FS.NetTCP}, {"tcp6", procfs.FS.NetTCP6}} { //nolint:staticcheck // Netlink cannot read a copied tree.
		// procfs knows nothing of the tree's root, so it is given a path with no links in it.
		file, err := tree.Regular("/proc/net/" + table.name)
		dir := path.Dir(path.Dir(file))
		if err != nil || file != path.Join(dir, "net", table.name) {
			continue
		}
		proc, err := procfs.NewFS(dir)
		if err != nil {
			continue
		}
		sockets, _ := table.read(proc)
		for _, socket := range sockets {
			peer, ok := netip.AddrFromSlice(socket.RemAddr)
			if ok && socket.St == established && listensOn(s, "tcp", int(socket.LocalPort)) {
				s.Connections = append(s.Connections, facts.ServerConnection{Client: peer.Unmap(), Protocol: "tcp"})
			}
		}
	}
}
