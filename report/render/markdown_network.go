package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/portuse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// adapters gives one row to the ports that are alike in all but their names.
func (m *markdown) adapters(host *facts.Host, ports []portuse.Port) {
	var rows [][]string
	for _, p := range ports {
		d, pci := p.Device, facts.PCIDevice{}
		if at := slices.IndexFunc(host.PCI, func(f facts.PCIDevice) bool { return f.Address == d.PCIAddress }); at >= 0 {
			pci = host.PCI[at]
		}
		name, driver := p.String(), d.Driver
		if p.Path != nil {
			name += " (on the path)"
		}
		if host.Modules != nil {
			driver = strings.TrimSpace(driver + " " + host.Modules.ByName[d.Driver].Version)
		}
		rows = append(rows, []string{
			name, known(d.Model, pci.Description, d.Board), driver, d.Firmware,
			known(diagnosis.PCIeLinkWords(pci.Link), labelled("can do %s", diagnosis.PCIeLinkWords(pci.MaxLink))),
			describePortState(p.Port),
		})
	}
	for _, d := range host.Devices {
		if len(d.Ports) == 0 {
			rows = append(rows, []string{d.Name, known(d.Model, d.Board), d.Driver, d.Firmware, "", "not seen"})
		}
	}
	m.titledTable("Adapters", []string{"Port", "Model", "Driver", "Firmware", "PCIe", "Link"}, m.foldAlike(rows))
}

func describePortState(p *facts.Port) string {
	rate := ""
	if p.State != facts.PortDown { // A port that is down shows a default.
		rate = known(labelled("%g Gb/s", p.Rate), labelled("RDMA MTU %d", p.ActiveMTU))
	}
	return known(p.LinkLayer, string(p.State), p.PhysicalState, rate, p.Link.Text)
}

// interfaces lists those between the routes and the ports in use.
func (m *markdown) interfaces(host *facts.Host, targets []facts.Target, ports []portuse.Port) {
	var names []string
	for _, target := range targets {
		for _, path := range target.Paths() {
			names = append(names, path.Interfaces...)
		}
	}
	for _, p := range ports {
		if p.InUse {
			names = append(names, p.Interface)
		}
	}
	var rows [][]string
	listed := map[string]bool{}
	for _, name := range names {
		link := host.Interface(name)
		if link == nil || listed[name] {
			continue
		}
		listed[name] = true
		var addresses []string
		for _, address := range link.Addresses {
			addresses = append(addresses, address.String())
		}
		rows = append(rows, []string{
			name, describeKind(link), labelled("%d", link.MTU), m.joinFew(addresses, ", "),
			diagnosis.FlowControlWords(link.FlowControl),
		})
	}
	m.titledTable("Interfaces", []string{"Name", "Kind", "MTU", "Addresses", "Flow control"}, rows)
}

func describeKind(link *facts.Interface) string {
	parts := []string{
		link.Kind, labelled("ID %d", link.VLAN), labelled("on %s", link.Parent), labelled("in %s", link.Master),
	}
	if bond := link.Bond; bond != nil {
		parts = append(parts, bond.Mode, labelled("of %s", diagnosis.List(bond.Slaves)),
			labelled("%s active", bond.ActiveSlave))
	}
	if ipoib := link.IPoIB; ipoib != nil {
		parts = append(parts, ipoib.Mode, labelled("P_Key %#04x", ipoib.PKey))
	}
	if link.Carrier != nil && !*link.Carrier {
		parts = append(parts, "no carrier")
	}
	return known(parts...)
}

// firewall quotes the host's own rules that NFS's packets meet, as far as a run has followed them.
func (m *markdown) firewall(host *facts.Host) {
	var tests []facts.FirewallTest
	for _, target := range host.Targets {
		for _, path := range target.Paths() {
			tests = append(tests, path.Firewall...)
		}
	}
	if s := host.Server; s != nil && s.Inspection != nil {
		tests = append(tests, s.Inspection.Firewall...)
	}
	var rows [][]string
	var rules []facts.Source
	for _, test := range inFront(tests, func(t facts.FirewallTest) bool { return t.Drops() }) {
		packets := fmt.Sprintf("%s port %d of %s", strings.ToUpper(test.Protocol), test.Port, test.Server)
		row := []string{packets, test.Interface, string(test.Outcome)}
		if !slices.ContainsFunc(rows, func(other []string) bool { return slices.Equal(row, other) }) {
			rows, rules = append(rows, row), append(rules, test.Rules...)
		}
	}
	if rules != nil {
		m.titledTable("Firewall", []string{"Packets to", "Interface", "The firewall"}, rows)
		m.quote(rules)
	}
}
