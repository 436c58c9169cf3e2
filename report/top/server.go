package top

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func serverOf(host *facts.Host) *Server {
	if host.Server == nil {
		return nil
	}
	load := &facts.ServerLoad{}
	if host.Load.Server != nil {
		load = host.Load.Server
	}
	s := &Server{
		CallsPerSecond: perSecond(load.Calls, load.Span),
		Clients:        clientsOf(host.Server, load), Exports: exportsOf(host.Server, load),
	}
	if host.Server.Threads != nil {
		s.Threads = *host.Server.Threads
	}
	if len(load.Looks) > 0 {
		last := load.Looks[len(load.Looks)-1]
		s.Running, s.Blocked = last.Running, last.Blocked
	}
	return s
}

func clientsOf(server *facts.Server, load *facts.ServerLoad) []Client {
	clients, indexOf := []Client{}, map[netip.Addr]int{}
	at := func(address netip.Addr) *Client {
		if _, listed := indexOf[address]; !listed {
			indexOf[address] = len(clients)
			clients = append(clients, Client{Address: address})
		}
		return &clients[indexOf[address]]
	}
	for _, known := range server.Clients {
		c := at(known.Address)
		c.Version, c.Status = known.Version, known.Status
	}
	for _, connection := range server.Connections {
		if connection.Protocol == "rdma" {
			at(connection.Client).RDMA++
		} else {
			at(connection.Client).TCP++
		}
	}
	for _, busy := range load.Clients {
		at(busy.Address).PacketsPerSecond = perSecond(busy.Packets, load.Span)
	}
	slices.SortFunc(clients, func(a, b Client) int {
		return cmp.Or(cmp.Compare(b.PacketsPerSecond, a.PacketsPerSecond), a.Address.Compare(b.Address))
	})
	return clients
}

// exportsOf lists those in use first, which the kernel may know by a wider name for their clients.
func exportsOf(server *facts.Server, load *facts.ServerLoad) []Export {
	exports, inUse := []Export{}, map[string]bool{}
	for _, e := range load.Exports {
		exports = append(exports, Export{e.Path, e.Clients, perSecond(e.Bytes, load.Span)})
		inUse[e.Path] = true
	}
	for _, e := range server.Exports {
		if !inUse[e.Path] {
			exports = append(exports, Export{Path: e.Path, Clients: e.Clients})
		}
	}
	return exports
}
