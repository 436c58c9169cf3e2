// Package ipwalk follows the way to a server over Ethernet: the switch that LLDP names, and the routers that answer
// probes. It judges nothing.
package ipwalk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/lldp"
)

// The times for which LLDP is listened for. The brief one is hardly longer than the probes take.
const (
	BriefListening = 2500 * time.Millisecond
	FullListening  = 32 * time.Second
)

// Request says which connection to follow.
type Request struct {
	// Walk has the fabric and the server.
	Walk    facts.Walk
	Path    *facts.Path
	Network facts.Network
	// TrafficClass is nil if it is not known.
	TrafficClass *int
	// LocalPort and ServerPort are the connection manager's. The first is 0 if the mount has no connection.
	LocalPort, ServerPort uint16
	Listening             time.Duration
}

// Follow publishes the walk after each of its stages. One that ctx cuts short is left out, since its unanswered
// probes would look lost.
func Follow(ctx context.Context, r Request, publish func(facts.Walk)) {
	walk := r.Walk
	route := r.Path.Interfaces[0]
	host := facts.Host{Network: r.Network}
	f := flow{source: r.Path.SourceAddress.WithZone("")}
	if r.TrafficClass != nil {
		f.trafficClass = *r.TrafficClass
	}
	if walk.Fabric == topology.RoCE && r.LocalPort != 0 {
		f.sourcePort = roceSourcePort(r.LocalPort, r.ServerPort)
	}
	if !f.source.IsValid() {
		walk.NotRun = route + " has no address to send from"
		publish(walk)
		return
	}
	w, err := openSockets(&f, route)
	if err != nil {
		walk.NotRun = "no probe can be sent: " + err.Error()
		publish(walk)
		return
	}
	defer w.close()

	walk.Probing = &facts.Probing{
		FullSize: fullSize(r.Path, host.Interface(route)), TrafficClass: r.TrafficClass, SourcePort: f.sourcePort,
		NoEchoes: !w.has(echo),
	}
	cabled := r.Path.Interfaces[len(r.Path.Interfaces)-1]
	awaitNeighbour := findNeighbour(ctx, cabled, r.Listening)
	name, _ := os.Hostname() // A drawing can do without it.
	walk.Out.Hops = []facts.Hop{{Kind: facts.HopHost, Name: name, Address: f.source, Out: &facts.HopPort{Name: cabled}}}
	t := &tracer{
		wire: w, walk: &walk, server: walk.Address.WithZone(""), gateway: r.Path.Gateway.WithZone(""),
		answersTCP: func(ctx context.Context) bool { return answersTCP(ctx, r.Path.SourceAddress, walk.Address) },
	}
	if !t.run(ctx, publish) {
		return
	}
	walk.Finished = true
	publish(walk)
	if n, err := awaitNeighbour(); err != nil {
		walk.Probing.Unheard = err.Error()
	} else {
		addNeighbour(&walk.Out, n, r.Network.Neighbours)
	}
	publish(walk)
}

// fullSize is that of a connection's largest IP packet. RoCE's may be far below the interface's MTU, and a link
// that takes them is sound.
func fullSize(path *facts.Path, route *facts.Interface) int {
	const udp, baseTransport, rdmaExtended, checksum, usualMTU = 8, 12, 16, 4, 1500
	switch {
	case path.Fabric == topology.RoCE && path.MTU > 0:
		return ipHeader(path.SourceAddress) + udp + baseTransport + rdmaExtended + path.MTU + checksum
	case route != nil && route.MTU > 0:
		return min(route.MTU, 1<<16-1)
	}
	return usualMTU
}

// answersTCP tells a server that ignores probes from one that is not reached. A refusal is an answer too.
func answersTCP(ctx context.Context, source, server netip.Addr) bool {
	const nfsPort = 2049
	dialer := net.Dialer{Timeout: 1500 * time.Millisecond}
	conn, err := dialer.DialTCP(ctx, "tcp", netip.AddrPortFrom(source, 0), netip.AddrPortFrom(server, nfsPort))
	if err != nil {
		return errors.Is(err, syscall.ECONNREFUSED)
	}
	_ = conn.Close()
	return true
}

// findNeighbour listens beside the probes, and ends in time for its result to be published.
func findNeighbour(ctx context.Context, iface string, patience time.Duration) (await func() (lldp.Neighbour, error)) {
	if deadline, has := ctx.Deadline(); has {
		patience = min(patience, time.Until(deadline)*9/10)
	}
	var neighbour lldp.Neighbour
	done := make(chan error, 1)
	go func() {
		defer crash.Guard()
		var err error
		neighbour, err = lldp.Find(ctx, iface, patience)
		done <- err
	}()
	return func() (lldp.Neighbour, error) {
		err := <-done
		return neighbour, err
	}
}

// addNeighbour makes it the first hop, unless it has the hardware address of the one that is first already.
func addNeighbour(way *facts.Way, n lldp.Neighbour, table []facts.Neighbour) {
	isNextHop := func(entry facts.Neighbour) bool {
		return len(way.Hops) > 1 && entry.Address.WithZone("") == way.Hops[1].Address && entry.HardwareAddress != "" &&
			(entry.HardwareAddress == n.Sender || entry.HardwareAddress == n.Chassis)
	}
	if !slices.ContainsFunc(table, isNextHop) {
		way.Hops = slices.Insert(way.Hops, 1, facts.Hop{Kind: facts.HopSwitch})
	}
	hop := &way.Hops[1]
	hop.Name, hop.GUID = n.Name, n.Chassis
	hop.In = &facts.HopPort{Name: n.Port, Announced: &n.Announcement}
	hop.Source = facts.Source{Name: n.Origin, Text: fmt.Sprintf("%s, port %s", cmp.Or(n.Name, n.Chassis), n.Port)}
}
