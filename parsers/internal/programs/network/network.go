// Package network parses the IP configuration as ip, ifconfig and their kin print it, bonds, and ping.
package network

import (
	"math/bits"
	"net/netip"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// Pieces of patterns, each with one group.
const (
	ifname          = `([A-Za-z][\w.-]*)`
	ipv4            = `(\d+\.\d+\.\d+\.\d+)`
	anyAddress      = `(\d+\.\d+\.\d+\.\d+|[0-9a-f]*:[0-9a-f:]+)`
	hardwareAddress = `((?:[0-9A-Fa-f]{2}:){5,19}[0-9A-Fa-f]{2})`
)

// Formats returns the kinds of text that this package reads.
func Formats() []parse.Format {
	return []parse.Format{
		interfacesFormat(), flowControlFormat(), tablesFormat(), bondingFormat(), configFormat(), pingFormat(),
	}
}

func addAddress(iface *facts.Interface, address string, length int) {
	const most = 64
	if a, err := netip.ParseAddr(address); err == nil && netip.PrefixFrom(a, length).IsValid() {
		rules.Include(&iface.Addresses, most, netip.PrefixFrom(a, length))
	}
}

// maskLength reads a prefix length or a dotted mask.
func maskLength(mask string) int {
	a, err := netip.ParseAddr(mask)
	if err != nil {
		return rules.Number(mask)
	}
	length := 0
	for _, b := range a.AsSlice() {
		length += bits.OnesCount8(b)
	}
	return length
}

func makeIPoIB(iface *facts.Interface) *facts.IPoIB {
	if iface.IPoIB == nil {
		iface.IPoIB = &facts.IPoIB{}
	}
	if iface.Kind == "" {
		iface.Kind = "ipoib"
	}
	return iface.IPoIB
}

func makeBond(iface *facts.Interface) *facts.Bond {
	if iface.Bond == nil {
		iface.Bond = &facts.Bond{}
	}
	iface.Kind = "bond"
	return iface.Bond
}

// bondModes is in the order of the modes' numbers.
var bondModes = []string{
	"balance-rr", "active-backup", "balance-xor", "broadcast", "802.3ad", "balance-tlb", "balance-alb",
}

func bondMode(text string) string {
	if len(text) == 1 && rules.Number(text) < len(bondModes) {
		return bondModes[rules.Number(text)]
	}
	return strings.ToLower(text)
}

// enslave records both sides of the relation. It may move the host's interfaces in memory.
func enslave(host *facts.Host, slave, master string, m rules.Match) {
	const most = 32
	rules.Interface(host, slave, m).Master = master
	rules.Include(&makeBond(rules.Interface(host, master, m)).Slaves, most, slave)
}
