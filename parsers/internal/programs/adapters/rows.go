package adapters

import (
	"cmp"
	"net/netip"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// rows reads the programs that print a line for each port or GID: rdma, ibdev2netdev and show_gids.
type rows struct {
	host    *facts.Host
	command *parse.Command
}

// gidTypes is by the version of RoCE.
var gidTypes = map[string]string{"1": facts.GIDRoCEv1, "2": facts.GIDRoCEv2}

func rowsFormat() parse.Format {
	const name = `([A-Za-z][\w.-]*)`
	return rules.Grammar[*rows]{
		Name:     "RDMA ports",
		Commands: []string{"rdma", "ibdev2netdev", "show_gids"},
		Owns:     func(c *parse.Command) bool { return listsAllDevices(c) && !strings.HasPrefix(c.Program, "ibstat") },
		Start:    func(h *facts.Host, c *parse.Command) *rows { return &rows{h, c} },
		Silent:   func(r *rows) { noteNoDevices(r.host, r.command) },
		Rules: []rules.Rule[*rows]{
			{
				Pattern: name + `/(\d+):? (?:subnet_prefix \S+ )?(?:lid (\d+) sm_lid (\d+) lmc \d+ )?state (\w+) physical_state (\w+)(?: netdev ([\w.-]+))?`,
				Keys:    []string{"physical_state"}, Do: (*rows).link,
			},
			{Pattern: `\d+: ` + name + `: node_type (\w+)(?: protocol \w+)?(?: fw (\S+))? node_guid (\S+)`,
				Keys: []string{"node_type "}, Do: func(r *rows, m rules.Match) {
					d := deviceOf(r.host, m.Group(1), m.Source())
					d.IWARP, d.Firmware, d.NodeGUID = m.Group(2) == "rnic", m.Group(3), guid(m.Group(4))
				}},
			{
				Pattern: name +
					` (?:\(MT\d+ - .{0,200}? fw \S+ )?port (\d+) (?:\((\w+) ?\) )?==> ([\w.-]+) \((Up|Down)\)`,
				Keys: []string{" ==> "}, Do: (*rows).netdev,
			},
			{
				Pattern: name + ` (\d+) (\d+) ((?:[0-9a-f]{4}:){7}[0-9a-f]{4})(?: \d+\.\d+\.\d+\.\d+)? v([12])\b`,
				Keys:    []string{" v1", " v2"}, Wakes: []string{
					"fe80:0000:0000:0000:", "0000:0000:ffff:",
				}, Do: (*rows).gid,
			},
			{Pattern: `cannot access '?/sys/class/infiniband/?'?: No such file`,
				Keys: []string{"/sys/class/infiniband"}, Inside: true,
				Do: func(r *rows, m rules.Match) { r.host.DeviceList = new(m.Source()) }},
		},
	}.Format()
}

func (r *rows) link(m rules.Match) {
	seen := facts.Port{
		State: logicalState(m.Group(5)), PhysicalState: physicalState(m.Group(6)), Interface: m.Group(7),
		Source: m.Source(),
	}
	// The kernel reports LIDs for InfiniBand alone. A line that was cut has neither them nor an interface.
	if m.Group(3) != "" {
		seen.LinkLayer, seen.LID, seen.SMLID = facts.LinkInfiniBand, new(m.Int(3)), new(m.Int(4))
	} else if seen.Interface != "" {
		seen.LinkLayer = facts.LinkEthernet
	}
	updatePort(namedPort(r.host, m), seen)
}

// netdev reads ibdev2netdev, whose Up and Down are the interface's carrier.
func (r *rows) netdev(m rules.Match) {
	name, up := m.Group(4), m.Group(5) == "Up"
	seen := facts.Port{State: logicalState(m.Group(3)), Interface: name, Source: m.Source()}
	port := namedPort(r.host, m)
	if strings.HasPrefix(name, "en") || strings.HasPrefix(name, "eth") {
		seen.LinkLayer = facts.LinkEthernet
	}
	switch {
	case port.State != "":
	case up:
		seen.State = cmp.Or(seen.State, facts.PortActive)
	case seen.LinkLayer == facts.LinkEthernet: // an InfiniBand port can be active under an interface that is down
		seen.State = cmp.Or(seen.State, facts.PortDown)
	}
	updatePort(port, seen)
	if iface := rules.Interface(r.host, name, m); iface.Up == nil {
		iface.Carrier = &up
	}
}

func (r *rows) gid(m rules.Match) {
	gid := facts.GID{Index: m.Int(3), Value: m.Group(4), Type: gidTypes[m.Group(5)], Source: m.Source()}
	port := namedPort(r.host, m)
	// The interface is the last column, and empty on InfiniBand, where the next row may follow in its place.
	if words := strings.Fields(rules.Keep(m.Rest())); len(words) > 0 &&
		(len(words) == 1 || rules.Number(words[1]) == 0) && !strings.Contains(words[0], "=") {
		gid.Interface, port.LinkLayer = words[0], facts.LinkEthernet
	}
	addGID(port, gid)
}

func addGID(port *facts.Port, gid facts.GID) {
	address, err := netip.ParseAddr(gid.Value)
	if err != nil || address.IsUnspecified() {
		return
	}
	known := rules.Entry(&port.GIDs, maxGIDs, gid, func(g *facts.GID) bool { return g.Index == gid.Index })
	known.Value, known.Source = address.String(), gid.Source
	rules.Update(&known.Type, gid.Type)
	rules.Update(&known.Interface, gid.Interface)
}
