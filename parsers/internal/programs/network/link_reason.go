package network

import (
	"cmp"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// linkReasons sorts ethtool's extended link states by how they start. The first that fits counts.
var linkReasons = []struct {
	start   string
	trouble facts.LinkTrouble
}{
	{"No cable", facts.LinkNoCable},
	{"Autoneg, No partner", facts.LinkNoPartner},
	{"Autoneg", facts.LinkNoAgreement},
	{"Link training failure", facts.LinkNoAgreement},
	{"Logical mismatch", facts.LinkNoAgreement},
	{"Bad signal integrity", facts.LinkBadSignal},
	{"Cable issue", facts.LinkBadCable},
	{"EEPROM issue", facts.LinkBadCable},
	{"Power budget exceeded", facts.LinkBadCable},
	{"Module", facts.LinkBadCable},
	{"Overheat", facts.LinkTooHot},
}

// linkReason reads "Link detected: no (Autoneg, No partner detected)".
func (r *interfaces) linkReason(m rules.Match) {
	iface := rules.Interface(r.host, cmp.Or(r.name, rules.InterfaceArgument(m.Line.Command), unnamed), m)
	iface.Carrier, iface.Source = new(false), m.Source()
	iface.Link = facts.LinkStatus{Text: m.Group(1), Source: m.Source()}
	for _, reason := range linkReasons {
		if strings.HasPrefix(m.Group(1), reason.start) {
			iface.Link.Trouble = reason.trouble
			return
		}
	}
}
