package probe

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/neighbour"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
)

func TestOnlyAServerThatIsCutOffIsGivenUpEarly(t *testing.T) {
	hop := func(state string, answers ...string) *facts.NextHop {
		return &facts.NextHop{Neighbour: facts.Neighbour{State: state, HardwareAddress: "01"}, Answers: answers}
	}
	for name, c := range map[string]struct {
		hop               *facts.NextHop
		handshake, giveUp bool
	}{
		"nobody answers ARP":           {hop("STALE"), false, true},
		"a wrong static entry":         {hop("PERMANENT", "02"), false, true},
		"a stale entry, now mended":    {hop("STALE", "02"), false, false},
		"ARP is answered":              {hop("STALE", "01"), false, false},
		"ARP may not be asked":         {&facts.NextHop{NotAsked: "that takes root"}, false, false},
		"a busy server that uses none": {hop("PERMANENT"), true, false},
	} {
		p := newProber(t.Context(), &facts.Target{}, nil)
		p.askNextHop = func(context.Context, *facts.Path, netip.Addr, neighbour.Audience) *facts.NextHop { return c.hop }
		if c.handshake {
			p.heardTCP.raise()
		}
		p.explainSilence(t.Context(), time.Time{})
		if p.giveUpRDMA.happened() != c.giveUp || p.giveUpTCP.happened() != c.giveUp || p.result.NextHop != c.hop {
			t.Errorf("%s: gave up: %v; next hop %+v", name, p.giveUpRDMA.happened(), p.result.NextHop)
		}
	}
}

func TestNothingIsAskedAboutAServerThatAnswers(t *testing.T) {
	p := newProber(t.Context(), &facts.Target{}, nil)
	p.result.Connects = []facts.Attempt{{}}
	p.heardRDMA.raise()
	p.rdmaDone.raise()
	if p.awaitTrouble(t.Context(), time.Time{}) {
		t.Error("a server that accepted every connect counts as in trouble")
	}
}

func TestACallThatIsGivenUpHasTimedOut(t *testing.T) {
	giveUp := newSignal()
	ctx, cancel := rpc.Until(t.Context(), giveUp.raised)
	defer cancel()
	call, cancelCall := context.WithTimeout(ctx, time.Hour)
	defer cancelCall()
	giveUp.raise()
	<-call.Done()
	if !errors.Is(call.Err(), context.DeadlineExceeded) {
		t.Errorf("got %v", call.Err())
	}
}

func TestLookUp(t *testing.T) {
	held, second, third := netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("192.0.2.7"), netip.MustParseAddr("192.0.2.8")
	type addresses = []netip.Addr
	for name, c := range map[string]struct {
		answers []addresses
		want    facts.NameLookup
	}{
		"unchanged":   {[]addresses{{second, held}}, facts.NameLookup{Addresses: addresses{second, held}}},
		"moved":       {[]addresses{{second, third}, {third, second}, {second, third}}, facts.NameLookup{Addresses: addresses{second, third}}},
		"one by one":  {[]addresses{{second}, {third}, {second}}, facts.NameLookup{Addresses: addresses{second, third}, Rotates: true}},
		"no such one": {nil, facts.NameLookup{Error: "no such host"}},
	} {
		got := lookUp(t.Context(), func(context.Context, string, string) (answer addresses, _ error) {
			if len(c.answers) == 0 {
				return nil, &net.DNSError{Err: "no such host"}
			}
			answer, c.answers = c.answers[0], c.answers[1:]
			return answer, nil
		}, "nfs1", held)
		if !slices.Equal(got.Addresses, c.want.Addresses) || got.Rotates != c.want.Rotates || got.Error != c.want.Error {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
