package expect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/redact"
)

func (e *Expectations) missingMounts(p *diagnosis.Pass) {
	// Only a run that surveyed the host has seen every mount.
	if p.Host.Run == nil || p.Host.DeviceList == nil {
		return
	}
	wasRedacted := func(m facts.Mount) bool { return redact.HasStandIn(e.Redactor.Real(m.MountPoint)) }
	for i, rule := range e.declared.Mounts {
		isMounted := func(m facts.Mount) bool { return !m.Covered && e.names(rule.Path, m.MountPoint) }
		switch {
		case rule.Path == "", slices.ContainsFunc(p.Host.Mounts, isMounted):
		case slices.ContainsFunc(p.Host.Mounts, wasRedacted):
			p.CannotTell("The mounts of a redacted bundle cannot be matched with the paths of --expect",
				"Analyze the plain bundle, with --redact if need be")
		default:
			wanted := e.Redactor.Place(rule.Path)
			title := "No NFS mount is at " + wanted + ", where one is expected"
			e.report(p, "mounts", i, &deviation{title: title, key: "path", wanted: wanted})
		}
	}
}

func (e *Expectations) covers(r *mountRule, host *facts.Host, m *facts.Mount) bool {
	if r.Path != "" {
		return e.names(r.Path, m.MountPoint)
	}
	isTarget := func(t facts.Target) bool {
		return t.Mount != nil && t.Mount.MountPoint == m.MountPoint || slices.Contains(t.SameMounts, m.MountPoint)
	}
	return slices.ContainsFunc(host.Targets, isTarget) || len(host.Targets) == 0 && m.OverRDMA()
}

func (e *Expectations) otherOptions(p *diagnosis.Pass) {
	for i, rule := range e.declared.Mounts {
		for j := range p.Host.Mounts {
			if m := &p.Host.Mounts[j]; !m.Covered && len(m.Options) > 0 && e.covers(rule, p.Host, m) {
				e.report(p, "mounts", i, e.compareOptions(rule, m))
			}
		}
	}
}

func (e *Expectations) compareOptions(r *mountRule, m *facts.Mount) *deviation {
	inEffect := map[string]option{}
	for name, value := range m.Options {
		inEffect[e.Redactor.Real(name)] = option{name, value}
	}
	var differences []string
	var wanted options
	for _, o := range r.Options {
		shown := option{e.Redactor.Text(o.name), e.Redactor.Text(o.value)}
		wanted = append(wanted, shown)
		switch has, present := inEffect[o.name]; {
		case present && o.satisfiedBy(e.Redactor.Real(has.value)):
		case present:
			differences = append(differences, fmt.Sprintf("has %s in place of %s", has, shown))
		default:
			differences = append(differences, "lacks "+shown.String())
		}
	}
	if differences == nil {
		return nil
	}
	return &deviation{m.MountPoint + " " + diagnosis.List(differences), "options", wanted.String(), m.Source}
}

// satisfiedBy reads an option as mount does: vers=4 is any minor version, and rdma any address family.
func (o option) satisfiedBy(value string) bool {
	return o.value == "" || matches(o.value, value) ||
		o.name == "vers" && strings.HasPrefix(value, o.value+".") || o.name == "proto" && value == o.value+"6"
}

func (e *Expectations) lowerBandwidth(p *diagnosis.Pass) {
	if p.Target == nil || p.Target.Mount == nil {
		return
	}
	for i, rule := range e.declared.Mounts {
		if rule.LeastBandwidth == 0 || !e.covers(rule, p.Host, p.Target.Mount) {
			continue
		}
		least := units.ByteRate(float64(rule.LeastBandwidth))
		switch v := p.Target.Verification; {
		case v == nil || v.ReadRate == 0 || !v.Passed():
		case v.ReadRate >= float64(rule.LeastBandwidth):
			p.Clear("%s reads at %s, and %s is expected", p.Target.Name, units.ByteRate(v.ReadRate), least)
		default:
			e.report(p, "mounts", i, &deviation{
				fmt.Sprintf("%s reads at %s, below the expected %s", p.Target.Name, units.ByteRate(v.ReadRate), least),
				"least_bandwidth", least, facts.Source{Name: "verification",
					Text: "measured over " + units.About(v.BytesRead)},
			})
		}
	}
}
