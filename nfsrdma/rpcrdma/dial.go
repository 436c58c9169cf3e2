package rpcrdma

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
)

const (
	// connectTimeout lets the connection manager repeat a lost request once, which it does after 4.6 to 6.2 seconds.
	connectTimeout = 8 * time.Second
	// linger is how long a connect may go on after its caller has lost interest. A server that is
	// setting the connection up may not survive our hanging up on it.
	linger = time.Second
	// longestTurn allows for closing a connect that has timed out.
	longestTurn = connectTimeout + time.Second

	// retryCount is the kernel client's. With an ACK timeout of 4.096 µs << 16, a packet that
	// never gets through is given up after two seconds, and a short stall of a busy host is not.
	retryCount = 6
	ackTimeout = 16
)

// ErrNoTime says that no connect was begun, as it would have had to be given up.
var ErrNoTime = errors.New("too little time was left for a connect to this server")

// Dialer connects to an NFS/RDMA listener. It is not safe for concurrent use.
type Dialer struct {
	Server netip.AddrPort
	// Source is the address to connect from. Without it the route decides.
	Source netip.Addr
	// Aliases are the server's other addresses, to which no connect may be open either.
	Aliases []netip.Addr
	// Timeout, if set, shortens the wait for an answer to a connect.
	Timeout time.Duration
	// Observe, if set, learns the outcome of each connect. The connection is nil after an error.
	Observe func(conn *Conn, took time.Duration, err error)
	// GiveUp, once closed, ends a connect as if it had timed out. It is for a server that is known to be cut off.
	GiveUp <-chan struct{}

	quickest time.Duration
}

// Learn notes how long a successful connect to the server took. Dial begins none with much less time left.
func (d *Dialer) Learn(took time.Duration) { d.quickest = min(cmp.Or(d.quickest, took), took) }

// Dial is an rpc.Dialer. It waits until no other connect is open to the server, and then takes eight seconds at most.
func (d *Dialer) Dial(ctx context.Context) (rpc.Transport, error) {
	conn, err := d.dial(ctx, d.connect)
	if err != nil {
		return nil, err
	}
	return conn, nil
}

func (d *Dialer) dial(ctx context.Context, connect func(context.Context) (*Conn, error)) (*Conn, error) {
	release, err := awaitTurns(ctx, append([]netip.Addr{d.Server.Addr()}, d.Aliases...))
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrNoTime
	}
	if err != nil {
		return nil, err
	}
	defer release()
	if err := ctx.Err(); errors.Is(err, context.Canceled) {
		return nil, err
	}
	deadline, limited := ctx.Deadline()
	if limited && time.Until(deadline) <= d.quickest*3/2 {
		return nil, ErrNoTime
	}

	lingering, cancel := withLinger(ctx)
	defer cancel()
	lingering, stop := rpc.Until(lingering, d.GiveUp)
	defer stop()
	if d.Timeout > 0 {
		lingering, cancel = context.WithTimeout(lingering, d.Timeout)
		defer cancel()
	}
	started := time.Now()
	conn, err := connect(lingering)
	took := time.Since(started)
	if err == nil {
		d.Learn(took)
	}
	if d.Observe != nil {
		d.Observe(conn, took, err)
	}
	return conn, err
}

// withLinger returns the context of one connect. It ends after connectTimeout, or a moment after ctx and as ctx did.
func withLinger(ctx context.Context) (context.Context, context.CancelFunc) {
	timeout := connectTimeout
	if deadline, limited := ctx.Deadline(); limited {
		timeout = min(timeout, time.Until(deadline)+linger)
	}
	lingering, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	stop := context.AfterFunc(ctx, func() {
		if errors.Is(ctx.Err(), context.Canceled) {
			time.AfterFunc(linger, cancel)
		}
	})
	return lingering, func() {
		stop()
		cancel()
	}
}

func (d *Dialer) connect(ctx context.Context) (*Conn, error) {
	conn, err := verbs.Dial(ctx, verbs.DialConfig{
		Remote:      d.Server,
		Source:      d.Source,
		PrivateData: privateData(),
		// The server takes this for the number of RDMA Reads that it may issue, and rejects 0.
		ResponderResources: 1,
		RetryCount:         retryCount,
		AckTimeout:         ackTimeout,
		SendDepth:          2,
		RecvDepth:          2,
	})
	if err != nil {
		return nil, err
	}
	return newConn(conn)
}
