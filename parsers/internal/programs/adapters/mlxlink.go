package adapters

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// statusOpcodes sorts the firmware's status opcodes, after mstflint's description of the PDDR register and the
// table in mlx5's en_ethtool.c. The recommendation's words come from the firmware, and differ with its version.
var statusOpcodes = map[facts.LinkTrouble][]int{
	facts.LinkClosed:      {1, 1033, 1034},
	facts.LinkNoCable:     {1024},
	facts.LinkNoPartner:   {2, 36, 57, 60},
	facts.LinkNoAgreement: {3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 38, 39, 62, 63, 64, 65, 66, 69},
	facts.LinkBadSignal:   {15, 17, 42, 48, 49, 52, 70},
	facts.LinkBadCable:    {16, 20, 1025, 1026, 1027, 1028, 1029, 1031, 1032, 1042, 1047, 1048, 1050, 1051, 1052, 1053},
	facts.LinkTooHot:      {1030},
	facts.LinkSlowed:      {24, 25, 26, 27, 28, 29, 30, 31, 32, 34, 35, 1043, 1044, 1045, 1046},
}

// laneRates gives a lane's rate in Gb/s.
var laneRates = map[string]float64{
	"SDR": 2.5, "DDR": 5, "QDR": 10, "FDR10": 10, "FDR": 14, "EDR": 25, "HDR": 50, "NDR": 100, "XDR": 200,
}

// mlxlink reads mlxlink and its open twin mstlink.
type mlxlink struct {
	host    *facts.Host
	command *parse.Command
	// seen is the port of the current block, and is nil before the first.
	seen *facts.Port
}

func mlxlinkFormat() parse.Format {
	field := func(pattern string, set func(*facts.Port, rules.Match)) rules.Rule[*mlxlink] {
		return rules.Rule[*mlxlink]{Pattern: pattern, Inside: true, Do: func(r *mlxlink, m rules.Match) {
			set(r.port(m), m)
		}}
	}
	counter := func(label, name string) rules.Rule[*mlxlink] {
		return field(label+` : (\d+)`, func(p *facts.Port, m rules.Match) { record(p, name, m.Count(1), false, m) })
	}
	return rules.Grammar[*mlxlink]{
		Name:     "mlxlink",
		Commands: []string{"mlxlink", "mstlink"},
		Start:    func(h *facts.Host, c *parse.Command) *mlxlink { return &mlxlink{host: h, command: c} },
		End:      (*mlxlink).commit,
		Rules: []rules.Rule[*mlxlink]{
			{Pattern: `Operational Info\b`, Do: func(r *mlxlink, _ rules.Match) { r.commit() }},
			field(`\bState : (Active|Polling|Disable|Physical LinkUp|Close port|Port PLL Down|Sleep|Rx disable|`+
				`Signal detect|Receiver detect|Sync peer|Negotiation|Training)`, func(p *facts.Port, m rules.Match) {
				p.State, p.Source = cmp.Or(logicalState(m.Group(1)), facts.PortDown), m.Source()
				p.PhysicalState = physicalState(m.Group(1))
			}),
			field(`Physical state : ETH_`, func(p *facts.Port, _ rules.Match) { p.LinkLayer = facts.LinkEthernet }),
			field(`\bSpeed : IB-([A-Z]DR(?:10)?)`, func(p *facts.Port, m rules.Match) {
				p.LinkLayer, p.Speed, p.RateSource = facts.LinkInfiniBand, m.Group(1), m.Source()
			}),
			field(`\bSpeed : (\d+)G`, func(p *facts.Port, m rules.Match) {
				p.LinkLayer, p.Rate, p.RateSource = facts.LinkEthernet, m.Float(1), m.Source()
			}),
			field(`\bWidth : (\d+)x`, func(p *facts.Port, m rules.Match) { p.Width = m.Int(1) }),
			{Pattern: `Status Opcode : (\d+)`, Wakes: []string{"Status Opcode"}, Do: (*mlxlink).status},
			field(`Recommendation : (.+?)\.?(?: Tool Information.*| Module Info.*|$)`,
				func(p *facts.Port, m rules.Match) { p.Link.Text, p.Link.Source = m.Group(1), m.Source() }),
			counter("Symbol Errors", "symbol_error"),
			counter("Link Down Counter", "link_downed"),
			counter("Link Error Recovery Counter", "link_error_recovery"),
			// With -m, dozens of lines on the module stand before the counters.
			{Pattern: ` : `, Keys: []string{" : "}, Inside: true},
		},
	}.Format()
}

func (r *mlxlink) port(m rules.Match) *facts.Port {
	if r.seen == nil {
		r.seen = &facts.Port{Source: m.Source()}
	}
	return r.seen
}

func (r *mlxlink) status(m rules.Match) {
	port := r.port(m)
	port.Link = facts.LinkStatus{Text: "status opcode " + m.Group(1), Source: m.Source()}
	for trouble, opcodes := range statusOpcodes {
		if slices.Contains(opcodes, m.Int(1)) {
			port.Link.Trouble = trouble
		}
	}
}

// device returns what -d names. Only an RDMA device's name is one that other programs know.
func (r *mlxlink) device() (name string, port int) {
	at := slices.IndexFunc(r.command.Args, func(arg string) bool { return arg == "-d" || arg == "--device" })
	if at < 0 || at+1 == len(r.command.Args) || strings.Count(r.command.Text, r.command.Program) > 1 {
		return "", 0
	}
	name = rules.Keep(r.command.Args[at+1])
	if strings.HasPrefix(name, "mlx5_") && !strings.Contains(name, "$") {
		return name, 1
	}
	return "device " + name, 0
}

func (r *mlxlink) commit() {
	seen := r.seen
	r.seen = nil
	if seen == nil || seen.State == "" && seen.Link.Text == "" && seen.Counters == nil {
		return
	}
	if seen.LinkLayer == facts.LinkInfiniBand {
		seen.Rate = laneRates[seen.Speed] * float64(seen.Width)
	}
	name, number := r.device()
	device := rules.Entry(&r.host.Devices, maxDevices, facts.Device{Name: name, Source: seen.Source},
		func(d *facts.Device) bool { return name != "" && d.Name == name })
	known := portOf(device, number, seen.Source)
	// mlxlink's Active is the physical link's, and says nothing of the subnet manager.
	if seen.State == facts.PortActive && (known.State == facts.PortInit || known.State == facts.PortArmed) {
		seen.State = ""
	}
	updatePort(known, *seen)
	if known.Counters == nil {
		known.Counters, known.CounterSources = seen.Counters, seen.CounterSources
	}
}
