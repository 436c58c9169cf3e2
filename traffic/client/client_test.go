package client

import (
	"bufio"
	"context"
	"io"
	"net"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// answering returns a connection whose far end gives these answers, one for each request, and then falls silent or hangs up.
func answering(hangUp bool, answers ...string) net.Conn {
	near, far := net.Pipe()
	go func() {
		defer far.Close()
		requests := bufio.NewScanner(far)
		for _, answer := range answers {
			requests.Scan()
			_, _ = io.WriteString(far, answer+"\n")
		}
		if !hangUp {
			_, _ = io.Copy(io.Discard, far)
		}
	}()
	return near
}

func TestAServerThatMisbehavesHaltsTheRun(t *testing.T) {
	const hello = `{"kind":"hello","hello":{"oldest":1,"newest":1,"max_size":64,"window":16}}`
	for name, c := range map[string]struct {
		conn net.Conn
		want facts.HaltReason
	}{
		"another service":      {answering(false, "SSH-2.0-OpenSSH_9.2"), facts.HaltStranger},
		"an immediate hang-up": {answering(true), facts.HaltStranger},
		"no greeting":          {answering(false), facts.HaltStranger},
		"busy":                 {answering(true, `{"kind":"refusal","refusal":"busy"}`), facts.HaltDeclined},
		"another version":      {answering(false, `{"kind":"hello","hello":{"oldest":9,"newest":9}}`), facts.HaltDeclined},
		"gone after greeting":  {answering(true, hello), facts.HaltPeerClosed},
		"mute after greeting":  {answering(false, hello), facts.HaltPeerSilent},
		"success out of turn":  {answering(false, hello, `{"kind":"done"}`), facts.HaltStranger},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithTimeout(t.Context(), 4*time.Second)
			defer cancel()
			if got := Run(ctx, c.conn, Plan{Connects: 1, MaxSize: 64}); got.Halt == nil || got.Halt.Reason != c.want {
				t.Errorf("got %+v, want %q", got.Halt, c.want)
			}
		})
	}
}

func TestALostMessageEndsInItsOwnStatus(t *testing.T) {
	for _, budget := range []time.Duration{time.Second, 5 * time.Second, 30 * time.Second, time.Hour} {
		ctx, cancel := context.WithTimeout(t.Context(), budget)
		if p := newPace(ctx); 7*p.ackTimeout() >= p.stepTimeout || p.timeLeft() >= budget {
			t.Errorf("within %v: %+v", budget, p)
		}
		cancel()
	}
}
