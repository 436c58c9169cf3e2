package live

import (
	"context"
	"net/netip"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/cmid"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/ipwalk"
)

// LLDPInterval is how long a run needs to be sure of hearing a switch.
const LLDPInterval = ipwalk.FullListening

// walkEthernet finds out what the mount's packets look like, and follows them.
func walkEthernet(ctx context.Context, request walkRequest, publish func(facts.Walk)) {
	target := request.Target
	r := ipwalk.Request{
		Walk: request.Walk, Path: target.Path, Network: request.Network, ServerPort: uint16(target.Port),
		TrafficClass: request.TrafficClass, Listening: ipwalk.BriefListening,
	}
	if request.WaitForLLDP {
		r.Listening = ipwalk.FullListening
	}
	if request.Walk.Fabric == topology.RoCE {
		server := netip.AddrPortFrom(target.Address, r.ServerPort)
		r.LocalPort = mountsPort(target.Path.SourceAddress, server)
		if r.TrafficClass == nil {
			r.TrafficClass = trafficClassTo(ctx, target.Path.SourceAddress, server)
		}
	}
	ipwalk.Follow(ctx, r, publish)
}

// mountsPort returns the local port of the kernel's first connection to the server, or 0.
func mountsPort(source netip.Addr, server netip.AddrPort) uint16 {
	ids, _ := cmid.OfKernel() // The probes then go from any port, and the report says so.
	for _, id := range ids {
		if id.Peer.Addr() == server.Addr().WithZone("") && id.Peer.Port() == server.Port() &&
			id.Local.Addr() == source.WithZone("") {
			return id.Local.Port()
		}
	}
	return 0
}

// trafficClassTo asks the connection manager, since the port's default can be set and not be shown.
func trafficClassTo(ctx context.Context, source netip.Addr, server netip.AddrPort) *int {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	class, _ := await(ctx, func() *int {
		endpoint, _ := verbs.Route(ctx, verbs.DialConfig{Source: source, Remote: server}) // It then has no class.
		return endpoint.TrafficClass
	})
	return class
}
