package network

import (
	"cmp"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// config reads the stanzas of Debian's /etc/network/interfaces, and ifcfg files. They say what is meant
// to be, and so never whether an interface is up.
type config struct {
	host *facts.Host
	stanza
}

// stanza holds the settings of one interface, which may come in any order.
type stanza struct {
	name, address, mask, master, mode, primary, ipoibMode string
	slaves                                                []string
	mtu                                                   int
	// first is the match that the interface is quoted by.
	first rules.Match
}

func configFormat() parse.Format {
	const quote = `["']?`
	setting := func(pattern string, field func(*stanza) *string, keys ...string) rules.Rule[*config] {
		return rules.Rule[*config]{
			Pattern: pattern, Keys: keys, Inside: true,
			Do: func(c *config, m rules.Match) { *field(&c.stanza) = m.Group(1) },
		}
	}
	return rules.Grammar[*config]{
		Name:  "network configuration",
		Owns:  func(c *parse.Command) bool { return strings.Contains(c.Text, "ifcfg-") },
		Start: func(h *facts.Host, _ *parse.Command) *config { return &config{host: h} },
		Rules: []rules.Rule[*config]{
			{Pattern: `\biface ` + ifname + ` inet6? (?:static|manual|dhcp)`,
				Wakes: []string{" inet static", " inet manual", " inet6 static"}, Do: (*config).start},
			{Pattern: `\bDEVICE=` + quote + ifname,
				Wakes: []string{"DEVICE=ib", "DEVICE=e", "DEVICE=bond", `DEVICE="`}, Do: (*config).start},
			setting(`\b(?:address |IPADDR0?=)`+quote+`([0-9a-f.:]+(?:/\d+)?)`,
				func(s *stanza) *string { return &s.address }, "address ", "IPADDR"),
			setting(`\b(?:netmask |NETMASK0?=|PREFIX0?=)`+quote+`([\d.]+)`, func(s *stanza) *string { return &s.mask },
				"netmask ", "NETMASK", "PREFIX"),
			setting(`\b(?:bond[-_]master |MASTER=)`+quote+ifname, func(s *stanza) *string { return &s.master },
				"master ", "MASTER="),
			setting(`\b(?:bond[-_]mode |mode=)([\w.-]+)`, func(s *stanza) *string { return &s.mode }, "mode ", "mode="),
			setting(`\b(?:bond[-_]primary |primary=)`+ifname, func(s *stanza) *string { return &s.primary }, "primary"),
			setting(`\b(?:echo |CONNECTED_MODE=)`+quote+`(connected|datagram|yes|no)\b`,
				func(s *stanza) *string { return &s.ipoibMode }, "echo ", "CONNECTED_MODE"),
			{Pattern: `^(?:bond[-_])?slaves ((?:[a-z]+\d\w* ?)+)`, Keys: []string{"slaves "}, Inside: true,
				Do: func(c *config, m rules.Match) { c.slaves = strings.Fields(m.Group(1)) }},
			{Pattern: `(?:^mtu |\bMTU=)` + quote + `(\d+)`, Keys: []string{"mtu ", "MTU="}, Inside: true,
				Do: func(c *config, m rules.Match) { c.mtu = m.Int(1) }},
		},
		End: (*config).commit,
	}.Format()
}

func (c *config) start(m rules.Match) {
	if c.name != "" {
		c.commit()
	}
	c.name, c.first = m.Group(1), m.Detach()
}

func (c *config) commit() {
	s := c.stanza
	c.stanza = stanza{}
	if s.name == "" || s.address == "" && s.master == "" && s.mode == "" && s.ipoibMode == "" {
		return // DEVICE= is also set in scripts and in udev's output
	}
	iface := rules.Interface(c.host, s.name, s.first)
	address, length, _ := strings.Cut(s.address, "/")
	addAddress(iface, address, maskLength(cmp.Or(length, s.mask, "32")))
	iface.MTU = cmp.Or(iface.MTU, s.mtu)
	switch s.ipoibMode {
	case "connected", "yes":
		makeIPoIB(iface).Mode = "connected"
	case "datagram", "no":
		makeIPoIB(iface).Mode = "datagram"
	}
	if s.mode != "" {
		bond := makeBond(iface)
		bond.Mode, bond.Primary, iface.Source = cmp.Or(bond.Mode, bondMode(s.mode)), cmp.Or(bond.Primary,
			s.primary), s.first.Source()
	}
	for _, slave := range s.slaves {
		enslave(c.host, slave, s.name, s.first)
	}
	if s.master != "" {
		enslave(c.host, s.name, s.master, s.first)
	}
}
