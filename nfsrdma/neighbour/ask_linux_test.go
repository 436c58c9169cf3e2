package neighbour

import (
	"net"
	"net/netip"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

type answer struct {
	address netip.Addr
	host    byte
}

// network gives its answers once it has had enough requests, and is otherwise silent.
type network struct {
	ignores, requests int
	answers           []answer
	// toAll lists the addresses that all hosts were asked for.
	toAll []netip.Addr
}

func (n *network) request(wanted netip.Addr, host net.HardwareAddr) error {
	if host == nil {
		n.toAll = append(n.toAll, wanted)
	}
	n.requests++
	return nil
}

func (n *network) nextAnswer() (netip.Addr, net.HardwareAddr, error) {
	if n.requests <= n.ignores || len(n.answers) == 0 {
		return netip.Addr{}, nil, os.ErrDeadlineExceeded
	}
	next := n.answers[0]
	n.answers = n.answers[1:]
	return next.address, net.HardwareAddr{next.host}, nil
}

func (*network) SetReadDeadline(time.Time) error { return nil }
func (*network) Close() error                    { return nil }

func TestWhoAnswers(t *testing.T) {
	server, own, other := netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("192.0.2.2"), netip.MustParseAddr("192.0.2.3")
	for name, c := range map[string]struct {
		network         network
		answers, rivals []string
		requests        int
	}{
		"the server":           {network{answers: []answer{{other, 3}, {server, 1}, {server, 1}}}, []string{"01"}, nil, 2},
		"nobody":               {network{}, nil, nil, 6},
		"a request is lost":    {network{ignores: 2, answers: []answer{{server, 1}}}, []string{"01"}, nil, 4},
		"two hosts":            {network{answers: []answer{{server, 1}, {server, 9}}}, []string{"01", "09"}, nil, 2},
		"a rival":              {network{answers: []answer{{own, 9}, {server, 1}}}, []string{"01"}, []string{"09"}, 2},
		"a proxy for everyone": {network{answers: []answer{{own, 7}, {server, 7}}}, []string{"07"}, nil, 2},
	} {
		hop := &facts.NextHop{Neighbour: facts.Neighbour{Address: server}}
		err := collect(&c.network, hop, own, AllHosts)
		if err != nil || !slices.Equal(hop.Answers, c.answers) || !slices.Equal(hop.Rivals, c.rivals) || c.network.requests != c.requests {
			t.Errorf("%s: got %v and rivals %v after %d requests, %v", name, hop.Answers, hop.Rivals, c.network.requests, err)
		}
	}
}

func TestAnEntryThatMayBeInUseIsNotPutToAllHosts(t *testing.T) {
	server, own := netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("192.0.2.2")
	for name, c := range map[string]struct {
		state   string
		ignores int
		toAll   bool
	}{
		"its host answers":     {"REACHABLE", 0, false},
		"at the second try":    {"STALE", 2, false},
		"its host is silent":   {"STALE", 4, true},
		"nothing can alter it": {"PERMANENT", 0, true},
	} {
		n := network{ignores: c.ignores, answers: []answer{{server, 1}}}
		hop := &facts.NextHop{Neighbour: facts.Neighbour{Address: server, State: c.state, HardwareAddress: "52:54:00:00:00:01"}}
		if err := collect(&n, hop, own, StoredHostFirst); err != nil || slices.Contains(n.toAll, server) != c.toAll {
			t.Errorf("%s: all hosts were asked for %v, %v", name, n.toAll, err)
		}
	}
}
