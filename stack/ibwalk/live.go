package ibwalk

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/pause"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/umad"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/internal/kernel"
)

// countingTime is how long the counters are watched.
const countingTime = 3 * time.Second

// Live walks from this host's adapter, to the plan's LID or else along the path to its address. It can block in
// the adapter's driver, so only a worker may call it.
func Live(ctx context.Context, plan facts.Walk, path *facts.Path, network facts.Network, publish func(facts.Walk)) {
	err := walkLive(ctx, plan, path, network, publish)
	if err == nil {
		return
	}
	plan.NotRun = err.Error()
	if unavailable, ok := errors.AsType[*umad.UnavailableError](err); ok {
		plan.Advice = unavailable.Advice
	}
	publish(plan)
}

func walkLive(
	ctx context.Context, plan facts.Walk, path *facts.Path, network facts.Network, publish func(facts.Walk),
) error {
	if diagnosis.HasOmniPathName(plan.Device) {
		return &umad.UnavailableError{
			Reason: "Omni-Path has queries of its own", Advice: "Use its tools:  opareport -o errors",
		}
	}
	// The simulator ibsim puts its stand-in for /sys in the working directory, and a worker's is the root.
	if strings.Contains(os.Getenv("LD_PRELOAD"), "libumad2sim") {
		if err := os.Chdir(fmt.Sprintf("/proc/%d/cwd", os.Getppid())); err != nil {
			return err
		}
	}
	port, err := umad.Open(plan.Device, plan.Port)
	if err != nil {
		return err
	}
	defer port.Close()
	var to Destination
	if plan.LID == 0 {
		if to, err = locate(ctx, plan.Address, path, network); err != nil {
			return err
		}
	}
	wait := func() {
		length := countingTime
		if deadline, has := ctx.Deadline(); has {
			length = min(length, time.Until(deadline)/2)
		}
		pause.For(ctx, length)
	}
	Fabric{Local: port.Local, Exchange: port.Exchange, Wait: wait}.Walk(ctx, plan, to, publish)
	return nil
}

// locate finds the server's port by its IPoIB address, and has the kernel ask for that if it does not know it.
func locate(ctx context.Context, server netip.Addr, path *facts.Path, network facts.Network) (Destination, error) {
	const patience, step = 3 * time.Second, 200 * time.Millisecond
	if path.Gateway.IsValid() {
		return Destination{}, &umad.UnavailableError{
			Reason: "it lies behind the IP router " + path.Gateway.String(), Advice: byLID,
		}
	}
	if to, found := destinationIn(network, server, path.Interfaces); found {
		return to, nil
	}
	const discardPort = 9
	if conn, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(netip.AddrPortFrom(server, discardPort))); err == nil {
		_, _ = conn.Write(nil) // the table of neighbours shows what came of it
		conn.Close()
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for ; ctx.Err() == nil; pause.For(ctx, step) {
		_, network.Neighbours, _ = kernel.Interfaces()
		if to, found := destinationIn(network, server, path.Interfaces); found {
			return to, nil
		}
	}
	return Destination{}, &umad.UnavailableError{
		Reason: "it does not answer ARP, so its port is not known", Advice: byLID,
	}
}

// destinationIn reads the GID from an IPoIB hardware address, where it follows a queue pair's number.
func destinationIn(network facts.Network, server netip.Addr, interfaces []string) (to Destination, found bool) {
	const gidAt, length = 4, 20
	host := facts.Host{Network: network}
	for _, name := range interfaces {
		if iface := host.Interface(name); iface != nil && iface.IPoIB != nil && to.PKey == 0 {
			to.PKey = iface.IPoIB.PKey
		}
	}
	for _, neighbour := range network.Neighbours {
		if neighbour.Address != server.WithZone("") || len(interfaces) == 0 || neighbour.Interface != interfaces[0] {
			continue
		}
		if address, _ := net.ParseMAC(neighbour.HardwareAddress); len(address) == length {
			to.GID = [16]byte(address[gidAt:])
			return to, true
		}
	}
	return to, false
}
