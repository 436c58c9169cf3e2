package mounts

import (
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/cmid"
)

// Remotes returns the server's addresses to which an RDMA mount has connections, its own first if that is one.
// Where the kernel does not show them they come from the options, and sure says whether all are in use.
func Remotes(m *facts.Mount) (addresses []netip.Addr, sure bool) {
	used := slices.DeleteFunc(slices.Clone(m.Transports), neverUsed)
	for _, t := range used {
		if t.State != nil && t.State.Peer.IsValid() && !slices.Contains(addresses, t.State.Peer) {
			addresses = append(addresses, t.State.Peer)
		}
	}
	sure = addresses != nil
	if !sure {
		addresses = nfstext.AddressList(m.Options["remoteports"])
		sure = len(addresses) <= len(used)
	}
	if at := slices.Index(addresses, m.Address.WithZone("")); at >= 0 || addresses == nil {
		others := slices.DeleteFunc(addresses, func(a netip.Addr) bool { return a == m.Address.WithZone("") })
		return append([]netip.Addr{m.Address}, others...), sure
	}
	return addresses, sure
}

// neverUsed is true of the spare connections that vastnfs keeps.
func neverUsed(t facts.Transport) bool {
	connects, counted := t.Counters["connect_count"]
	return counted && connects == 0 && t.Counters["sends"] == 0 && !t.State.Has("CONNECTING")
}

// Rails returns the pairs of addresses that an RDMA mount uses, with no paths. kernelIDs lists the kernel's
// connections.
func Rails(host *facts.Host, m *facts.Mount, kernelIDs func() []cmid.ID) []facts.Rail {
	remotes, sure := Remotes(m)
	locals := nfstext.AddressList(m.Options["localports"])
	var connected []facts.Rail
	if locals != nil {
		for _, id := range kernelIDs() {
			if int(id.Peer.Port()) == nfstext.RDMAPortOf(m) {
				connected = append(connected, facts.Rail{Local: id.Local.Addr(), Address: id.Peer.Addr()})
			}
		}
	}
	rails := topology.PairAddresses(host, locals, remotes, connected)
	for i := range rails {
		rails[i].Assumed = !sure && rails[i].Address != remotes[0]
	}
	return rails
}
