package facts

import "net/netip"

// RoCEPort is the UDP port to which both ends of a RoCE v2 connection send.
const RoCEPort = 4791

// FirewallOutcome is what a host's rules do with a packet.
type FirewallOutcome string

// The outcomes. It is undecided where it depends on something that is not known of the packet.
const (
	FirewallPasses    FirewallOutcome = "passes"
	FirewallDrops     FirewallOutcome = "drops"
	FirewallUndecided FirewallOutcome = "undecided"
)

// FirewallTest follows the packets of a new connection through the host's rules. None is sent.
type FirewallTest struct {
	Interface string     `json:"interface"`
	Server    netip.Addr `json:"server"`
	// Client is not set for a test that stands for every client.
	Client netip.Addr `json:"client,omitzero"`
	// AtClient says that the rules are the client's, and not the server's.
	AtClient bool `json:"at_client,omitempty"`
	// Protocol is "udp" or "tcp".
	Protocol string `json:"protocol"`
	Port     int    `json:"port"`
	// PlainTCP marks a test of NFS over TCP. The others are of RDMA.
	PlainTCP bool            `json:"plain_tcp,omitempty"`
	Outcome  FirewallOutcome `json:"outcome,omitempty" redact:"public"`
	// Source is the rule or the policy that drops them, or may.
	Source Source `json:"source,omitzero"`
	// Closed lists the base chains that surely drop them.
	Closed []FirewallChain `json:"closed,omitempty"`
	// Rules are those that the packets may match, and the policies that they may meet, in that order.
	// They hold no comment, no text for a log and no element of a set.
	Rules []Source `json:"rules,omitempty"`
}

// FirewallChain is a chain that the kernel hands packets to.
type FirewallChain struct {
	// Legacy says that it belongs to iptables-legacy, and not to nftables.
	Legacy bool `json:"legacy,omitempty"`
	// Family is "ip", "ip6" or "inet".
	Family   string `json:"family" redact:"public"`
	Table    string `json:"table"`
	Name     string `json:"name"`
	Outgoing bool   `json:"outgoing,omitempty"`
}

// FirewallFor returns the test of this host's rules for a port of the server, or nil. The path may be nil.
func (p *Path) FirewallFor(port int, plainTCP bool) *FirewallTest {
	if p == nil {
		return nil
	}
	for i, test := range p.Firewall {
		// RoCE has one UDP port, whichever the listener's is.
		if test.PlainTCP == plainTCP && (test.Port == port || test.Protocol == "udp") {
			return &p.Firewall[i]
		}
	}
	return nil
}

// Drops is false for a test that was not made.
func (t *FirewallTest) Drops() bool { return t != nil && t.Outcome == FirewallDrops }
