// Package rpcrdma carries RPC calls over RDMA, by version 1 of RFC 8166, one at a time.
package rpcrdma

import (
	"context"
	"errors"
	"fmt"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

// The inline buffer holds the Send, and then the Receive.
const (
	sendOffset    = 0
	receiveOffset = ownInline
)

// Conn is an rpc.Transport.
type Conn struct {
	// InlineToServer and InlineToClient are the largest Sends, with their header.
	InlineToServer, InlineToClient int

	verbs  *verbs.Conn
	inline *verbs.Buffer
	// The server reads a long call from outgoing, and writes file data or a long reply to incoming.
	outgoing, incoming *verbs.Buffer
}

func newConn(conn *verbs.Conn) (_ *Conn, err error) {
	c := &Conn{verbs: conn}
	c.InlineToServer, c.InlineToClient = inlineSizes(conn.PeerPrivateData())
	if c.inline, err = conn.Register(2*ownInline, verbs.LocalWrite); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return c, nil
}

// Endpoint is what the connection manager selected.
func (c *Conn) Endpoint() facts.Endpoint { return c.verbs.Endpoint() }

// Close disconnects and frees the buffers.
func (c *Conn) Close() error { return c.verbs.Close() }

// RoundTrip sends a call and waits for its reply. Like the kernel's client it uses chunks only for
// what may not fit a Send, so that a size takes the same way through the server as it does for a mount.
func (c *Conn) RoundTrip(ctx context.Context, message []byte, call rpc.Call) (rpc.Answer, error) {
	h, err := c.offerReplyChunks(call)
	if err != nil {
		return rpc.Answer{}, err
	}
	h.xid = xdr.NewDecoder(message).Uint32()
	send := append(h.encode(), message...)
	if call.Chunked || len(send) > c.InlineToServer {
		if err := c.grow(&c.outgoing, len(message), verbs.RemoteRead); err != nil {
			return rpc.Answer{}, err
		}
		h.call = segmentOf(c.outgoing, 0, copy(c.outgoing.Bytes(), message))
		send = h.encode()
	}

	reply, err := c.exchange(ctx, send)
	if err != nil {
		return rpc.Answer{}, err
	}
	got, err := h.decodeReply(reply)
	if err != nil {
		return rpc.Answer{}, err
	}
	answer := rpc.Answer{Message: got.inline, Direct: h.data.length > 0, Placed: got.inWriteChunk}
	if got.inReplyChunk > 0 {
		answer.Message = c.incoming.Bytes()[h.data.length:][:got.inReplyChunk]
	}
	if answer.Direct {
		copy(call.Data, c.incoming.Bytes()[:got.inWriteChunk])
	}
	return answer, nil
}

func (c *Conn) offerReplyChunks(call rpc.Call) (h header, err error) {
	data, reply := xdr.Padded(len(call.Data)), 0
	if HeaderSize+call.MaxReply+data <= c.InlineToClient {
		return h, nil
	}
	if data == 0 || HeaderSize+writeChunkSize+call.MaxReply > c.InlineToClient {
		reply = call.MaxReply
	}
	if err := c.grow(&c.incoming, data+reply, verbs.LocalWrite|verbs.RemoteWrite); err != nil {
		return h, err
	}
	// Bytes that the server fails to write must not show as those of an earlier, good read.
	clear(c.incoming.Bytes()[:data+reply])
	return header{data: segmentOf(c.incoming, 0, data), reply: segmentOf(c.incoming, data, reply)}, nil
}

func (c *Conn) exchange(ctx context.Context, send []byte) (reply []byte, err error) {
	memory := c.inline.Bytes()
	// The server does not repeat a Send that finds no Receive.
	if err := c.verbs.PostRecv(0, c.inline, receiveOffset, ownInline); err != nil {
		return nil, err
	}
	if err := c.verbs.PostSend(0, c.inline, sendOffset, copy(memory[sendOffset:receiveOffset], send)); err != nil {
		return nil, err
	}
	for range 2 {
		done, err := c.verbs.Wait(ctx)
		if err != nil {
			return nil, err
		}
		if done.Recv {
			reply = memory[receiveOffset:][:done.Length]
		}
	}
	return reply, nil
}

// grow replaces a buffer that is too small. It frees the old one first, since lockable memory may be scarce.
func (c *Conn) grow(buffer **verbs.Buffer, size int, access verbs.Access) (err error) {
	if *buffer != nil {
		if len((*buffer).Bytes()) >= size {
			return nil
		}
		err, *buffer = (*buffer).Close(), nil
		if err != nil {
			return err
		}
	}
	*buffer, err = c.verbs.Register(size, access)
	if failure, ok := errors.AsType[*verbs.Error](err); ok && failure.Errno == int(syscall.ENOMEM) {
		return fmt.Errorf("%w (%d bytes)", rpc.ErrTooLarge, size)
	}
	return err
}

func segmentOf(buffer *verbs.Buffer, offset, length int) segment {
	return segment{key: buffer.RKey(), length: length, address: buffer.Addr() + uint64(offset)}
}
