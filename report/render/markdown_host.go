package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/portuse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// hosts answers what a vendor asks first about each host: what it runs, and how it is set up.
func (m *markdown) hosts(r *diagnosis.Report) {
	hosts := slices.DeleteFunc(slices.Clone(r.Facts), func(host *facts.Host) bool {
		h := host.Setup()
		return h.System.Kernel == "" && len(h.Devices)+len(h.Mounts) == 0 && h.Server == nil
	})
	hosts = inFront(hosts, func(h *facts.Host) bool { return h.Name == r.Verdict.Host })
	shown := m.brief(len(hosts))
	for _, host := range hosts[:shown] {
		m.paragraph("### " + prose(strings.TrimSpace("Host "+host.Name)))
		setup := host.Setup()
		ports := inFront(portuse.Of(setup), func(p portuse.Port) bool { return p.InUse })
		mounts := mountsByInterest(r, setup)
		m.system(host)
		m.adapters(setup, ports)
		m.interfaces(setup, ports)
		m.mounts(mounts)
		m.server(setup.Server)
		m.firewall(setup)
		m.counters(setup, ports, mounts)
	}
	m.more(len(hosts)-shown, "hosts")
}

// inFront moves the items of which the function holds to the front, and keeps the order otherwise.
func inFront[T any](items []T, isFirst func(T) bool) []T {
	var first, rest []T
	for _, item := range items {
		if isFirst(item) {
			first = append(first, item)
		} else {
			rest = append(rest, item)
		}
	}
	return append(first, rest...)
}

// known joins those of the parts that are not empty.
func known(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// labelled writes "MTU 9000", or "" for a value that was not observed.
func labelled[T comparable](format string, value T) string {
	var unknown T
	if value == unknown {
		return ""
	}
	return fmt.Sprintf(format, value)
}

func (m *markdown) system(host *facts.Host) {
	const unseen = "not seen"
	system := host.Setup().System
	var software []string
	for _, s := range system.Software {
		software = append(software, s.Name+" "+s.Version)
	}
	if s := host.Server; software == nil && s != nil {
		software = append(software, labelled("nfs-utils %s", s.UtilsVersion))
	}
	kernel := system.Kernel
	if system.Container != nil && *system.Container {
		kernel = known(kernel, "seen from a container")
	}
	m.items([][2]string{
		{"Date", cmp.Or(describeDate(host), unseen)},
		{"Kernel", cmp.Or(kernel, unseen)},
		{"Distribution", cmp.Or(system.Distribution, unseen)},
		{"RDMA stack", cmp.Or(describeStack(host.Setup()), unseen)},
		{"Software", cmp.Or(known(software...), unseen)},
	})
}

func describeDate(host *facts.Host) string {
	if run := host.Run; run != nil && !run.Started.Wall.IsZero() {
		text := run.Started.Wall.Format(timeWithZone)
		if uptime := run.Started.Uptime; uptime != nil {
			text += ", " + describeLength(time.Duration(*uptime*float64(time.Second))) + " after boot"
		}
		return text
	}
	collected := ""
	if !host.Collected.IsZero() {
		collected = "collected on " + host.Collected.Format(time.DateOnly)
	}
	return known(collected, labelled("the log ends at %s", fullTime(host.Log.End)))
}

// describeStack calls the modules in-box only if their taint or their files were seen, which lsmod does not show.
func describeStack(host *facts.Host) string {
	ofed := strings.TrimSuffix(host.System.OFED, ":")
	if host.Modules == nil {
		return ofed
	}
	var own, vendors []string
	for _, name := range slices.Sorted(maps.Keys(host.Modules.ByName)) {
		switch module := host.Modules.ByName[name]; {
		case module.State != facts.ModuleLoaded && module.State != facts.ModuleBuiltIn:
		case module.OutOfTree:
			vendors = append(vendors, strings.TrimSpace(name+" "+module.Version))
		default:
			own = append(own, name)
		}
	}
	origin := "loaded: %s"
	if host.Modules.Complete && host.Modules.Source.Name == "/proc/modules" {
		origin = "in-box: %s"
	}
	parts := []string{ofed, labelled("out of tree: %s", known(vendors...)), labelled(origin, known(own...))}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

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
			known(describePCIe(pci.Link), labelled("can do %s", describePCIe(pci.MaxLink))), describePortState(p.Port),
		})
	}
	for _, d := range host.Devices {
		if len(d.Ports) == 0 {
			rows = append(rows, []string{d.Name, known(d.Model, d.Board), d.Driver, d.Firmware, "", "not seen"})
		}
	}
	m.titledTable("Adapters", []string{"Port", "Model", "Driver", "Firmware", "PCIe", "Link"}, m.foldAlike(rows))
}

func describePCIe(link facts.PCIeLink) string {
	if link.Speed == 0 {
		return ""
	}
	return fmt.Sprintf("%g GT/s x%d", link.Speed, link.Width)
}

func describePortState(p *facts.Port) string {
	rate := ""
	if p.State != facts.PortDown { // A port that is down shows a default.
		rate = known(labelled("%g Gb/s", p.Rate), labelled("RDMA MTU %d", p.ActiveMTU))
	}
	return known(p.LinkLayer, string(p.State), p.PhysicalState, rate, p.Link.Text)
}

