package adapters

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// commit adds the block to what other programs have said of the device.
func (l *listing) commit() {
	seen, sure := l.device, l.sure || l.command.Program == "ibstat"
	l.device, l.sure = facts.Device{}, false
	if !sure || seen.Name == "" && !slices.ContainsFunc(seen.Ports, func(p facts.Port) bool { return p.State != "" }) {
		return
	}
	for i := range seen.Ports {
		settleLinkLayer(&seen.Ports[i])
	}
	if seen.Name == "" && len(seen.Ports) > 0 {
		seen.Source = seen.Ports[0].Source
	}
	known := rules.Entry(&l.host.Devices, maxDevices, facts.Device{
		Name: seen.Name, Source: seen.Source,
	}, func(d *facts.Device) bool {
		return seen.Name != "" && d.Name == seen.Name && !differ(d, &seen)
	})
	known.IWARP = known.IWARP || seen.IWARP
	rules.Update(&known.Driver, seen.Driver)
	rules.Update(&known.Model, seen.Model)
	rules.Update(&known.Firmware, seen.Firmware)
	rules.Update(&known.NodeGUID, seen.NodeGUID)
	for _, port := range seen.Ports {
		if port.Number == 0 {
			rules.Append(&known.Ports, maxPorts, port)
		} else {
			updatePort(portOf(known, port.Number, port.Source), port)
		}
	}
}

// settleLinkLayer allows for versions from before RoCE, which print no link layer, and drops the LIDs of 0 that
// Ethernet shows.
func settleLinkLayer(p *facts.Port) {
	switch {
	case p.LinkLayer == facts.LinkEthernet:
		p.LID, p.SMLID = nil, nil
	case p.SMLID != nil && *p.SMLID != 0:
		p.LinkLayer = facts.LinkInfiniBand
	}
}

// differ reports whether two blocks with one name show different adapters, and so different machines.
func differ(a, b *facts.Device) bool {
	conflict := func(x, y string) bool { return x != y && strings.Trim(x, "0x") != "" && strings.Trim(y, "0x") != "" }
	for _, p := range a.Ports {
		for _, q := range b.Ports {
			if p.Number == q.Number && conflict(p.GUID, q.GUID) {
				return true
			}
		}
	}
	return conflict(a.NodeGUID, b.NodeGUID)
}

func updatePort(known *facts.Port, seen facts.Port) {
	if seen.State != "" {
		if known.State != "" && known.State != seen.State { // what went with the earlier state no longer holds
			known.PhysicalState, known.LID, known.SMLID, known.Rate, known.Width, known.Speed = "", nil, nil, 0, 0, ""
			known.Link = facts.LinkStatus{}
		}
		known.State, known.Source = seen.State, seen.Source
	}
	rules.Update(&known.PhysicalState, seen.PhysicalState)
	rules.Update(&known.Link, seen.Link)
	rules.Update(&known.LinkLayer, seen.LinkLayer)
	rules.Update(&known.Rate, seen.Rate)
	rules.Update(&known.RateSource, seen.RateSource)
	rules.Update(&known.Width, seen.Width)
	rules.Update(&known.Speed, seen.Speed)
	rules.Update(&known.LID, seen.LID)
	rules.Update(&known.SMLID, seen.SMLID)
	rules.Update(&known.GUID, seen.GUID)
	rules.Update(&known.ActiveMTU, seen.ActiveMTU)
	rules.Update(&known.MTUSource, seen.MTUSource)
	rules.Update(&known.MaxMTU, seen.MaxMTU)
	rules.Update(&known.Interface, seen.Interface)
	for _, gid := range seen.GIDs {
		addGID(known, gid)
	}
}
