package adapters

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// listing reads the programs that print a block for each device, and in it one for each port.
type listing struct {
	host    *facts.Host
	command *parse.Command

	device facts.Device
	// sure says that the block has shown a line that only an RDMA tool prints.
	sure bool
	// laneRate is that of the current port, where the rate comes as a width and a speed.
	laneRate float64
	// mellanox says that the part number which follows is a model's.
	mellanox bool
}

type listingRule = rules.Rule[*listing]

func listingFormat() parse.Format {
	programs := []string{"ibstat", "ibstatus", "ibv_devinfo", "ibportstate", "opainfo", "mlxlink"}
	return rules.Grammar[*listing]{
		Name:     "RDMA devices",
		Commands: programs,
		Owns: func(c *parse.Command) bool {
			return slices.Contains(programs, c.Program) || c.Program == "cat" && strings.Contains(c.Text, "/infiniband/")
		},
		Start:  func(h *facts.Host, c *parse.Command) *listing { return &listing{host: h, command: c} },
		Rules:  slices.Concat(ibstatRules(), ibstatusRules(), portInfoRules(), vendorRules(), devinfoRules()),
		Silent: func(l *listing) { noteNoDevices(l.host, l.command) },
		End:    (*listing).commit,
	}.Format()
}

func (l *listing) startDevice(name string, m rules.Match) {
	l.commit()
	l.device, l.sure = facts.Device{Name: name, Source: m.Source()}, true
}

func (l *listing) startPort(number int, m rules.Match) *facts.Port {
	if number > 0 && slices.ContainsFunc(l.device.Ports, func(p facts.Port) bool { return p.Number == number }) {
		l.commit() // the next device, whose heading grep has taken out
	}
	l.laneRate = 0
	return rules.Entry(&l.device.Ports, maxPorts, facts.Port{Number: number, Source: m.Source()}, func(*facts.Port) bool { return false })
}

// port returns the port that a line describes. Its heading may have been left out.
func (l *listing) port(m rules.Match) *facts.Port {
	if m.Fresh {
		l.commit()
	}
	if len(l.device.Ports) == 0 {
		return l.startPort(0, m)
	}
	return &l.device.Ports[len(l.device.Ports)-1]
}

func (l *listing) setState(word string, m rules.Match) {
	port := l.port(m)
	if port.State != "" {
		port = l.startPort(0, m)
	}
	port.State, port.Source = logicalState(word), m.Source()
}

// onPort makes the action of a line that only an RDMA tool prints.
func onPort(set func(*facts.Port, rules.Match)) func(*listing, rules.Match) {
	return func(l *listing, m rules.Match) {
		set(l.port(m), m)
		l.sure = true
	}
}

// The actions that several programs' lines share. Each takes its value from the first group.
var (
	setPhysical  = onPort(func(p *facts.Port, m rules.Match) { p.PhysicalState = physicalState(m.Group(1)) })
	setLID       = onPort(func(p *facts.Port, m rules.Match) { p.LID = new(m.Int(1)) })
	setSMLID     = onPort(func(p *facts.Port, m rules.Match) { p.SMLID = new(m.Int(1)) })
	setLinkLayer = onPort(func(p *facts.Port, m rules.Match) { p.LinkLayer = linkLayer(m.Group(1)) })
)

func setState(l *listing, m rules.Match) {
	l.setState(m.Group(1), m)
	l.sure = true
}

func setWidth(l *listing, m rules.Match) {
	l.port(m).Width = m.Int(1)
	l.multiplyLanes(m)
}

func setLaneRate(l *listing, m rules.Match) {
	l.port(m).Speed = laneSpeeds[int(m.Float(1))]
	l.laneRate = m.Float(1)
	l.multiplyLanes(m)
}

func (l *listing) multiplyLanes(m rules.Match) {
	if port := l.port(m); port.Width > 0 && l.laneRate > 0 {
		port.Rate, port.RateSource = float64(port.Width)*l.laneRate, m.Source()
	}
}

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
	known := rules.Entry(&l.host.Devices, maxDevices, facts.Device{Name: seen.Name, Source: seen.Source}, func(d *facts.Device) bool {
		return seen.Name != "" && d.Name == seen.Name && !differ(d, &seen)
	})
	known.IWARP = known.IWARP || seen.IWARP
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

// settleLinkLayer allows for versions from before RoCE, which print no link layer, and drops the LIDs of 0 that Ethernet shows.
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
		}
		known.State, known.Source = seen.State, seen.Source
	}
	rules.Update(&known.PhysicalState, seen.PhysicalState)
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
