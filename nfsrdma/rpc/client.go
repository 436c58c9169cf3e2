// Package rpc is an ONC RPC client (RFC 5531) that keeps one call in flight and puts a deadline on each.
// It holds the TCP and UDP transports; package rpcrdma holds the one for RDMA.
package rpc

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

// slowestRate is the number of bytes a second below which a large call counts as lost.
// It is far below any working link, so that heavy packet loss does not look like a size limit.
const slowestRate = 128 << 10

// SmallReply is room for any reply that holds no list and no file data.
const SmallReply = 900

// ErrTooLarge says that a call was not sent, because its buffers could not be had. The connection is intact.
var ErrTooLarge = errors.New("too little lockable memory for a message of this size")

// Call is one remote procedure call.
type Call struct {
	Program, Version, Procedure uint32
	Args                        []byte
	// MaxReply bounds the size of the reply, Data aside. Zero means SmallReply.
	MaxReply int
	// Data receives the file data of a READ; see Reply.ReadData.
	Data []byte
	// Chunked has an RDMA server fetch the call by RDMA Read even if it would fit a Send.
	Chunked bool
}

// Answer is a reply as a transport delivers it. It is valid until the next call.
type Answer struct {
	Message []byte
	// Direct says that the server was to write into Call.Data itself, and Placed how much it wrote.
	Direct bool
	Placed int
}

// Transport carries encoded calls over one connection.
type Transport interface {
	RoundTrip(ctx context.Context, message []byte, call Call) (Answer, error)
	Close() error
}

// Dialer opens a connection.
type Dialer func(ctx context.Context) (Transport, error)

// DialError says that a call was not sent, because no connection came about.
type DialError struct{ Err error }

func (e *DialError) Error() string { return e.Err.Error() }
func (e *DialError) Unwrap() error { return e.Err }

// Reply is the result of a call that the server ran. It is valid until the next call.
type Reply struct {
	*xdr.Decoder
	answer Answer
	data   []byte
}

// ReadData decodes the opaque that belongs in Call.Data, wherever it travelled, and returns its length.
func (r *Reply) ReadData() int {
	n := r.Count(len(r.data))
	if !r.answer.Direct {
		// NFS-Ganesha sends no padding after the data, and the kernel's client asks for none.
		return copy(r.data, r.Final(n))
	}
	// Old servers count the padding too, so more is no error.
	if r.answer.Placed < n {
		r.Fail("the reply announces %d bytes of data, but the Write chunk holds %d", n, r.answer.Placed)
		return 0
	}
	return n
}

// Client makes calls to one service. It connects when needed, and hangs up as soon as a call goes
// unanswered, so that the server stops repeating a reply that cannot arrive. It is not safe for concurrent use.
type Client struct {
	Dial Dialer
	User Credentials
	// Timeout bounds a small call. Large calls get longer, and connecting has the dialer's own limit.
	Timeout time.Duration

	transport Transport
	xid       uint32
}

// Connect opens the connection, unless it is open.
func (c *Client) Connect(ctx context.Context) error {
	if c.transport != nil {
		return nil
	}
	transport, err := c.Dial(ctx)
	if err != nil {
		return &DialError{err}
	}
	// A random start keeps our calls apart from others in the server's duplicate reply cache.
	c.transport, c.xid = transport, rand.Uint32()
	return nil
}

// Transport returns the open connection, or nil.
func (c *Client) Transport() Transport { return c.transport }

// Close hangs up. The next call connects again.
func (c *Client) Close() {
	if c.transport != nil {
		_ = c.transport.Close() // Nothing is buffered, so nothing can be lost.
		c.transport = nil
	}
}

// Do makes one call, and never repeats it.
func (c *Client) Do(ctx context.Context, call Call) (*Reply, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := c.Connect(ctx); err != nil {
		return nil, err
	}
	call.MaxReply = cmp.Or(call.MaxReply, SmallReply)
	bytes := len(call.Args) + call.MaxReply + len(call.Data)
	ctx, cancel := context.WithTimeout(ctx, c.Timeout+time.Duration(bytes)*time.Second/slowestRate)
	defer cancel()

	c.xid++
	answer, err := c.transport.RoundTrip(ctx, encodeCall(c.xid, call, c.User), call)
	if err != nil {
		if !errors.Is(err, ErrTooLarge) {
			c.Close()
		}
		return nil, err
	}
	reply := &Reply{Decoder: xdr.NewDecoder(answer.Message), answer: answer, data: call.Data}
	if err := decodeReplyHeader(reply.Decoder, c.xid); err != nil {
		if errors.Is(err, xdr.ErrMalformed) {
			c.Close()
		}
		return nil, err
	}
	return reply, nil
}
