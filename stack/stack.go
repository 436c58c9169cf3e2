// Package stack observes and judges the layers under NFS: adapter, modules, verbs, port and this
// host's side of the network.
//
// The observers take a root. "/" is the running host. Any other is a copy of a host's /sys and /proc,
// such as an unpacked sos archive, whose links are never followed to the outside.
//
// A read that blocks is given up after two seconds and becomes a [facts.Gap]. Its thread stays in the
// kernel, where it can keep the process from exiting: observe a live host from a process that can be
// abandoned.
package stack

import (
	"context"
	"net/netip"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/internal/checks"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/internal/observe"
)

// Observe returns a host's name, system, modules, PCI and RDMA devices, verbs and network, and the gaps
// in them. It reads no port counters.
func Observe(ctx context.Context, root string) *facts.Host { return observe.Host(ctx, root) }

// Trace follows the route to a server through VLAN and bond to an RDMA port and its GID. source is an
// existing mount's own address, or invalid: it shows which interface was meant when the route has gone.
//
// For any root but "/" it works from the host's facts alone, wherever they came from. It returns nil
// when the interfaces or the routes are not known.
func Trace(ctx context.Context, root string, host *facts.Host, server, source netip.Addr) *facts.Path {
	return observe.Trace(ctx, root, host, server, source)
}

// ReadCounters fills in Port.Counters and Interface.FlowControl for the ports on the targets' paths and,
// on a server or a host without targets, for the active ones. Where an earlier call left counters,
// Port.CounterChanges becomes their rise since then. It also sets Port.CameBack.
func ReadCounters(ctx context.Context, root string, host *facts.Host) {
	observe.Counters(ctx, root, host)
}

// ReadPortStates reads the state, rate and LIDs of the known ports again, at the cost of a few files
// each. A port that has vanished is left with no state, and a device that blocked before is not asked.
func ReadPortStates(ctx context.Context, root string, host *facts.Host) {
	observe.PortStates(ctx, root, host)
}

// Checks returns the checks of the five layers.
func Checks() []diagnosis.Check { return checks.All() }
