package network

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// interfaces reads ip address, ip link, ifconfig old and new, and ethtool.
type interfaces struct {
	host *facts.Host
	// name is the interface of the last heading.
	name string
}

type interfaceRule = rules.Rule[*interfaces]

func interfacesFormat() parse.Format {
	return rules.Grammar[*interfaces]{
		Name:     "network interfaces",
		Commands: []string{"ip", "ifconfig"},
		Start:    func(h *facts.Host, _ *parse.Command) *interfaces { return &interfaces{host: h} },
		Rules:    slices.Concat(ipRules(), ifconfigRules()),
	}.Format()
}

func (r *interfaces) start(name string, m rules.Match) *facts.Interface {
	r.name = name
	iface := rules.Interface(r.host, name, m)
	iface.Source = m.Source()
	return iface
}

// detail makes a rule for a line under an interface's heading.
func detail(pattern string, set func(*facts.Interface, rules.Match), keys ...string) interfaceRule {
	return interfaceRule{Pattern: pattern, Keys: keys, Inside: true, Do: func(r *interfaces, m rules.Match) {
		if iface := r.host.Interface(r.name); iface != nil {
			set(iface, m)
		}
	}}
}

func setAddress(iface *facts.Interface, m rules.Match) {
	addAddress(iface, m.Group(1), maskLength(m.Group(2)))
}

func ipRules() []interfaceRule {
	return []interfaceRule{
		{
			Pattern: `\b` + ifname +
				`(?:@([\w.-]+))?: <([A-Z_,-]*)> mtu (\d+)(?: \w*xdp\S*)?(?: qdisc \w+)?(?: master ([\w.-]+))?`,
			Keys: []string{"> mtu "}, Do: (*interfaces).ipHeading,
		},
		detail(`link/(ether|infiniband) `+hardwareAddress, func(iface *facts.Interface, m rules.Match) {
			if iface.HardwareAddress = m.Group(2); m.Group(1) == "infiniband" {
				makeIPoIB(iface)
			}
		}),
		{Pattern: `\bvf \d+ (?:link/\w+|MAC) \S+`, Inside: true},
		{Pattern: `\b\d+: ` + ifname + ` inet6? ` + anyAddress + `/(\d+)`, Keys: []string{" inet"}, Inside: true,
			Do: func(r *interfaces, m rules.Match) {
				addAddress(rules.Interface(r.host, m.Group(1), m), m.Group(2), m.Int(3)) // ip -o
			}},
		detail(`\binet6? (?:addr: )?`+anyAddress+`/(\d+)`, setAddress, "inet"),
		detail(`\bvlan protocol \S+ id (\d+)`, func(iface *facts.Interface, m rules.Match) {
			iface.Kind, iface.VLAN = "vlan", m.Int(1)
		}),
		detail(`\bipoib pkey (?:0x)?([0-9a-f]+) mode (\w+)`, func(iface *facts.Interface, m rules.Match) {
			*makeIPoIB(iface) = facts.IPoIB{PKey: uint16(rules.Number("0x" + m.Group(1))), Mode: m.Group(2)}
		}),
		detail(`\bbond mode ([\w.-]+)(?: active_slave ([\w.-]+))?`, func(iface *facts.Interface, m rules.Match) {
			bond := makeBond(iface)
			bond.Mode, bond.ActiveSlave = m.Group(1), m.Group(2)
		}),
		detail(`\bparentbus pci parentdev (\S+)`, func(iface *facts.Interface, m rules.Match) {
			iface.PCIAddress = m.Group(1)
		}),
		{
			Pattern: `^` + ifname + `(?:@([\w.-]+))? (UP|DOWN|UNKNOWN|LOWERLAYERDOWN)\b(?: ` + hardwareAddress +
				` <([A-Z_,-]*)>)?((?: [0-9a-f.:]+/\d+)*)`,
			Keys: []string{" UP", "DOWN", " UNKNOWN"}, Wakes: []string{
				"UNKNOWN        127.0.0.1/8", "UNKNOWN        00:00:",
			}, Do: (*interfaces).brief,
		},
	}
}

func (r *interfaces) ipHeading(m rules.Match) {
	iface, flags := r.start(m.Group(1), m), strings.Split(m.Group(3), ",")
	iface.MTU, iface.Master = m.Int(4), m.Group(5)
	setParent(iface, m.Group(2))
	setFlags(iface, flags, !slices.Contains(flags, "NO-CARRIER"))
	if slices.Contains(flags, "SLAVE") && iface.Master != "" && !strings.HasPrefix(iface.Master, "vrf") {
		enslave(r.host, iface.Name, iface.Master, m)
	}
}

