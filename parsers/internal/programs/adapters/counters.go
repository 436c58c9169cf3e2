package adapters

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// sysfsNames translates the error counters of infiniband-diags, after sysfsName has cut what its versions spell
// differently.
var sysfsNames = map[string]string{
	"SymbolError": "symbol_error", "SymbolErrors": "symbol_error", "LinkErrorRecovery": "link_error_recovery", "LinkRecovers": "link_error_recovery",
	"LinkDowned": "link_downed", "RcvErrors": "port_rcv_errors",
	"RcvRemotePhysicalErrors": "port_rcv_remote_physical_errors", "RcvRemotePhysErrors": "port_rcv_remote_physical_errors",
	"RcvSwitchRelayErrors": "port_rcv_switch_relay_errors", "RcvSwRelayErrors": "port_rcv_switch_relay_errors",
	"XmitDiscards": "port_xmit_discards", "XmtDiscards": "port_xmit_discards",
	"XmitConstraintErrors": "port_xmit_constraint_errors", "XmtConstraintErrors": "port_xmit_constraint_errors",
	"RcvConstraintErrors":      "port_rcv_constraint_errors",
	"LocalLinkIntegrityErrors": "local_link_integrity_errors", "LinkIntegrityErrors": "local_link_integrity_errors",
	"ExcessiveBufferOverrunErrors": "excessive_buffer_overrun_errors", "ExcBufOverrunErrors": "excessive_buffer_overrun_errors",
	"VL15Dropped": "VL15_dropped", "XmitWait": "port_xmit_wait", "XmtWait": "port_xmit_wait",
	"XmitPkts": "port_xmit_packets", "XmtPkts": "port_xmit_packets",
}

func sysfsName(field string) string {
	return sysfsNames[strings.TrimSuffix(strings.TrimPrefix(field, "Port"), "Counter")]
}

// tally reads counters: perfquery, ibqueryerrors, ibdiagnet, ethtool -S, show_counters, rdma statistic,
// and the files of sysfs as grep prints them.
type tally struct {
	host *facts.Host
	// device and port are what the last heading named.
	device string
	port   int
	// node and guid are what ibqueryerrors last named.
	node, guid string
	// hardware says that show_counters' heading came before.
	hardware bool
}

// statisticWords wake the parser for lines of "name: value", of which grep may have left a few.
var statisticWords = []string{
	"_phy: ", "_pause: ", "_discard: ", "_discards: ", "pause_storm_", ".nic: ", "rx_fcs_err_frames", "rx_pcs_symbol_err",
	"rx_fec_uncorrectable_blocks", "link_down_events", "rx_discard_packets_cos", "pfc_ena_frames_pri",
	"out_of_sequence: ", "_seq_err: ", "local_ack_timeout_err: ", "duplicate_request: ", "roce_adp_retrans: ",
}

func countersFormat() parse.Format {
	return rules.Grammar[*tally]{
		Name:     "port counters",
		Commands: []string{"perfquery", "ibqueryerrors", "show_counters"},
		Owns: func(c *parse.Command) bool {
			return c.Program == "perfquery" ||
				c.Program == "rdma" && len(c.Args) > 0 && strings.HasPrefix(c.Args[0], "stat")
		},
		Start: func(h *facts.Host, _ *parse.Command) *tally { return &tally{host: h} },
		Rules: []rules.Rule[*tally]{
			{Pattern: `Port (?:extended )?counters: (?:Lid (\w+)|DR path .{1,80}?) port (\d+)`,
				Keys: []string{" counters: Lid", " counters: DR"}, Do: (*tally).queried},
			{Pattern: `\b(\w+):\.+(\d+)\b`, Keys: []string{":."},
				Wakes: []string{"Counter:.", "Pkts:.", "Errors:.", "Discards:.", "LinkDowned:."},
				Do:    func(t *tally, m rules.Match) { t.count(sysfsName(m.Group(1)), m.Count(2), m) }},

			{Pattern: `Errors for (?:0x[0-9a-f]+ )?"([^"]*)"`, Keys: []string{"Errors for 0x", `Errors for "`},
				Do: func(t *tally, m rules.Match) {
					t.node = nodeName(m.Group(1))
				}},
			{Pattern: `GUID (0x[0-9a-f]+) port (\d+|ALL):`, Keys: []string{"GUID 0x"},
				Do: func(t *tally, m rules.Match) {
					if t.port = m.Int(2); m.Group(2) == "ALL" {
						t.port = allPorts
					}
					t.nameNode(fullGUID(m.Group(1)))
				}},
			{Pattern: `\[(\w+) == (\d+)`, Keys: []string{" == "}, Inside: true, Do: func(t *tally, m rules.Match) {
				// Most ports of a busy fabric have waited, and would crowd out those with errors.
				if name := sysfsName(m.Group(1)); name != "port_xmit_wait" && t.port != allPorts {
					t.count(name, m.Count(2), m)
				}
			}},

			{Pattern: `infiniband/([\w.-]+)/ports/(\d+)/(?:hw_)?counters/(\w+): ?(\d+)`, Keys: []string{"counters/"},
				Do: func(t *tally, m rules.Match) {
					t.device, t.port = m.Group(1), m.Int(2)
					t.count(m.Group(3), m.Count(4), m)
				}},
			{Pattern: `Port (\d+) hw counters:`, Keys: []string{" hw counters:"}, Do: (*tally).showCounters},
			{Pattern: `\b([A-Za-z][\w.]*): (\d+)\b`, Keys: []string{": "}, Wakes: statisticWords,
				Do: (*tally).statistic},
			{ // ibcheckerrors
				Pattern: `counter (\w+) = (\d+)\s+\(threshold \d+\) lid (\d+) port (\d+)`, Keys: []string{"(threshold "},
				Do: func(t *tally, m rules.Match) {
					if t.device, t.port = byLID(m.Group(3)), m.Int(4); t.port != allPorts {
						t.count(sysfsName(m.Group(1)), m.Count(2), m)
					}
				},
			},
			{ // ibdiagnet's list of the counters that are too high
				Pattern: `\blid=(0x[0-9a-f]+) (?:guid=\S+ )?dev=\d+ (?:Port=|\S*/P)(\d+)`, Keys: []string{" lid=0x"},
				Do: func(t *tally, m rules.Match) { t.device, t.port = byLID(m.Group(1)), m.Int(2) },
			},
			{Pattern: `\b([a-z]+_[a-z_]+?)(?:_counter)? : (\w+)`, Keys: []string{" : "}, Inside: true,
				Do: func(t *tally, m rules.Match) {
					if t.device != "" {
						t.count(m.Group(1), uint64(m.Int(2)), m)
					}
				}},
			{Pattern: `\blink ([\w.-]+)/(\d+)\b`, Inside: true,
				Do: func(t *tally, m rules.Match) { t.device, t.port = m.Group(1), m.Int(2) }},
			{Pattern: `\b([a-z]+_\w+) (\d+)\b`, Keys: []string{"_"}, Inside: true, Do: func(t *tally, m rules.Match) {
				if m.Line.Command.Program == "rdma" && t.device != "" {
					t.count(m.Group(1), m.Count(2), m)
				}
			}},
		},
	}.Format()
}

