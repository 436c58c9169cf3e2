package adapters

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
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
	programs := []string{"ibstat", "ibstatus", "ibv_devinfo", "ibportstate", "opainfo"}
	return rules.Grammar[*listing]{
		Name:     "RDMA devices",
		Commands: programs,
		Owns: func(c *parse.Command) bool {
			return slices.Contains(programs, c.Program) ||
				c.Program == "cat" && strings.Contains(c.Text, "/infiniband/")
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
	return rules.Entry(&l.device.Ports, maxPorts, facts.Port{Number: number, Source: m.Source()},
		func(*facts.Port) bool { return false })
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

func (l *listing) setState(word string, m rules.Match) *facts.Port {
	port := l.port(m)
	if port.State != "" {
		port = l.startPort(0, m)
	}
	port.State, port.Source = logicalState(word), m.Source()
	return port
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
	port := l.port(m)
	port.Width = m.Int(1)
	l.multiplyLanes(port, m)
}

func setLaneRate(l *listing, m rules.Match) {
	port := l.port(m)
	port.Speed, l.laneRate = topology.SpeedName(m.Float(1)), m.Float(1)
	l.multiplyLanes(port, m)
}

func (l *listing) multiplyLanes(port *facts.Port, m rules.Match) {
	if port.Width > 0 && l.laneRate > 0 {
		port.Rate, port.RateSource = float64(port.Width)*l.laneRate, m.Source()
	}
}
