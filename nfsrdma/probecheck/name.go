package probecheck

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// serverMoved judges a name only where NFS is gone from the address. A name may well have many.
var serverMoved = diagnosis.Check{
	For: condition.ServerMoved, Weight: unlessMountReads,
	Run: onProbe(func(p probed) {
		if p.TCP.NFS == nil || p.serverAnswers() && !p.nfsdAbsent() || p.established() > 0 || p.ownFirewallHides() {
			return
		}
		if p.Target.Mount == nil {
			p.compareNameWithMounts()
			return
		}
		lookup := p.Lookup
		if lookup == nil || lookup.Rotates || len(lookup.Addresses) == 0 ||
			slices.Contains(lookup.Addresses, p.Target.Address.WithZone("")) {
			return
		}
		p.Report(diagnosis.Sighting{
			Title: fmt.Sprintf("%s now resolves to %s, but %s still calls its old address %s",
				p.Target.Mount.Server, listAddresses(lookup.Addresses), p.Target.Mount.MountPoint, p.server()),
			Evidence: append(p.lookupEvidence(), p.Target.Mount.Source),
			Names:    diagnosis.Names{"new_address": lookup.Addresses[0].String()},
		})
	}),
}

// compareNameWithMounts is for an export that is to be mounted by a name.
func (p probed) compareNameWithMounts() {
	for _, m := range p.Host.Mounts {
		if strings.EqualFold(m.Server, p.Target.Server) && m.OverRDMA() && m.Address.IsValid() &&
			m.Address != p.Target.Address && m.Address.Is4() == p.Target.Address.Is4() {
			p.Report(diagnosis.Sighting{
				Condition: condition.NameMisleads,
				Title: fmt.Sprintf("%s resolves to %s, where NFS does not answer, but %s has it at %v",
					m.Server, p.server(), m.MountPoint, m.Address),
				Evidence: []facts.Source{m.Source},
				Names:    diagnosis.Names{"server_name": m.Server, "held_address": m.Address.String()},
			})
			return
		}
	}
}

func (p probed) lookupEvidence() []facts.Source {
	lookup := p.Lookup
	if lookup == nil || p.Target.Mount == nil {
		return nil
	}
	text := p.Target.Mount.Server + " is " + listAddresses(lookup.Addresses)
	switch {
	case lookup.Error != "":
		text = p.Target.Mount.Server + ": " + lookup.Error
	case lookup.Rotates:
		text += ", in turn; a new mount would take one of those"
	}
	return []facts.Source{{Name: "resolver", Text: text}}
}

func listAddresses(addresses []netip.Addr) string {
	var words []string
	for _, address := range addresses {
		words = append(words, address.String())
	}
	return diagnosis.ShortList(words)
}
