package firewall

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"os"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// recorded returns the answers of Linux 6.12 on x86-64 to IPT_SO_GET_INFO and IPT_SO_GET_ENTRIES, for these rules
// of iptables-legacy 1.8.9. NET is 192.0.2.0/25 or 2001:db8::/64.
//
//	-P INPUT DROP
//	-A INPUT -i lo -j ACCEPT
//	-A INPUT -m state --state ESTABLISHED,RELATED -j ACCEPT
//	-A INPUT -m addrtype --dst-type MULTICAST -j ACCEPT
//	-A INPUT -p udp --sport 4791 -j ACCEPT
//	-A INPUT -p udp
//	-A INPUT -i eth+ -g storage
//	-A storage -s NET -p udp -m multiport --dports 53,4700:4800 -m comment --comment hunter2 -j ACCEPT
//	-A storage -j LOG --log-prefix hunter2
//	-A OUTPUT ! -d NET -p tcp --dport 2049 -j REJECT
func recorded(t testing.TB, name string) (info tableInfo, entries []byte) {
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		t.Skip("the recording is little-endian")
	}
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	n, err := binary.Decode(data, binary.NativeEndian, &info)
	if err != nil {
		t.Fatal(err)
	}
	return info, data[n:]
}

func TestLegacyRulesOnAClient(t *testing.T) {
	rules := &legacyRules{}
	for name, version := range map[string]*ipVersion{"filter-ipv4.bin": &legacyIPv4, "filter-ipv6.bin": &legacyIPv6} {
		info, entries := recorded(t, name)
		if err := rules.add(version, "filter", info, entries); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		server, iface, protocol string
		port                    int
		closed, rule            string
	}{
		{"192.0.2.1", "eth0", "udp", 4791, "", "storage: ip saddr 192.0.2.0/25 meta l4proto udp multiport 53,4700-4800 accept (rule 1)"},
		{"192.0.2.1", "ib0", "udp", 4791, "INPUT", "INPUT: policy drop"},
		{"192.0.2.200", "eth0", "udp", 4791, "INPUT", "INPUT: iifname eth* goto storage (rule 6)"},
		{"192.0.2.1", "eth0", "tcp", 2049, "", "INPUT: ct state established,related accept (rule 2)"},
		{"192.0.2.200", "eth0", "tcp", 2049, "OUTPUT", "ip daddr != 192.0.2.0/25 meta l4proto tcp dport 2049 REJECT (rule 1)"},
		{"2001:db8::1", "eth0", "udp", 4791, "", "ip6 saddr 2001:db8::/64"},
		{"2001:db8:1::1", "eth0", "udp", 4791, "INPUT", "goto storage"},
		{"2001:db8:1::1", "eth0", "tcp", 2049, "OUTPUT", "REJECT"},
	} {
		got := followed(rules, facts.FirewallTest{
			AtClient: true, Interface: c.iface, Server: netip.MustParseAddr(c.server), Protocol: c.protocol, Port: c.port,
		})
		closed, want := "", facts.FirewallPasses
		for _, chain := range got.Closed {
			closed += chain.Name
		}
		if c.closed != "" {
			want = facts.FirewallDrops
		}
		text := fmt.Sprint(got.Rules)
		if got.Outcome != want || closed != c.closed || !strings.Contains(text, c.rule) || strings.Contains(text, "hunter2") {
			t.Errorf("%+v: %s in %q, by %s", c, got.Outcome, closed, text)
		}
	}
}

func FuzzLegacyTable(f *testing.F) {
	info, entries := recorded(f, "filter-ipv4.bin")
	f.Add(entries)
	f.Add(entries[:len(entries)/2])
	f.Fuzz(func(t *testing.T, entries []byte) {
		rules := &legacyRules{}
		rules.err = rules.add(&legacyIPv4, "filter", info, entries)
		got := followed(rules, facts.FirewallTest{Server: netip.MustParseAddr("192.0.2.1"), Protocol: "udp", Port: 4791})
		if rules.err != nil && got.Outcome != facts.FirewallUndecided {
			t.Errorf("a malformed table %s the packet", got.Outcome)
		}
	})
}
