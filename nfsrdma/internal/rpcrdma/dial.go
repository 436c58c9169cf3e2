package rpcrdma

import (
	"context"
	"errors"
	"net/netip"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/rpc"
)

const (
	// The connection manager repeats a lost request only after more than four seconds, and gives up after
	// more than a minute. So while a connect is unanswered we start another, and take the first to succeed.
	connectStagger = 1200 * time.Millisecond
	connectTimeout = 6 * time.Second

	// retryCount is the kernel client's. With an ACK timeout of 4.096 µs << 16, a packet that
	// never gets through is given up after two seconds, and a short stall of a busy host is not.
	retryCount = 6
	ackTimeout = 16
)

// Dialer connects to an NFS/RDMA listener.
type Dialer struct {
	Server netip.AddrPort
	// Observe, if set, learns the outcome of each connect. The connection is nil after an error.
	Observe func(conn *Conn, took time.Duration, err error)
}

// Dial is an rpc.Dialer. It takes six seconds at most.
func (d Dialer) Dial(ctx context.Context) (rpc.Transport, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	outcomes, decisive := staggered(ctx, connectStagger, d.connect)
	for i, o := range outcomes {
		// Later connects were cut short, which says nothing, unless all met the deadline.
		if d.Observe != nil && (i <= decisive || ctx.Err() != nil) {
			d.Observe(o.value, o.took, o.err)
		}
		if i != decisive && o.err == nil {
			_ = o.value.Close()
		}
	}
	if err := outcomes[decisive].err; err != nil {
		return nil, err
	}
	return outcomes[decisive].value, nil
}

func (d Dialer) connect(ctx context.Context) (*Conn, error) {
	conn, err := verbs.Dial(ctx, verbs.DialConfig{
		Remote:      d.Server,
		PrivateData: privateData(),
		// The server takes this for the number of RDMA Reads that it may issue, and rejects 0.
		ResponderResources: 1,
		RetryCount:         retryCount,
		AckTimeout:         ackTimeout,
		SendDepth:          2,
		RecvDepth:          2,
	})
	if failure, ok := errors.AsType[*verbs.Error](err); ok && errors.Is(context.Cause(ctx), errOvertaken) {
		failure.TimedOut, failure.Message = true, errOvertaken.Error()
	}
	if err != nil {
		return nil, err
	}
	return newConn(conn)
}

var errOvertaken = errors.New("no answer, while a later connect request got one")

type outcome[T any] struct {
	value T
	err   error
	took  time.Duration
}

// staggered starts try again at each interval until one of the tries ends, and then cancels the others.
// It returns all outcomes in the order of their start, and the index of the one that ended first.
func staggered[T any](ctx context.Context, interval time.Duration, try func(context.Context) (T, error)) (outcomes []*outcome[T], first int) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	ended := make(chan int)
	for first = -1; first < 0; {
		index, o := len(outcomes), &outcome[T]{}
		outcomes = append(outcomes, o)
		go func() {
			started := time.Now()
			o.value, o.err = try(ctx)
			o.took = time.Since(started)
			ended <- index
		}()
		next := time.After(interval)
		if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < interval*3/2 {
			next = nil // Another try would have too little time.
		}
		select {
		case first = <-ended:
		case <-next:
		}
	}
	cancel(errOvertaken)
	for range len(outcomes) - 1 {
		<-ended
	}
	return outcomes, first
}
