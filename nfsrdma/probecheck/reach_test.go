package probecheck

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const serverMAC, otherMAC = "52:54:00:00:00:01", "52:54:00:00:00:99"

func onPath(t *facts.Target) {
	t.Path = &facts.Path{Interfaces: []string{"eth0"}, SourceAddress: netip.MustParseAddr("192.0.2.2"), Fabric: "RoCE"}
}

func nothingAnswers(t *facts.Target) {
	connectsEnd(unanswered)(t)
	tcpEnds(tcpSilent, tcpSilent)(t)
}

func closes(protocol string, port int, chain facts.FirewallChain) change {
	return func(t *facts.Target) {
		t.Path.Firewall = append(t.Path.Firewall, facts.FirewallTest{
			Interface: "eth0", Server: t.Address, AtClient: true, Protocol: protocol, Port: port, PlainTCP: port == 2049,
			Outcome: facts.FirewallDrops, Closed: []facts.FirewallChain{chain},
		})
	}
}

func entry(state, stored string, answers ...string) change {
	return func(t *facts.Target) {
		t.Probe.NextHop = &facts.NextHop{Answers: answers}
		t.Probe.NextHop.Neighbour = facts.Neighbour{Address: t.Address, Interface: "eth0", State: state, HardwareAddress: stored}
	}
}

func resolves(rotates bool, addresses ...string) change {
	return func(t *facts.Target) {
		t.Mount = &facts.Mount{MountPoint: "/mnt/ib", Server: "nfs1", Address: t.Address, Protocol: "rdma"}
		t.Probe.Lookup = &facts.NameLookup{Rotates: rotates}
		for _, address := range addresses {
			t.Probe.Lookup.Addresses = append(t.Probe.Lookup.Addresses, netip.MustParseAddr(address))
		}
	}
}

