package firewall

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// FixNames fills the steps that let a test's packets through. It has no commands for a test of every client.
func FixNames(test *facts.FirewallTest) diagnosis.Names {
	names := diagnosis.Names{"firewall_port": fmt.Sprintf("%d/%s", test.Port, test.Protocol)}
	peer := test.Client
	if test.AtClient {
		peer = test.Server
	}
	for _, chain := range test.Closed {
		name := "allow_in"
		if chain.Outgoing {
			name = "allow_out"
		}
		if peer.IsValid() && names[name] == nil {
			names[name] = allowCommand(test, peer, chain)
		}
	}
	return names
}

// allowCommand opens one chain for the peer's packets, with the tool that the chain belongs to.
func allowCommand(test *facts.FirewallTest, peer netip.Addr, chain facts.FirewallChain) []string {
	address, port := peer.WithZone("").String(), strconv.Itoa(test.Port)
	addressEnd, portEnd := "d", "d"
	if !chain.Outgoing {
		addressEnd = "s"
	}
	if isReply := chain.Outgoing != test.AtClient; isReply && test.Protocol == "tcp" {
		portEnd = "s"
	}
	ip := "ip"
	if test.Server.Is6() {
		ip = "ip6"
	}
	tool := ip + "tables-nft"
	if chain.Legacy {
		tool = ip + "tables-legacy"
	}
	ofIPTables := chain.Family != "inet" &&
		slices.Contains([]string{"filter", "raw", "mangle", "security"}, chain.Table) &&
		slices.Contains([]string{"PREROUTING", "INPUT", "OUTPUT", "POSTROUTING"}, chain.Name)
	switch {
	case ofIPTables:
		return []string{
			tool, "-t", chain.Table, "-I", chain.Name, "-" + addressEnd, address,
			"-p", test.Protocol, "--" + portEnd + "port", port, "-j", "ACCEPT",
		}
	case chain.Table == "firewalld" && !chain.Outgoing && portEnd == "d": // It may lock others out of its table.
		return []string{"firewall-cmd", "--add-port=" + port + "/" + test.Protocol}
	}
	return []string{
		"nft", "insert", "rule", chain.Family, chain.Table, chain.Name,
		ip, addressEnd + "addr", address, test.Protocol, portEnd + "port", port, "accept",
	}
}
