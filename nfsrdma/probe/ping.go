package probe

import (
	"context"
	"iter"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/builtinclient"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpcrdma"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

// Ping makes a NULL call of about size bytes at each interval, until ctx ends or the caller stops.
// It connects again after a loss, and the time of a connect is no part of a round trip.
func Ping(ctx context.Context, target *facts.Target, size int, interval time.Duration) iter.Seq[facts.Attempt] {
	size = max(size&^(xdr.Unit-1), rpcrdma.HeaderSize+rpc.NullCallSize)
	return func(yield func(facts.Attempt) bool) {
		client := builtinclient.OverRDMA(target)
		client.RPC.Timeout = firstTimeout
		defer client.RPC.Close()
		for {
			next := time.After(interval)
			call := attempt(size, func() error { return client.RPC.Connect(ctx) })
			if conn, connected := client.RPC.Transport().(*rpcrdma.Conn); connected {
				call = attempt(size, func() error {
					return client.Null(ctx, rpcSize(size, conn.InlineToServer), false)
				})
			}
			if ended(ctx) || !yield(call) {
				return
			}
			select {
			case <-ctx.Done():
				return
			case <-next:
			}
		}
	}
}
