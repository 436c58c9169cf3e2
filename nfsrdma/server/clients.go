package server

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
)

// client is one use of the server that is being judged: a target, a mount or a mount command.
type client struct {
	host *facts.Host
	// target is nil for what was read from text.
	target *facts.Target
	// address is the server's as the client knows it, and from is the client's own.
	address, from netip.Addr
	server        string
	// port is 0 unless the client uses RDMA.
	port   int
	export string
	source facts.Source
}

func (c client) name() string {
	if c.host.Name == "" || c.host.Name == string(facts.RoleClient) {
		return "the client"
	}
	return c.host.Name
}

func (c client) usesRDMA() bool { return c.port != 0 }

func (c client) probe() *facts.Probe {
	if c.target == nil || c.target.Probe == nil {
		return &facts.Probe{}
	}
	return c.target.Probe
}

// clientsOf returns the clients in the evidence that use this host as their server.
func clientsOf(p *diagnosis.Pass) []client {
	hosts := p.Peers
	if p.Host.Run == nil && p.Host.Name == "" {
		hosts = append([]*facts.Host{p.Host}, hosts...) // A paste without prompts mixes both ends.
	}
	var all []client
	for _, host := range hosts {
		all = append(all, usesOf(host)...)
	}
	// Text often shows none of a server's addresses. If it speaks of one server only, all clients are that one's.
	hasAddress := func(i facts.Interface) bool { return len(i.Addresses) > 0 }
	if !slices.ContainsFunc(p.Host.Network.Interfaces, hasAddress) &&
		!slices.ContainsFunc(p.Peers, func(h *facts.Host) bool { return h.Server != nil }) &&
		!slices.ContainsFunc(all, func(c client) bool { return c.server != all[0].server }) {
		return all
	}
	return slices.DeleteFunc(all, func(c client) bool {
		short, _, _ := strings.Cut(c.server, ".")
		return interfaceWith(p.Host, c.address) == nil && (short == "" || !strings.EqualFold(short, p.Host.Name))
	})
}

// unprovenClients leaves out those that read data from the server, which disproves any fault on their path.
// A check's RuledOutBy cannot do that here, since it goes by the tests of the host being judged.
func unprovenClients(p *diagnosis.Pass) []client {
	return slices.DeleteFunc(clientsOf(p), func(c client) bool { return c.target != nil && c.target.Works() })
}

func usesOf(host *facts.Host) []client {
	var uses []client
	for i := range host.Targets {
		t := &host.Targets[i]
		c := client{host: host, target: t, address: t.Address, server: t.Server, port: t.Port, export: t.Export}
		if t.Mount != nil {
			c.from, c.source = t.Mount.ClientAddress, t.Mount.Source
		}
		if t.Path != nil {
			c.from = cmp.Or(t.Path.SourceAddress, c.from)
		}
		uses = append(uses, c)
	}
	if host.Run != nil {
		return uses
	}
	for _, m := range host.Mounts {
		if m.OverRDMA() {
			uses = append(uses, client{
				host: host, address: m.Address, from: m.ClientAddress, server: m.Server, export: m.Export,
				source: m.Source, port: cmp.Or(m.Port, nfstext.RDMAPort),
			})
		}
	}
	for _, r := range host.Client.Requests {
		mounted := func(m facts.Mount) bool { return m.MountPoint == r.MountPoint }
		if r.AsksForRDMA() && !slices.ContainsFunc(host.Mounts, mounted) {
			port, _ := strconv.Atoi(r.Options["port"])
			c := client{host: host, server: r.Server, export: r.Export, source: r.Source}
			c.port = cmp.Or(port, nfstext.RDMAPort)
			c.address, _ = netip.ParseAddr(cmp.Or(r.Options["addr"], r.Server))
			c.from, _ = netip.ParseAddr(r.Options["clientaddr"])
			uses = append(uses, c)
		}
	}
	return uses
}

// interfaceWith returns the interface that has the address. It ignores loopback addresses, which every host has.
func interfaceWith(host *facts.Host, address netip.Addr) *facts.Interface {
	address = address.WithZone("").Unmap()
	if !address.IsValid() || address.IsLoopback() {
		return nil
	}
	return topology.HolderOf(host, address)
}

// leavesBy returns the client's interface towards the server, or nil.
func (c client) leavesBy() *facts.Interface {
	if c.target != nil && c.target.Path != nil && len(c.target.Path.Interfaces) > 0 {
		return c.host.Interface(c.target.Path.Interfaces[0])
	}
	onServersNetwork := func(own netip.Prefix) bool { return own.Contains(c.address) }
	return cmp.Or(interfaceWith(c.host, c.from), topology.FindInterface(c.host, onServersNetwork))
}
