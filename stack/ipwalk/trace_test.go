package ipwalk

import (
	"context"
	"fmt"
	"net/netip"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var server = netip.MustParseAddr("203.0.113.1")

// chain is a wire through routers that answer at once.
type chain struct {
	// routers has "" for one that keeps silent.
	routers []string
	// end is what becomes of a probe past them.
	end      outcome
	noEchoes bool

	complaints   map[int]int
	roceAtServer int
}

func (c *chain) has(k kind) bool { return k != echo || !c.noEchoes }

func (*chain) await(context.Context, time.Duration, func() bool) {}

func (c *chain) send(p *packet) error {
	p.sent, p.took = time.Now(), time.Millisecond
	switch {
	case p.to != server:
		p.outcome, p.from = reached, p.to
	case p.ttl <= len(c.routers) && c.routers[p.ttl-1] != "":
		c.complaints[p.ttl]++
		p.outcome, p.from = expired, netip.MustParseAddr(c.routers[p.ttl-1])
	case p.ttl <= len(c.routers):
	case p.kind == roce:
		c.roceAtServer++
	case c.end == reached:
		p.outcome, p.from = reached, server
	case c.end != unanswered:
		p.outcome, p.from = c.end, netip.MustParseAddr(c.routers[len(c.routers)-1])
	}
	return nil
}

func (c *chain) walk(ctx context.Context, fabric string) *facts.Walk {
	c.complaints = map[int]int{}
	walk := &facts.Walk{Fabric: fabric, Probing: &facts.Probing{FullSize: 4156}}
	walk.Out.Hops = []facts.Hop{{Kind: facts.HopHost, Address: netip.MustParseAddr("192.0.2.2")}}
	t := &tracer{wire: c, walk: walk, server: server, answersTCP: func(context.Context) bool { return false }}
	t.run(ctx, func(facts.Walk) {})
	return walk
}

func TestHops(t *testing.T) {
	const a, b = "192.0.2.254", "198.51.100.2"
	for want, c := range map[string]*chain{
		"203.0.113.1 arrived":                                      {end: reached},
		"192.0.2.254 198.51.100.2 203.0.113.1 arrived":             {routers: []string{a, b}, end: reached},
		"192.0.2.254 203.0.113.1 arrived":                          {routers: []string{a}, end: reached, noEchoes: true},
		"192.0.2.254 * * 198.51.100.2 * 203.0.113.1 arrived":       {routers: []string{a, "", "", b, ""}, end: reached},
		"192.0.2.254 192.0.2.254 198.51.100.2 203.0.113.1 arrived": {routers: []string{a, a, b}, end: reached},
		"192.0.2.254 198.51.100.2 silent":                          {routers: []string{a, b}},
		"192.0.2.254 198.51.100.2 no route":                        {routers: []string{a, b}, end: noRoute},
		"192.0.2.254 198.51.100.2 192.0.2.254 loop":                {routers: []string{a, b, a, b, a, b}},
	} {
		walk, got := c.walk(t.Context(), topology.RoCE), ""
		for _, hop := range walk.Out.Hops[1:] {
			if hop.Address.IsValid() {
				got += fmt.Sprint(hop.Address, " ")
			} else {
				got += "* "
			}
		}
		if diff := cmp.Diff(want, got+string(walk.Out.End)); diff != "" {
			t.Error(diff)
		}
		if c.roceAtServer > 0 {
			t.Errorf("%s: %d probes in RoCE's port reached the server's adapter", want, c.roceAtServer)
		}
		for ttl, count := range c.complaints {
			if count > 3 {
				t.Errorf("%s: router %d had to complain %d times", want, ttl, count)
			}
		}
	}
}

func TestIWARPSendsNothingToRoCEsPort(t *testing.T) {
	c := &chain{routers: []string{"192.0.2.254"}, end: reached}
	if probes := c.walk(t.Context(), topology.IWARP).Out.Hops[1].Probes; probes.RoCE.Sent > 0 || probes.LargePassing.Answered == 0 {
		t.Errorf("%+v", probes)
	}
}