// brief reads a row of ip -br.
func (r *interfaces) brief(m rules.Match) {
	if m.Group(4) == "" && m.Group(6) == "" && m.Line.Command.Program != "ip" {
		return
	}
	iface := r.start(m.Group(1), m)
	setParent(iface, m.Group(2))
	iface.Carrier = new(!strings.HasSuffix(m.Group(3), "DOWN"))
	if m.Group(4) != "" {
		iface.HardwareAddress = m.Group(4)
		setFlags(iface, strings.Split(m.Group(5), ","), *iface.Carrier)
	}
	for prefix := range strings.FieldsSeq(m.Group(6)) {
		address, length, _ := strings.Cut(prefix, "/")
		addAddress(iface, address, rules.Number(length))
	}
}

func setParent(iface *facts.Interface, name string) {
	// ip writes if7 for the peer of a veth in another namespace.
	if name != "NONE" && (!strings.HasPrefix(name, "if") || rules.Number(name[2:]) == 0) {
		iface.Parent = name
	}
}

func setFlags(iface *facts.Interface, flags []string, carrier bool) {
	up := slices.Contains(flags, "UP")
	if iface.Up, iface.Carrier = &up, &carrier; !up {
		iface.Carrier = nil
	}
	if slices.Contains(flags, "MASTER") && slices.Contains(flags, "BROADCAST") {
		makeBond(iface)
	}
}

// ifconfigRules leaves out IPoIB's hardware address, of which ifconfig gets the end wrong.
func ifconfigRules() []interfaceRule {
	const alias = `(?::\d+)?`
	return []interfaceRule{
		{Pattern: `\b` + ifname + alias + `: flags=\d+<([A-Z_,]*)> mtu (\d+)`, Keys: []string{": flags="},
			Do: func(r *interfaces, m rules.Match) {
				iface, flags := r.start(m.Group(1), m), strings.Split(m.Group(2), ",")
				setFlags(iface, flags, slices.Contains(flags, "RUNNING"))
				iface.MTU = m.Int(3)
			}},
		detail(`\binet `+ipv4+` netmask `+ipv4, setAddress),
		detail(`\binet6 `+anyAddress+` prefixlen (\d+)`, setAddress),
		detail(`\bether `+hardwareAddress, func(iface *facts.Interface, m rules.Match) {
			iface.HardwareAddress = m.Group(1)
		}),
		detail(`\(InfiniBand\)`, func(iface *facts.Interface, _ rules.Match) { makeIPoIB(iface) }, "(InfiniBand)"),

		{Pattern: `\b` + ifname + alias + ` Link encap:(\w+)(?: HWaddr ` + hardwareAddress + `)?`,
			Keys: []string{"Link encap:"}, Do: func(r *interfaces, m rules.Match) {
				if iface := r.start(m.Group(1), m); m.Group(2) == "Ethernet" {
					iface.HardwareAddress = strings.ToLower(m.Group(3))
				} else if m.Group(2) == "InfiniBand" || strings.HasPrefix(iface.Name, "ib") {
					makeIPoIB(iface)
				}
			}},
		detail(`\binet addr:`+ipv4+` (?:(?:Bcast|P-t-P):\S+ )?Mask:`+ipv4, setAddress),
		detail(`\b((?:(?:UP|BROADCAST|LOOPBACK|POINTOPOINT|RUNNING|NOARP|PROMISC|ALLMULTI|SLAVE|MASTER|MULTICAST) )+)MTU:(\d+)`, func(iface *facts.Interface, m rules.Match) {
			flags := strings.Fields(m.Group(1))
			setFlags(iface, flags, slices.Contains(flags, "RUNNING"))
			iface.MTU = m.Int(2)
		}, "MTU:"),

		{Pattern: `Settings for ` + ifname + `:`,
			Do: func(r *interfaces, m rules.Match) { r.name = rules.Interface(r.host, m.Group(1), m).Name }},
		{Pattern: `\d+base|link modes:|Auto-negotiation:`,
			Keys: []string{"base", "link modes:", "Auto-negotiation:"}, Inside: true},
		{Pattern: `Link detected: no \(([^)]+)\)`, Keys: []string{"Link detected: no ("}, Do: (*interfaces).linkReason},
		detail(`Link detected: (yes|no)`, func(iface *facts.Interface, m rules.Match) {
			iface.Carrier, iface.Source = new(m.Group(1) == "yes"), m.Source()
		}),
	}
}