// foldAlike joins the rows that differ only in their first cell.
func (m *markdown) foldAlike(rows [][]string) (folded [][]string) {
	var names [][]string
	places := map[string]int{}
	for _, row := range rows {
		key := strings.Join(row[1:], "\n")
		at, isKnown := places[key]
		if !isKnown {
			at = len(folded)
			places[key], folded, names = at, append(folded, row), append(names, nil)
		}
		names[at] = append(names[at], row[0])
	}
	for i, row := range folded {
		row[0] = m.joinFew(names[i], ", ")
	}
	return folded
}

// interfaces lists those between the routes and the ports in use.
func (m *markdown) interfaces(host *facts.Host, ports []portuse.Port) {
	var names []string
	for _, target := range host.Targets {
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
			name, describeKind(link), labelled("%d", link.MTU), m.joinFew(addresses, ", "), describeFlowControl(link.FlowControl),
		})
	}
	m.titledTable("Interfaces", []string{"Name", "Kind", "MTU", "Addresses", "Flow control"}, rows)
}

func describeKind(link *facts.Interface) string {
	parts := []string{link.Kind, labelled("ID %d", link.VLAN), labelled("on %s", link.Parent), labelled("in %s", link.Master)}
	if bond := link.Bond; bond != nil {
		parts = append(parts, bond.Mode, labelled("of %s", diagnosis.List(bond.Slaves)), labelled("%s active", bond.ActiveSlave))
	}
	if ipoib := link.IPoIB; ipoib != nil {
		parts = append(parts, ipoib.Mode, labelled("P_Key %#04x", ipoib.PKey))
	}
	if link.Carrier != nil && !*link.Carrier {
		parts = append(parts, "no carrier")
	}
	return known(parts...)
}

func describeFlowControl(control *facts.FlowControl) string {
	if control == nil {
		return ""
	}
	var parts []string
	if control.PFC != nil {
		parts = append(parts, "PFC "+diagnosis.Priorities(*control.PFC))
	}
	if control.ECN != nil {
		parts = append(parts, "ECN "+diagnosis.Priorities(*control.ECN))
	}
	if control.Pause != nil {
		parts = append(parts, map[bool]string{true: "pause frames on", false: "pause frames off"}[*control.Pause])
	}
	return strings.Join(parts, "; ")
}

// mountsByInterest returns the mounts that were asked about or, if none was, all. Those of the verdict come first.
func mountsByInterest(r *diagnosis.Report, host *facts.Host) (mounts []*facts.Mount) {
	for _, target := range host.Targets {
		if target.Mount != nil {
			mounts = append(mounts, target.Mount)
		}
	}
	if len(host.Targets) == 0 {
		for i := range host.Mounts {
			mounts = append(mounts, &host.Mounts[i])
		}
	}
	return inFront(mounts, func(mount *facts.Mount) bool { return isOfVerdict(r, mount.MountPoint) })
}

func isOfVerdict(r *diagnosis.Report, target string) bool {
	return r.Verdict.Code != "" && len(r.Findings) > 0 && slices.Contains(r.Findings[0].Targets, target)
}

func (m *markdown) mounts(mounts []*facts.Mount) {
	var rows [][]string
	for _, mount := range mounts {
		name := fmt.Sprintf("%s:%s on %s", mount.Server, mount.Export, mount.MountPoint)
		rows = append(rows, []string{name, string(mount.Maker), spellOptions(mount.Options), spellOptions(mount.Requested)})
	}
	m.titledTable("Mounts", []string{"Mount", "Server", "Options in effect", "Asked for"}, m.foldAlike(rows))
}

// spellOptions puts a space after each comma, so that a table's cell can wrap.
func spellOptions(options map[string]string) string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(options)) {
		all = append(all, strings.TrimSuffix(name+"="+options[name], "="))
	}
	return known(all...)
}

func (m *markdown) server(s *facts.Server) {
	if s == nil {
		return
	}
	var listeners, settings []string
	for _, l := range s.Listeners {
		listeners = append(listeners, fmt.Sprint(l.Protocol, " ", l.Port))
	}
	if listeners == nil && s.ListenerList != nil {
		listeners = []string{"none"}
	}
	slices.Sort(listeners)
	for _, key := range slices.Sorted(maps.Keys(s.Config)) {
		settings = append(settings, key+"="+s.Config[key].Value)
	}
	threads := ""
	if s.Threads != nil {
		threads = strconv.Itoa(*s.Threads)
	}
	m.paragraph("#### NFS server")
	m.items([][2]string{
		{"Threads", threads},
		{"Listeners", known(slices.Compact(listeners)...)},
		{"nfs.conf", known(settings...)},
		{"svcrdma", spellCounters(s.Settings, "")},
		{"NFSv4 clients", labelled("%d", len(s.Clients))},
	})
	var rows [][]string
	for _, export := range s.Exports {
		rows = append(rows, []string{export.Path + " to " + export.Clients, strings.Join(export.Options, ", ")})
	}
	m.table([]string{"Export", "Options"}, m.foldAlike(rows))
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
