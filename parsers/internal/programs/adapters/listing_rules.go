package adapters

import (
	"cmp"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// ibstatRules follows ibstat.c in infiniband-diags.
func ibstatRules() []listingRule {
	return []listingRule{
		{Pattern: `\b(?:CA|iWARP RNIC):? ['‘]([\w.-]+)['’]`, Keys: []string{"CA", "RNIC"},
			Wakes: []string{"CA '", "CA: '", "CA ‘", "RNIC '"}, Do: func(l *listing, m rules.Match) {
				l.startDevice(m.Group(1), m)
				l.device.IWARP, l.sure = strings.HasPrefix(m.Group(0), "iWARP"), false // certificates have a CA too
			}},
		{Pattern: `CA type: (MT\d+|InfiniPath_\w+)?`,
			Do: func(l *listing, m rules.Match) { l.device.Model, l.sure = m.Group(1), true }},
		{Pattern: `Firmware version: (\d[\w.]*)`, Inside: true,
			Do: func(l *listing, m rules.Match) { l.device.Firmware = m.Group(1) }},
		{Pattern: `Node GUID: (0x[0-9a-f]{16})`, Inside: true,
			Do: func(l *listing, m rules.Match) { l.device.NodeGUID, l.sure = m.Group(1), true }},
		{Pattern: `\bPort (\d{1,2}):`, Wakes: []string{"Port 1:", "Port 2:"}, Do: func(l *listing, m rules.Match) {
			if m.Fresh {
				l.commit()
			}
			l.startPort(m.Int(1), m)
		}},
		{
			Pattern: `\bState: (Active|Down|Initializing|Armed)\b`, Keys: []string{
				"State: Active", "State: Down", "State: Initializing", "State: Armed",
			},
			Do: func(l *listing, m rules.Match) { l.setState(m.Group(1), m) },
		},
		{Pattern: `Physical state: (\w+)`, Do: setPhysical},
		{Pattern: `\bRate: ([\d.]+)(?: \((FDR10)\))?`, Inside: true, Do: func(l *listing, m rules.Match) {
			port := l.port(m)
			port.Rate, port.Speed, port.RateSource = m.Float(1), m.Group(2), m.Source()
		}},
		{Pattern: `Base lid: (\d+)`, Inside: true, Do: setLID},
		{Pattern: `SM lid: (\d+)`, Inside: true, Do: setSMLID},
		{Pattern: `Port GUID: (0x[0-9a-f]{16})`, Inside: true,
			Do: onPort(func(p *facts.Port, m rules.Match) { p.GUID = m.Group(1) })},
		{Pattern: `[lL]ink[ _]layer: (InfiniBand|IB|Ethernet)`, Keys: []string{"layer: "},
			Inside: true, Do: setLinkLayer},
		{Pattern: `stat of IB device '([\w.-]+)' failed(: \(?No such file)?`, Do: func(l *listing, m rules.Match) {
			// A name that was given may be mistyped, and a sound device may lack a file that ibstat reads.
			if len(l.command.Args) == 0 && m.Group(2) == "" {
				deviceOf(l.host, m.Group(1), m.Source()).Unresponsive = new(m.Source())
			}
		}},
	}
}

// ibstatusRules follows the script ibstatus, which prints the files of sysfs as they are.
func ibstatusRules() []listingRule {
	return []listingRule{
		{Pattern: `Infiniband device ['‘]([\w.-]+)['’] port (\d+)`, Do: func(l *listing, m rules.Match) {
			l.startDevice(m.Group(1), m)
			l.startPort(m.Int(2), m)
		}},
		{Pattern: `default gid: (?:[0-9a-f]{4}:){4}([0-9a-f:]{19})`,
			Do: onPort(func(p *facts.Port, m rules.Match) { p.GUID = guid(m.Group(1)) })},
		{Pattern: `base lid: (0x[0-9a-f]+)`, Inside: true, Do: setLID},
		{Pattern: `sm lid: (0x[0-9a-f]+)`, Inside: true, Do: setSMLID},
		{Pattern: `\b[1-5]: (DOWN|INIT|ARMED|ACTIVE)\b`, Keys: []string{"1: DOWN", "2: INIT", "3: ARMED", "4: ACTIVE"},
			Do: func(l *listing, m rules.Match) {
				l.setState(m.Group(1), m)
				l.sure = l.sure || l.command.Program == "ibstatus" || strings.Contains(l.command.Text, "/infiniband/")
			}},
		{Pattern: `\b[1-7]: (Sleep|Polling|Disabled|PortConfigurationTraining|LinkUp|LinkErrorRecovery)`,
			Keys: []string{": "}, Inside: true, Do: setPhysical},
		{Pattern: `([\d.]+) Gb/sec \((\d+)X(?: (\w+))?\)`, Keys: []string{"Gb/sec ("}, Inside: true,
			Do: onPort(func(p *facts.Port, m rules.Match) {
				p.Rate, p.Width, p.Speed, p.RateSource = m.Float(1), m.Int(2), cmp.Or(m.Group(3), "SDR"), m.Source()
			})},
		{Pattern: `Fatal error: (?:device '\*': sys files not found|No devices)`,
			Keys: []string{"sys files not found", "No devices"},
			Wakes: []string{
				"sys files not found", "error:  No devices",
			}, Do: func(l *listing, m rules.Match) { l.host.DeviceList = new(m.Source()) }},
	}
}

// devinfoRules follows devinfo.c in libibverbs.
func devinfoRules() []listingRule {
	return []listingRule{
		{Pattern: `hca_id: ([\w.-]+)`, Do: func(l *listing, m rules.Match) {
			l.startDevice(m.Group(1), m)
			noteListed(l.host, m.Group(1), m)
		}},
		{Pattern: `transport: iWARP`, Inside: true, Do: func(l *listing, _ rules.Match) { l.device.IWARP = true }},
		{Pattern: `fw_ver: (\d[\w.]*)`, Inside: true,
			Do: func(l *listing, m rules.Match) { l.device.Firmware = m.Group(1) }},
		{Pattern: `node_guid: ([0-9a-f:]{19})`, Inside: true,
			Do: func(l *listing, m rules.Match) { l.device.NodeGUID = guid(m.Group(1)) }},
		{Pattern: `vendor_id: 0x0*(?:2c9|15b3)\b`, Inside: true,
			Do: func(l *listing, _ rules.Match) { l.mellanox = true }},
		{Pattern: `vendor_part_id: (\d+)`, Inside: true, Do: func(l *listing, m rules.Match) {
			if l.mellanox {
				l.device.Model, l.mellanox = "MT"+m.Group(1), false
			}
		}},
		{Pattern: `\bport: (\d{1,2})\b`, Inside: true,
			Do: func(l *listing, m rules.Match) { l.startPort(m.Int(1), m) }},
		{Pattern: `\bPORT_(DOWN|INIT|ARMED|ACTIVE) \(\d\)`,
			Keys: []string{"PORT_DOWN (", "PORT_INIT (", "PORT_ARMED (", "PORT_ACTIVE ("}, Do: setState},
		{Pattern: `max_mtu: (\d+)`, Inside: true,
			Do: onPort(func(p *facts.Port, m rules.Match) { p.MaxMTU = m.Int(1) })},
		{Pattern: `active_mtu: (\d+)`, Inside: true,
			Do: onPort(func(p *facts.Port, m rules.Match) { p.ActiveMTU, p.MTUSource = m.Int(1), m.Source() })},
		{Pattern: `\bsm_lid: (\d+)`, Inside: true, Do: setSMLID},
		{Pattern: `port_lid: (\d+)`, Inside: true, Do: setLID},
		{Pattern: `active_width: (\d+)X`, Inside: true, Do: setWidth},
		{Pattern: `active_speed: ([\d.]+) Gbps`, Inside: true, Do: setLaneRate},
		{Pattern: `phys_state: ([A-Z_]+)`, Inside: true, Do: setPhysical},
		{Pattern: `GID\[ ?(\d+)\]: ([0-9a-f:.]+)(?:, (?:IB/)?RoCE v([12]))?`, Inside: true,
			Do: onPort(func(p *facts.Port, m rules.Match) {
				addGID(p, facts.GID{Index: m.Int(1), Value: m.Group(2), Type: gidTypes[m.Group(3)], Source: m.Source()})
			})},
		// With -v, a hundred lines of limits and flags stand between a device and its ports.
		{Pattern: `^(?:max_\w+:|\w+_caps?\w*:|[A-Z]+_[A-Z_]+\b)`, Keys: []string{"_"}, Inside: true},
	}
}

// portInfoRules reads ibportstate and smpquery portinfo, which may have asked any port of the fabric.
func portInfoRules() []listingRule {
	return []listingRule{
		{Pattern: `Port info: (?:Lid (\d+)|DR path .{1,80}?) port (\d+)`, Do: func(l *listing, m rules.Match) {
			l.startDevice(byLID(m.Group(1)), m)
			l.startPort(m.Int(2), m).LinkLayer = facts.LinkInfiniBand
		}},
		{Pattern: `PhysLinkState:\.+(\w+)`, Do: setPhysical},
		{Pattern: `\bLinkState:\.+(\w+)`, Do: setState},
		{Pattern: `\bSMLid:\.+(\w+)`, Inside: true, Do: setSMLID},
		{Pattern: `\bLid:\.+(\w+)`, Inside: true, Do: setLID},
		{Pattern: `LinkWidthActive:\.+(\d+)X`, Inside: true, Do: setWidth},
		{Pattern: `LinkSpeed(?:Ext2?)?Active:\.+([\d.]+) Gbps`, Inside: true, Do: setLaneRate},
		// The peer's port follows, and the fields in between are many.
		{Pattern: `^\w+:\.{3}`, Keys: []string{":..."}, Inside: true},
	}
}

// vendorRules reads the state of a port from Omni-Path's opainfo, and from Mellanox's hca_self_test.ofed.
func vendorRules() []listingRule {
	return []listingRule{
		{Pattern: `\b(hfi1_\d+):(\d) PortGU?ID:`, Keys: []string{" PortGID:", " PortGUID:"},
			Do: func(l *listing, m rules.Match) {
				l.startDevice(m.Group(1), m)
				l.startPort(m.Int(2), m)
			}},
		{Pattern: `PortState: (Active|Init|Armed|Down|Offline|Polling|Disabled|Training)`,
			Do: func(l *listing, m rules.Match) {
				l.setPhysicalOrLogical(m)
				if strings.HasPrefix(m.Rest(), " (LinkUp)") || strings.Contains(l.command.Text, "opainfo") {
					l.sure, l.device.Driver = true, "hfi1"
				}
			}},
		{
			Pattern: `Port State of Port #(\d) on H?CA #(\d+)(?: \(\w+\))? ?\.* (UP|DOWN|INIT)` +
				`(?: (\d+)X(?: ([A-Z]DR(?:10)?))?)?(?:[^(]{0,12}\((InfiniBand|Ethernet)\))?`,
			Do: (*listing).selfTestPort,
		},
	}
}

func (l *listing) selfTestPort(m rules.Match) {
	l.startDevice("adapter #"+m.Group(2), m)
	port := l.startPort(m.Int(1), m)
	port.State, port.LinkLayer = cmp.Or(logicalState(m.Group(3)), facts.PortActive), linkLayer(m.Group(6))
	if port.LinkLayer == facts.LinkInfiniBand {
		port.Width, port.Speed, port.Rate = m.Int(4), m.Group(5), m.Float(4)*laneRates[m.Group(5)]
	}
}

// setPhysicalOrLogical reads the one word in which a program gives the physical state until the link is up, and then
// the logical one.
func (l *listing) setPhysicalOrLogical(m rules.Match) {
	l.setState(string(cmp.Or(logicalState(m.Group(1)), facts.PortDown)), m).PhysicalState = physicalState(m.Group(1))
}

// byLID names a node that a program knows only by its LID, if by that.
func byLID(lid string) string {
	if lid == "" {
		return ""
	}
	return "LID " + lid
}