func TestWhatTheClientSeesOfASilentServer(t *testing.T) {
	in := facts.FirewallChain{Family: "inet", Table: "fw", Name: "in"}
	legacyOut := facts.FirewallChain{Legacy: true, Family: "ip", Table: "filter", Name: "OUTPUT", Outgoing: true}
	closesRoCE, onlyTCP := closes("udp", 4791, in), connectsEnd(unanswered)
	answersARP, silentARP := entry("STALE", serverMAC, serverMAC), entry("FAILED", "")
	viaRouter := func(t *facts.Target) { t.Probe.NextHop.Address = netip.MustParseAddr("192.0.2.254") }

	for name, c := range map[string]struct {
		changes []change
		// want is the verdict's status and side, and then the codes of the findings that nothing explains.
		want, says string
	}{
		"own firewall": {
			also(onlyTCP, closesRoCE), "fault client network.firewall",
			"nft insert rule inet fw in ip saddr 192.0.2.1 udp dport 4791 accept",
		},
		"on the way out": {
			also(onlyTCP, closes("udp", 4791, legacyOut)), "fault client network.firewall",
			"iptables-legacy -t filter -I OUTPUT -d 192.0.2.1 -p udp --dport 4791 -j ACCEPT",
		},
		"rules that were misread":    {also(closesRoCE), "ok", ""},
		"by a run with no verbs":     {also(closesRoCE, notRun, mountWorks), "ok", ""},
		"only TCP is closed":         {also(closes("tcp", 2049, in), tcpEnds(tcpSilent, tcpSilent)), "ok", ""},
		"all is closed":              {also(nothingAnswers, closesRoCE, closes("tcp", 2049, in), answersARP), "fault client network.firewall", ""},
		"firewall and a dead server": {also(nothingAnswers, closesRoCE, silentARP), "fault client network.firewall network.server-unreachable", ""},
		"firewall and a wrong entry": {
			also(nothingAnswers, closesRoCE, entry("PERMANENT", otherMAC, serverMAC)),
			"fault client network.firewall network.wrong-neighbour", "",
		},
		"own resets": {
			also(connectsEnd(noListenerReject), tcpEnds(tcpRefused, tcpRefused), closes("tcp", 20049, in), closes("tcp", 2049, in)),
			"fault client network.firewall", "tcp sport 20049 accept",
		},
		"a real adapter behind a closed firewall": {
			also(nothingAnswers, closes("tcp", 2049, in), answersARP), "fault unknown traffic.no-answer", "TCP port 2049",
		},

		"a wrong static entry": {
			also(nothingAnswers, entry("PERMANENT", otherMAC, serverMAC)), "fault client network.wrong-neighbour",
			"ip neigh del 192.0.2.1 dev eth0",
		},
		"one for the router": {
			also(nothingAnswers, entry("PERMANENT", otherMAC, serverMAC), viaRouter), "fault client network.wrong-neighbour",
			"ip neigh del 192.0.2.254 dev eth0",
		},
		"a right static entry":      {also(onlyTCP, entry("PERMANENT", serverMAC, serverMAC)), "fault unknown traffic.no-answer", ""},
		"an odd one that works":     {also(entry("PERMANENT", otherMAC, serverMAC)), "ok", ""},
		"one that nobody can check": {also(nothingAnswers, entry("PERMANENT", otherMAC)), "fault unknown network.server-unreachable", otherMAC},
		"a stale entry":             {also(entry("REACHABLE", otherMAC, serverMAC)), "warning client network.wrong-neighbour", serverMAC},
		"nobody answers":            {also(nothingAnswers, silentARP), "fault unknown network.server-unreachable", "not even ARP"},
		"no router answers":         {also(nothingAnswers, silentARP, viaRouter), "fault fabric network.server-unreachable", "192.0.2.254"},
		"only ARP is answered":      {also(nothingAnswers, answersARP), "fault unknown network.server-unreachable", "ip neigh show 192.0.2.2"},
		"two hosts answer": {
			also(nothingAnswers, entry("STALE", otherMAC, serverMAC, otherMAC)), "fault unknown network.duplicate-address", otherMAC,
		},
		"two answer, and all works": {also(entry("STALE", serverMAC, serverMAC, otherMAC)), "ok", ""},
		"our address is taken": {
			also(nothingAnswers, answersARP, func(t *facts.Target) { t.Probe.NextHop.Rivals = []string{otherMAC} }),
			"fault client network.duplicate-address", "ip neigh flush to 192.0.2.2",
		},

		"the server has moved": {
			also(nothingAnswers, silentARP, resolves(false, "192.0.2.7")), "fault client network.server-moved", "ping 192.0.2.7",
		},
		"another host has its old address": {
			also(connectsEnd(noListenerReject), tcpEnds(tcpRefused, tcpRefused), resolves(false, "192.0.2.7")),
			"fault client network.server-moved", "",
		},
		"one address of several": {also(nothingAnswers, resolves(false, "192.0.2.7", "192.0.2.1")), "fault unknown network.server-unreachable", ""},
		"a pool":                 {also(nothingAnswers, resolves(true, "192.0.2.7", "192.0.2.8")), "fault unknown network.server-unreachable", "192.0.2.8"},
		"the old address works":  {also(resolves(false, "192.0.2.7")), "ok", ""},
	} {
		t.Run(name, func(t *testing.T) {
			target := healthy()
			for _, change := range append(also(onPath), c.changes...) {
				change(target)
			}
			report := diagnosis.Judge(Checks(), &facts.Host{Targets: []facts.Target{*target}})
			got := []string{string(report.Verdict.Status)}
			if len(report.Findings) > 0 {
				got = append(got, string(report.Findings[0].Side))
			}
			for _, f := range report.Findings {
				if f.CausedBy == "" {
					got = append(got, f.Code)
				}
			}
			if text := fmt.Sprint(report.Findings); strings.Join(got, " ") != c.want || !strings.Contains(text, c.says) {
				t.Errorf("got %v, want %s that says %q:\n%s", got, c.want, c.says, text)
			}
		})
	}
}
