//go:build guest

// These tests need an RDMA device. The lab runs them in a guest.

package verbs

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"net"
	"net/netip"
	"syscall"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var ownAddress = flag.String("address", "", "this host's address on an RDMA interface")

const testWindow = 128

var testConfig = DialConfig{
	ResponderResources: 1000, InitiatorDepth: 1000, RetryCount: 6, AckTimeout: 18,
	SendDepth: testWindow + PumpSlack, RecvDepth: testWindow + PumpSlack,
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// connected returns the two ends of a connection within this host.
func connected(t testing.TB) (client, server *Conn) {
	t.Helper()
	own := netip.MustParseAddr(*ownAddress)
	listener := must(Listen(netip.AddrPortFrom(own, 0)))
	accepted := make(chan error)
	go func() {
		server = must(listener.Request(t.Context()))
		config := testConfig
		config.PrivateData = []byte("answer")
		accepted <- server.Accept(t.Context(), config)
	}()
	config := testConfig
	config.Remote, config.PrivateData = netip.AddrPortFrom(own, listener.Port()), []byte("request")
	client = must(Dial(t.Context(), config))
	if err := <-accepted; err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(client.Close(), server.Close(), listener.Close()); err != nil {
			t.Error(err)
		}
	})
	return client, server
}

func failureOf(t *testing.T, err error) facts.RDMAFailure {
	t.Helper()
	failed, ok := errors.AsType[*Error](err)
	if !ok {
		t.Fatalf("want an *Error, got %v", err)
	}
	return failed.RDMAFailure
}

func TestMessageArrivesBeforeTheDisconnect(t *testing.T) {
	client, server := connected(t)
	if !bytes.HasPrefix(server.PeerPrivateData(), []byte("request")) || !bytes.HasPrefix(client.PeerPrivateData(), []byte("answer")) {
		t.Errorf("private data %q and %q", server.PeerPrivateData(), client.PeerPrivateData())
	}
	out, in := must(client.Register(64, 0)), must(server.Register(64, LocalWrite))
	copy(out.Bytes(), "..hello")
	if err := errors.Join(server.PostRecv(1, in, 8, 32), client.PostSend(2, out, 2, 5)); err != nil {
		t.Fatal(err)
	}
	if got := must(client.Wait(t.Context())); got != (Completion{ID: 2}) {
		t.Errorf("sent %+v", got)
	}
	_ = client.Close()

	if got := must(server.Wait(t.Context())); got != (Completion{ID: 1, Recv: true, Length: 5}) || string(in.Bytes()[8:13]) != "hello" {
		t.Errorf("received %+v, %q", got, in.Bytes())
	}
	_, err := server.Wait(t.Context())
	if f := failureOf(t, err); f.Event == nil || *f.Event != 10 {
		t.Errorf("want DISCONNECTED, got %v", err)
	}
	if _, err := client.Wait(t.Context()); !errors.Is(err, net.ErrClosed) {
		t.Errorf("a closed connection gave %v", err)
	}
}

func TestWaitHonoursItsContext(t *testing.T) {
	client, _ := connected(t)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := client.Wait(ctx); !failureOf(t, err).TimedOut {
		t.Errorf("want a timeout, got %v", err)
	}
	ctx, cancel = context.WithCancel(t.Context())
	time.AfterFunc(20*time.Millisecond, cancel)
	if _, err := client.Wait(ctx); !errors.Is(err, context.Canceled) || failureOf(t, err).TimedOut {
		t.Errorf("want a cancellation, got %v", err)
	}
}

func TestFailuresAreDecoded(t *testing.T) {
	client, _ := connected(t)
	out := must(client.Register(64, 0))
	if err := client.PostSend(1, out, 60, 5); !errors.Is(err, syscall.EINVAL) {
		t.Errorf("a send beyond its buffer gave %v", err)
	}
	if err := client.PostSend(1, out, 0, 5); err != nil {
		t.Fatal(err)
	}
	const rnrRetryExceeded = 13 // the server has posted no receive
	if _, err := client.Wait(t.Context()); failureOf(t, err).Completion != rnrRetryExceeded {
		t.Errorf("got %v", err)
	}

	_, err := Dial(t.Context(), DialConfig{Remote: netip.AddrPortFrom(netip.MustParseAddr(*ownAddress), 9)})
	if f := failureOf(t, err); f.Stage != facts.StageConnect || f.Event == nil || *f.Event != 8 || f.EventStatus != 8 {
		t.Errorf("want a reject for want of a listener, got %v", err)
	}
}
