package rpcrdma

import (
	"context"
	"errors"
	"net/netip"
	"testing"
	"time"
)

func TestAllAddressesOfAServerShareItsTurn(t *testing.T) {
	first, second, third := netip.MustParseAddr("127.77.0.1"), netip.MustParseAddr("127.77.0.2"), netip.MustParseAddr("127.77.0.3")
	release, err := awaitTurns(t.Context(), []netip.Addr{third, second, third})
	if err != nil {
		t.Fatal(err)
	}
	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := awaitTurns(brief, []netip.Addr{second, first}); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("a connect to another address of the server got its turn: %v", err)
	}
	release()
	// This would hang if the one that gave up had kept the first address.
	if release, err = awaitTurns(t.Context(), []netip.Addr{first, second, third}); err != nil {
		t.Fatal(err)
	}
	release()
}
