package server

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/topology"
)

// visitor is a client's use of the server that is being judged: a target, a mount or a mount command.
type visitor struct {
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

func (v visitor) name() string {
	if v.host.Name == "" || v.host.Name == string(facts.RoleClient) {
		return "the client"
	}
	return v.host.Name
}

func (v visitor) works() bool { return v.target != nil && v.target.Works() }

func (v visitor) probe() *facts.Probe {
	if v.target == nil || v.target.Probe == nil {
		return &facts.Probe{}
	}
	return v.target.Probe
}

// visitors returns the clients in the evidence that use this host as their server.
func visitors(p *diagnosis.Pass) []visitor {
	hosts := p.Peers
	if p.Host.Run == nil && p.Host.Name == "" {
		hosts = append([]*facts.Host{p.Host}, hosts...) // A paste without prompts mixes both ends.
	}
	var all []visitor
	for _, host := range hosts {
		all = append(all, usesOf(host)...)
	}
	// Text often shows none of a server's addresses. Then it will do that only one server is spoken of.
	unaddressed := !slices.ContainsFunc(p.Host.Network.Interfaces, func(i facts.Interface) bool { return len(i.Addresses) > 0 })
	if unaddressed && !slices.ContainsFunc(p.Peers, func(h *facts.Host) bool { return h.Server != nil }) &&
		!slices.ContainsFunc(all, func(v visitor) bool { return v.server != all[0].server }) {
		return all
	}
	return slices.DeleteFunc(all, func(v visitor) bool {
		short, _, _ := strings.Cut(v.server, ".")
		return interfaceWith(p.Host, v.address) == nil && (short == "" || !strings.EqualFold(short, p.Host.Name))
	})
}

func usesOf(host *facts.Host) []visitor {
	var uses []visitor
	for i := range host.Targets {
		t := &host.Targets[i]
		v := visitor{host: host, target: t, address: t.Address, server: t.Server, port: t.Port, export: t.Export}
		if t.Mount != nil {
			v.from, v.source = t.Mount.ClientAddress, t.Mount.Source
		}
		if t.Path != nil {
			v.from = cmp.Or(t.Path.SourceAddress, v.from)
		}
		uses = append(uses, v)
	}
	if host.Run != nil {
		return uses
	}
	for _, m := range host.Mounts {
		if m.OverRDMA() {
			uses = append(uses, visitor{
				host: host, address: m.Address, from: m.ClientAddress, server: m.Server, export: m.Export, source: m.Source,
				port: cmp.Or(m.Port, nfstext.RDMAPort),
			})
		}
	}
	for _, r := range host.Client.Requests {
		if r.AsksForRDMA() && !slices.ContainsFunc(host.Mounts, func(m facts.Mount) bool { return m.MountPoint == r.MountPoint }) {
			port, _ := strconv.Atoi(r.Options["port"])
			v := visitor{host: host, server: r.Server, export: r.Export, source: r.Source, port: cmp.Or(port, nfstext.RDMAPort)}
			v.address, _ = netip.ParseAddr(cmp.Or(r.Options["addr"], r.Server))
			v.from, _ = netip.ParseAddr(r.Options["clientaddr"])
			uses = append(uses, v)
		}
	}
	return uses
}

// interfaceWith returns the interface that has an address. Every host has the loopback addresses.
func interfaceWith(host *facts.Host, address netip.Addr) *facts.Interface {
	if address = address.WithZone("").Unmap(); !address.IsValid() || address.IsLoopback() {
		return nil
	}
	return topology.HolderOf(host, address)
}

// leavesBy returns the client's interface towards the server, or nil.
func (v visitor) leavesBy() *facts.Interface {
	if v.target != nil && v.target.Path != nil && len(v.target.Path.Interfaces) > 0 {
		return v.host.Interface(v.target.Path.Interfaces[0])
	}
	return cmp.Or(interfaceWith(v.host, v.from), topology.FindInterface(v.host, func(own netip.Prefix) bool { return own.Contains(v.address) }))
}
