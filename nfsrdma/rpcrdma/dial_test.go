package rpcrdma

import (
	"context"
	"crypto/rand"
	"errors"
	"net/netip"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// loopback is an address for one test alone, as turns are shared by the whole host. Nothing is sent to it.
func loopback() netip.Addr {
	address := [4]byte{127}
	rand.Read(address[1:])
	return netip.AddrFrom4(address)
}

func TestOneConnectIsInFlightToAServer(t *testing.T) {
	server := loopback()
	var open, overlaps, done atomic.Int32
	var dialers sync.WaitGroup
	for port := range uint16(16) {
		dialers.Go(func() {
			dialer := Dialer{Server: netip.AddrPortFrom(server, port)}
			_, _ = dialer.dial(t.Context(), func(context.Context) (*Conn, error) {
				overlaps.Add(open.Add(1) - 1)
				runtime.Gosched()
				open.Add(-1)
				done.Add(1)
				return &Conn{}, nil
			})
		})
	}
	dialers.Wait()
	if overlaps.Load() != 0 || done.Load() != 16 {
		t.Errorf("%d overlaps in %d connects", overlaps.Load(), done.Load())
	}
}

func TestAnotherProcessWaitsForTheLock(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("abstract sockets are Linux's")
	}
	name := "@nfsrdma-doctor/test/" + rand.Text()
	unlock, err := lockAcrossProcesses(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := lockAcrossProcesses(brief, name); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("while the lock is held: %v", err)
	}
	go unlock()
	unlockAgain, err := lockAcrossProcesses(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	unlockAgain()
}

func TestNoConnectIsBegunThatCannotEnd(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	dialer := Dialer{Server: netip.AddrPortFrom(loopback(), 20049), quickest: time.Minute}
	_, err := dialer.dial(ctx, func(context.Context) (*Conn, error) { return &Conn{}, nil })
	if !errors.Is(err, ErrNoTime) {
		t.Errorf("got %v", err)
	}
}

func TestAConnectOutlivesItsCallerBriefly(t *testing.T) {
	const never = time.Hour
	for name, c := range map[string]struct {
		deadline, interrupt, ends time.Duration
		err                       error
	}{
		"silence":      {never, never, connectTimeout, context.DeadlineExceeded},
		"a deadline":   {2 * time.Second, never, 2*time.Second + linger, context.DeadlineExceeded},
		"an interrupt": {never, time.Second, time.Second + linger, context.Canceled},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), c.deadline)
			defer cancel()
			time.AfterFunc(c.interrupt, cancel)
			started := time.Now()
			lingering, stop := withLinger(ctx)
			defer stop()
			<-lingering.Done()
			if took := time.Since(started); took != c.ends || !errors.Is(lingering.Err(), c.err) {
				t.Errorf("%s: %v after %v", name, lingering.Err(), took)
			}
		})
	}
}
