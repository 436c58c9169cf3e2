package traffic

import (
	"context"
	"net"
	"net/netip"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/client"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/server"
)

// LoopbackOptions says which port Loopback tests.
type LoopbackOptions struct {
	// Address is this host's own on the RDMA network; 127.0.0.1 is on none. Without it the
	// connection manager is left out.
	Address netip.Addr
	// Port is needed when there is no Address and several ports are active.
	Port facts.PortChoice
}

// Loopback connects this host to itself and moves a few small messages. That tests the libraries,
// the driver and the adapter, and nothing of the wire. It returns by ctx's deadline with what it has.
func Loopback(ctx context.Context, options LoopbackOptions) facts.Traffic {
	// Several packets long, and both ends together fit a memlock limit of 64 KiB.
	const maxSize = 8 << 10
	if halt := withoutVerbs(); halt != nil {
		return facts.Traffic{Halt: halt}
	}
	var answering sync.WaitGroup
	defer answering.Wait()

	near, far := net.Pipe()
	self := server.Server{CM: netip.AddrPortFrom(options.Address, 0), Wanted: options.Port, MaxSize: maxSize}
	// The server's share ends when the client hangs up, so the deadline is the client's alone.
	answering.Go(func() { self.Answer(context.WithoutCancel(ctx), far, options.Address) })
	return client.Run(ctx, near, client.Plan{
		Local: options.Address, Remote: options.Address, Wanted: options.Port, NoCM: !options.Address.IsValid(),
		Connects: 1, MaxSize: maxSize,
	})
}
