//go:build linux && cgo

package verbs

// #include "shim.h"
import "C"

import (
	"context"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// PostRecv offers n bytes of b, from off, for one incoming message.
func (c *Conn) PostRecv(id uint64, b *Buffer, off, n int) error {
	return c.post(1, "post a receive", id, b, off, n)
}

// PostSend sends n bytes of b, from off. Every send has a completion.
func (c *Conn) PostSend(id uint64, b *Buffer, off, n int) error {
	return c.post(0, "post a send", id, b, off, n)
}

func (c *Conn) post(recv C.int, action string, id uint64, b *Buffer, off, n int) error {
	if c.broken != nil {
		return c.broken
	}
	if b.conn != c || off < 0 || n < 0 || n > len(b.memory)-off {
		return c.check(facts.StagePost, action+" outside its buffer", C.EINVAL)
	}
	rc := C.nd_post(c.link, recv, C.uint64_t(id), C.uint64_t(b.Addr()+uint64(off)), C.uint32_t(n), b.region.lkey)
	return c.check(facts.StagePost, action, rc)
}

// Wait sleeps until a request completes, the connection ends or ctx does.
// After an error other than the context's, the connection is of no more use.
func (c *Conn) Wait(ctx context.Context) (Completion, error) {
	if c.broken != nil {
		return Completion{}, c.broken
	}
	var done C.struct_nd_completion
	var count C.int
	if err := c.drive(ctx, func() C.int { return C.nd_reap(c.link, &done, 1, 0, &count) }); err != nil {
		return Completion{}, err
	}
	if done.status != 0 {
		return Completion{}, c.badCompletion(&done)
	}
	if done.recv == 0 {
		return Completion{ID: uint64(done.id)}, nil
	}
	return Completion{ID: uint64(done.id), Recv: true, Length: int(done.length)}, nil
}

// drive repeats a C call that sleeps, for as long as it returns only because it was woken.
func (c *Conn) drive(ctx context.Context, call func() C.int) error {
	const action = "wait for a completion"
	defer c.wakeOn(ctx)()
	for {
		switch rc := call(); {
		case rc == C.ND_CM_EVENT:
			if c.broken = c.endingEvent(); c.broken != nil {
				return c.broken
			}
		case rc > 0:
			c.broken = c.check(facts.StageComplete, action, rc)
			return c.broken
		case rc != C.ND_WOKEN:
			return nil
		}
		if err := ctx.Err(); err != nil {
			return c.failed(stepError(facts.StageComplete, action, err))
		}
	}
}

// endingEvent returns the event that ended an established connection, if one is waiting.
func (c *Conn) endingEvent() error {
	event, err := c.pendingEvent(facts.StageComplete)
	if event == nil {
		return err
	}
	return c.failed(eventError(facts.StageComplete, int(event.kind), int(event.status)))
}

func (c *Conn) badCompletion(done *C.struct_nd_completion) error {
	// A flush is an effect. On iWARP it is how a disconnect first shows.
	if done.status == statusFlushed {
		c.broken = c.endingEvent()
	}
	if c.broken == nil {
		c.broken = c.failed(completionError(int(done.status), uint32(done.vendor_error)))
	}
	return c.broken
}
