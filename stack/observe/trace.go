package observe

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/hostfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/internal/kernel"
)

// Trace follows the route to a server through VLAN and bond to an RDMA port and its GID. source is an
// existing mount's own address, or invalid: it shows which interface was meant when the route has gone.
//
// For any root but "/" it works from the host's facts alone, wherever they came from. It returns nil
// when the interfaces or the routes are not known.
func Trace(ctx context.Context, root string, host *facts.Host, server, source netip.Addr) *facts.Path {
	if !server.IsValid() || len(host.Network.Interfaces) == 0 {
		return nil
	}
	server = server.Unmap()
	var route *facts.Path
	if dir := hostfs.Open(root); root != "" && dir.Live() {
		route, _ = hostfs.Within(ctx, dir, func(hostfs.Dir) *facts.Path { return askRoute(server) })
	}
	if route == nil {
		route = topology.LookUp(host, server)
	}
	if route != nil {
		topology.Follow(host, route, server, source.Unmap())
	}
	return route
}

func askRoute(server netip.Addr) *facts.Path {
	command := "ip route get " + server.String()
	route, err := kernel.RouteTo(server)
	for refusal, meaning := range map[error]string{
		syscall.ENETUNREACH: "network is unreachable", syscall.EHOSTUNREACH: "a route marks it as unreachable",
		syscall.EACCES: "a route or rule prohibits it", syscall.EINVAL: "a route or rule sends it to a blackhole",
	} {
		if errors.Is(err, refusal) {
			return &facts.Path{RouteError: meaning, Source: facts.Source{Name: command, Text: err.Error()}}
		}
	}
	if err != nil {
		return nil
	}
	text := "dev " + route.Interface
	if route.Gateway.IsValid() {
		text = fmt.Sprintf("via %v %s", route.Gateway, text)
	}
	if route.Source.IsValid() {
		text += " src " + route.Source.String()
	}
	return &facts.Path{
		Interfaces: []string{route.Interface}, SourceAddress: route.Source, Gateway: route.Gateway, Local: route.Local,
		Source: facts.Source{Name: command, Text: text},
	}
}
