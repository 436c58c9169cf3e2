package client

import (
	"context"
	"time"
)

const (
	// serverGrace lets the client's deadline pass first, so that a stall is reported once.
	serverGrace = time.Second
	// ackUnit is InfiniBand's unit of the ACK timeout.
	ackUnit = 4096 * time.Nanosecond
)

// pace fits each step's deadline to the time that the whole run has.
type pace struct {
	// lastWork leaves time to fetch the server's view.
	lastWork                    time.Time
	connectTimeout, stepTimeout time.Duration
	// patience is for the side channel. It outlasts several TCP retransmissions in a row.
	patience    time.Duration
	ackExponent int
}

func newPace(ctx context.Context) pace {
	budget := 24 * time.Hour
	if deadline, ok := ctx.Deadline(); ok {
		budget = time.Until(deadline)
	}
	p := pace{
		lastWork:       time.Now().Add(budget - min(budget/8, time.Second)),
		connectTimeout: min(max(budget/10, 400*time.Millisecond), 2*time.Second),
		stepTimeout:    min(max(budget/3, time.Second), 10*time.Second),
		patience:       min(max(budget/2, 2*time.Second), 10*time.Second),
		ackExponent:    16,
	}
	// A lost message should end in its own status, after seven tries, and not at our deadline.
	// The kernel's defaults take 4 to 16 s for that.
	for p.ackExponent > 14 && 12*p.ackTimeout() > p.stepTimeout {
		p.ackExponent--
	}
	return p
}

func (p pace) ackTimeout() time.Duration { return ackUnit << p.ackExponent }

func (p pace) timeLeft() time.Duration { return time.Until(p.lastWork) }
