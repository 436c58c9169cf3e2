package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/portuse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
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
		targets := inFront(setup.Targets, func(t facts.Target) bool { return isOfVerdict(r, t.Name) })
		ports, mounts := portsByInterest(setup, targets), mountsByInterest(setup, targets)
		m.system(host)
		m.adapters(setup, ports)
		m.interfaces(setup, targets, ports)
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
			text += ", " + units.Length(units.Seconds(*uptime)) + " after boot"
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

// portsByInterest puts the first target's ports first, and then the others in use.
func portsByInterest(host *facts.Host, targets []facts.Target) []portuse.Port {
	ports := inFront(portuse.Of(host), func(p portuse.Port) bool { return p.InUse })
	return inFront(ports, func(p portuse.Port) bool {
		isThrough := func(path *facts.Path) bool { return path.Device == p.Device.Name && path.Port == p.Number }
		return len(targets) > 0 && slices.ContainsFunc(targets[0].Paths(), isThrough)
	})
}

// mountsByInterest returns the targets' mounts or, with no target, all.
func mountsByInterest(host *facts.Host, targets []facts.Target) (mounts []*facts.Mount) {
	for _, target := range targets {
		if target.Mount != nil {
			mounts = append(mounts, target.Mount)
		}
	}
	if len(targets) == 0 {
		for i := range host.Mounts {
			mounts = append(mounts, &host.Mounts[i])
		}
	}
	return mounts
}

func isOfVerdict(r *diagnosis.Report, target string) bool {
	return r.Verdict.Code != "" && len(r.Findings) > 0 && slices.Contains(r.Findings[0].Targets, target)
}
