package network

import (
	"cmp"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// bonding reads a file of /proc/net/bonding.
type bonding struct {
	host *facts.Host
	bond string
	// subject is the bond or the slave that the lines are about.
	subject string
}

func bondingFormat() parse.Format {
	onBond := func(set func(*facts.Bond, string)) func(*bonding, rules.Match) {
		return func(b *bonding, m rules.Match) {
			if m.Group(1) != "None" {
				set(makeBond(rules.Interface(b.host, b.bond, m)), m.Group(1))
			}
		}
	}
	return rules.Grammar[*bonding]{
		Name: "bonding",
		Start: func(h *facts.Host, c *parse.Command) *bonding {
			_, name, _ := strings.Cut(c.Text, "/proc/net/bonding/")
			name, _, _ = strings.Cut(name, " ")
			name = cmp.Or(strings.TrimRight(rules.Keep(name), "*"), "bond0") // the file does not name its bond
			return &bonding{host: h, bond: name, subject: name}
		},
		Rules: []rules.Rule[*bonding]{
			{Pattern: `Bonding Mode: (?:[\w -]+ \()?(round-robin|active-backup|xor|broadcast|IEEE 802.3ad|transmit load|adaptive load)`, Do: func(b *bonding, m rules.Match) {
				b.subject = b.bond
				makeBond(rules.Interface(b.host, b.bond, m)).Mode = modesInProc[m.Group(1)]
			}},
			{Pattern: `Primary Slave: ` + ifname, Inside: true,
				Do: onBond(func(bond *facts.Bond, name string) { bond.Primary = name })},
			{Pattern: `Currently Active Slave: ` + ifname,
				Do: onBond(func(bond *facts.Bond, name string) { bond.ActiveSlave = name })},
			{Pattern: `Slave Interface: ` + ifname, Do: func(b *bonding, m rules.Match) {
				b.subject = m.Group(1)
				enslave(b.host, b.subject, b.bond, m)
			}},
			{Pattern: `MII Status: (up|down)`, Inside: true, Do: func(b *bonding, m rules.Match) {
				iface := rules.Interface(b.host, b.subject, m)
				iface.Carrier, iface.Source = new(m.Group(1) == "up"), m.Source()
			}},
		},
	}.Format()
}

var modesInProc = map[string]string{
	"round-robin": "balance-rr", "active-backup": "active-backup", "xor": "balance-xor", "broadcast": "broadcast",
	"IEEE 802.3ad": "802.3ad", "transmit load": "balance-tlb", "adaptive load": "balance-alb",
}
