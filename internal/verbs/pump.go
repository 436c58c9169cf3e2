//go:build linux && cgo

package verbs

// #include "shim.h"
import "C"

import (
	"context"
	"time"
	"unsafe"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Pump runs flows. It takes over a connection's queues: do not mix it with PostSend, PostRecv or Wait.
type Pump struct {
	conn   *Conn
	buffer *Buffer
	window int
}

// NewPump registers a buffer for messages of up to maxSize bytes and fills the receive queue.
// Both ends use the same window, of at least 2 messages, and queues [PumpSlack] deeper than that.
func (c *Conn) NewPump(maxSize, window int) (*Pump, error) {
	buffer, err := c.Register(2*maxSize, RemoteWrite|RemoteRead)
	if err != nil {
		return nil, err
	}
	p := &Pump{conn: c, buffer: buffer, window: max(window, 2)}
	state := p.newState()
	state.unposted_recvs = C.uint32_t(p.window + PumpSlack)
	if err := c.check(facts.StagePost, "post the receives", C.nd_post_receives(c.link, &state)); err != nil {
		return nil, err
	}
	return p, nil
}

// Out is the memory that messages are taken from.
func (p *Pump) Out() []byte { return p.buffer.memory[:len(p.buffer.memory)/2] }

// In is the memory that every message arrives in.
func (p *Pump) In() []byte { return p.buffer.memory[len(p.buffer.memory)/2:] }

// Target is to be handed to the peer's [Pump.Run].
func (p *Pump) Target() Target {
	return Target{Addr: p.buffer.Addr(), RKey: p.buffer.RKey(), MaxSize: len(p.Out())}
}

func (p *Pump) newState() C.struct_nd_flow {
	half := len(p.Out())
	return C.struct_nd_flow{
		window: C.uint32_t(p.window), lkey: p.buffer.region.lkey,
		out: C.uint64_t(p.buffer.Addr()), in: C.uint64_t(p.buffer.Addr() + uint64(half)), in_length: C.uint32_t(half),
	}
}

// Run plays this end's part in a flow. After any error the connection is of no more use.
func (p *Pump) Run(ctx context.Context, flow Flow, peer Target) (FlowResult, error) {
	c := p.conn
	if c.broken != nil {
		return FlowResult{}, c.broken
	}
	if flow.Size < 1 || flow.Size > len(p.Out()) || flow.Count < 0 || flow.Operation < Send || flow.Operation > Read {
		return FlowResult{}, c.check(facts.StagePost, "run this flow", C.EINVAL)
	}
	state := p.newState()
	state.role, state.operation = C.int(flow.Role), C.int(flow.Operation)
	state.size, state.count = C.uint32_t(flow.Size), C.uint64_t(flow.Count)
	state.duration_ns, state.spin_ns = C.int64_t(flow.Duration), C.int64_t(flow.Spin)
	state.remote, state.rkey = C.uint64_t(peer.Addr), C.uint32_t(peer.RKey)
	if flow.Operation == Write {
		state.remote += C.uint64_t(peer.MaxSize)
	}
	var roundTrips []time.Duration
	if flow.Role == Ping {
		roundTrips = make([]time.Duration, flow.Count)
	}

	samples := (*C.int64_t)(unsafe.Pointer(unsafe.SliceData(roundTrips)))
	c.broken = c.drive(ctx, func() C.int { return C.nd_run_flow(c.link, &state, samples) })
	switch {
	case state.post_errno != 0:
		c.broken = c.check(facts.StagePost, "post a request", state.post_errno)
	case state.failed.status != 0:
		c.broken = c.badCompletion(&state.failed)
	}

	result := FlowResult{
		Messages: int(state.received), BytesReceived: int64(state.bytes_received),
		Elapsed: time.Duration(state.elapsed_ns), LongestGap: time.Duration(state.longest_gap_ns),
		RoundTrips: roundTrips[:min(int(state.received), len(roundTrips))],
	}
	if flow.Role == Stream {
		result.Messages = int(min(state.completed, state.posted-C.uint64_t(state.marked)))
	}
	return result, c.broken
}
