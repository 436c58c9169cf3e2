package traffic

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/server"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/wire"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/words"
)

// ServeOptions says how Serve listens. The zero value serves every address for ever.
type ServeOptions struct {
	// Listen is an address, a ":port" or both.
	Listen string
	// Want is checked against what a client's route selects. For a client with NoCM it is what gets used.
	Want facts.PortChoice
	// Idle, unless it is 0, is how long to wait for a client before returning.
	Idle time.Duration
	// Log, if set, gets a line for people at each event, one call at a time.
	Log func(line string) `json:"-"`
}

// Serve answers Run, for one client at a time, until ctx ends. It asks for no credentials: a client
// can use the link's bandwidth, and can reach no memory but a zeroed buffer that is made for it.
func Serve(ctx context.Context, options ServeOptions) error {
	if halt := withoutVerbs(); halt != nil {
		return fmt.Errorf("%w; %s", verbs.Load(), halt.Advice)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", withPort(options.Listen))
	if err != nil {
		return err
	}
	var logging sync.Mutex
	log := func(line string) {
		logging.Lock()
		defer logging.Unlock()
		if options.Log != nil {
			options.Log(words.Printable(line))
		}
	}
	log("listening on TCP " + listener.Addr().String())
	port := listener.Addr().(*net.TCPAddr).AddrPort().Port()
	s := server.Server{
		// On iWARP the connection manager shares TCP's ports.
		CM:     netip.AddrPortFrom(wire.HostOf(listener.Addr()), port+1),
		Wanted: options.Want, MaxSize: SizeLimit, Idle: options.Idle, Log: log,
	}
	return s.Serve(ctx, listener)
}