// allPorts is the number under which a switch gives the sum of its ports.
const allPorts = 255

// nameNode keeps nodes apart that have one description, as switches often do.
func (t *tally) nameNode(guid string) {
	t.device, t.guid = cmp.Or(t.node, nodePrefix+guid), guid
	if slices.ContainsFunc(t.host.Devices, func(d facts.Device) bool { return d.Name == t.device && d.NodeGUID != guid }) {
		t.device += " " + guid
	}
}

// queried reads perfquery's heading, whose LID may be that of a port seen before.
func (t *tally) queried(m rules.Match) {
	t.device, t.port = byLID(m.Group(1)), m.Int(2)
	for _, d := range t.host.Devices {
		for _, port := range d.Ports {
			if port.LID != nil && *port.LID == m.Int(1) && port.Number == t.port {
				t.device = d.Name
			}
		}
	}
}

func (t *tally) showCounters(m rules.Match) {
	t.device, t.port, t.hardware = "", m.Int(1), true
	c := m.Line.Command
	if c.Program == "show_counters" && len(c.Args) == 1 && strings.Count(c.Text, c.Program) == 1 {
		t.device = rules.Keep(c.Args[0])
	}
}

// statistic reads a line of ethtool -S or of show_counters.
func (t *tally) statistic(m rules.Match) {
	name := m.Group(1)
	switch {
	case t.hardware && counters.IsRDMA(name):
		t.count(name, m.Count(2), m)
	case counters.IsEthernet(name):
		device, iface := "", rules.InterfaceArgument(m.Line.Command)
		if iface != "" {
			device = InterfacePrefix + iface
		}
		port := portOf(deviceOf(t.host, device, m.Source()), 0, m.Source())
		port.Interface = iface
		record(port, name, m.Count(2), iface != "", m)
	case counters.IsRDMA(name) && name != "rx_out_of_buffer": // in ethtool -S, that is the IP stack's ring
		t.count(name, m.Count(2), m)
	}
}

// InterfacePrefix starts the name of a device that is known only by the statistics of its interface.
const InterfacePrefix = "interface "

func (t *tally) count(name string, value uint64, m rules.Match) {
	if name == "" {
		return
	}
	device := deviceOf(t.host, t.device, m.Source())
	if strings.HasPrefix(t.device, nodePrefix) {
		device.NodeGUID = t.guid
	}
	record(portOf(device, t.port, m.Source()), name, value, t.device != "", m)
}

// record keeps a counter's last reading and, if an earlier one is surely of the same port, how far it rose.
func record(port *facts.Port, name string, value uint64, samePort bool, m rules.Match) {
	const most = 200
	if port.Counters == nil {
		port.Counters, port.CounterSources = facts.Counters{}, map[string]facts.Source{}
	}
	earlier, read := port.Counters[name]
	if !read && len(port.Counters) == most {
		return
	}
	if read && value > earlier && samePort {
		if port.CounterChanges == nil {
			port.CounterChanges = facts.Counters{}
		}
		port.CounterChanges[name] += value - earlier
	}
	if port.Counters[name] = value; value > 0 {
		port.CounterSources[name] = m.Source()
	}
}
