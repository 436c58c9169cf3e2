package diagnosis

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Pass is one run of one check: the facts to judge, and the ways to answer. A check that has
// nothing to judge calls none of them.
type Pass struct {
	Host *facts.Host
	// Target is nil when the host is judged as a whole.
	Target *facts.Target
	// Peers are the other hosts in the evidence, such as the far end of a test.
	Peers []*facts.Host

	check *Check
	tally *tally
}

// Report records a finding. Its code and layer, and every field left empty, come from the check.
func (p *Pass) Report(f Finding) {
	c := p.check
	f.Code, f.Layer, f.Host, f.check = c.Code, c.Layer, p.Host.Name, c
	f.Accepted, f.Runbook = c.Accepted, c.Runbook
	f.Severity = cmp.Or(f.Severity, c.Severity, Fault)
	f.Confidence = cmp.Or(f.Confidence, c.Confidence, Likely)
	f.Side = cmp.Or(f.Side, c.Side, p.localSide())
	f.Title = cmp.Or(f.Title, c.Summary)
	f.Explanation = cmp.Or(f.Explanation, c.Explanation)
	if f.Fix == nil {
		f.Fix = append([]string{}, c.Fix...)
	}
	f.Evidence = slices.DeleteFunc(append([]facts.Source{}, f.Evidence...),
		func(s facts.Source) bool { return s == facts.Source{} })
	if f.Suspicion && f.Severity == Fault {
		f.Severity = Warning
	}
	if p.Target != nil {
		f.Targets = []string{p.Target.Name}
	}
	p.tally.addFinding(p.Host, f)
}

// Vouch says that the check's layer was really examined, which lets it be ok. The words are shown
// beside the layer, so keep them few: "ACTIVE, 100 Gb/s".
func (p *Pass) Vouch(format string, args ...any) {
	p.tally.addNote(p, StatusOK, true, fmt.Sprintf(format, args...))
}

// Clear says that the check looked and found nothing wrong. Unlike Vouch it does not make the layer
// ok, and only a verbose report shows it.
func (p *Pass) Clear(format string, args ...any) {
	p.tally.addNote(p, StatusOK, false, fmt.Sprintf(format, args...))
}

// Skip says why the layer, or a main part of it, could not be examined, and how to get that done.
func (p *Pass) Skip(format string, args ...any) {
	p.tally.addNote(p, StatusSkipped, true, fmt.Sprintf(format, args...))
}

// Show adds a table of results to the report.
func (p *Pass) Show(t Table) {
	t.Layer, t.Host, t.Target = p.check.Layer, p.Host.Name, p.targetName()
	p.tally.tables = append(p.tally.tables, t)
}

// Measure adds a figure to the report. The name ends in its base unit, as in
// "read_bytes_per_second", and is as stable as a code. One that is not finite is dropped, as JSON has none.
func (p *Pass) Measure(name string, value float64, labels map[string]string) {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return
	}
	p.tally.measurements = append(p.tally.measurements,
		Measurement{Name: name, Value: value, Labels: labels, Host: p.Host.Name, Target: p.targetName()})
}

// Working reports whether a live test read data through the target's RDMA mount without a failure.
// With no target, it reports whether that holds for every target of the host.
func (p *Pass) Working() bool {
	if p.Target != nil {
		return p.Target.Works()
	}
	for i := range p.Host.Targets {
		if !p.Host.Targets[i].Works() {
			return false
		}
	}
	return len(p.Host.Targets) > 0
}

func (p *Pass) targetName() string {
	if p.Target == nil {
		return ""
	}
	return p.Target.Name
}

func (p *Pass) localSide() Side {
	switch {
	case p.Target != nil, p.Host.Role == facts.RoleClient:
		return Client
	case p.Host.Role == facts.RoleServer, p.Host.Server != nil:
		return Server
	case len(p.Host.Mounts) > 0, p.Host.Run != nil:
		return Client
	}
	return UnknownSide
}
