package diagnosis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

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

	// rail is set while Target is one of several pairs of a mount's addresses.
	rail   *railView
	check  *Check
	about  *Condition
	policy *Policy
	tally  *tally
}

// Report makes a finding of what the check saw.
func (p *Pass) Report(s Sighting) {
	c, w := cmp.Or(s.Condition, p.about), p.check.Weight
	if c != p.check.For { // The check's defaults were chosen for its own condition.
		w.Severity, w.Confidence, w.Side = "", "", ""
	}
	w.Lingers = w.Lingers || s.Lingers
	scene := newScene(p.Host, p.Target, s.Names)
	scene.Maker = p.serverMaker(s.Names.Get("server"))
	f := Finding{
		Code:       c.Code,
		Layer:      c.Layer(),
		Severity:   cmp.Or(s.Severity, w.Severity, c.Severity, Fault),
		Side:       cmp.Or(s.Side, w.Side, c.Side, p.localSide()),
		Confidence: cmp.Or(s.Confidence, w.Confidence, c.Confidence, Likely),
		Title:      cmp.Or(s.Title, c.Summary),
		Evidence:   slices.DeleteFunc(append([]facts.Source{}, s.Evidence...), isBlank),
		Host:       p.Host.Name,
		Targets:    s.Targets,
		Count:      s.Count,
		Suspicion:  s.Suspicion,
		Symptom:    c.Symptom,
		Accepted:   p.policy.Accepted[c.Code],
		Runbook:    p.policy.Runbook[c.Code],

		condition: c,
		check:     p.check,
		ifHarmful: s.IfHarmful,
		locates:   s.Locates,
		scope: scope{
			host: p.Host, role: p.tally.roles.of[p.Host], server: s.Names.Get("server"),
			device: s.Names.Get("device"),
		},
	}
	f.setTimes(&s)
	if p.Target != nil {
		f.Targets, f.server = p.targetNames(), serverOf(p.Target)
	}
	f.serverHost = p.tally.roles.hostCalled(f.server)
	f.Explanation, f.Steps = c.Advice(scene)
	f.Explanation = strings.TrimSpace(s.Detail + " " + f.Explanation)
	f.placeOnRail(p.rail)
	f.outrank(p.passedOn(f.Targets), w)
	f.hurts = f.Severity == Fault
	if f.Suspicion && f.Severity == Fault {
		f.Severity = Warning
	}
	if f.Side == Fabric && f.Severity != Info {
		f.Steps = append(f.Steps, followPath(scene)...)
	}
	f.Fix = StepLines(f.Steps)
	p.tally.addFinding(f)
}

func isBlank(s facts.Source) bool { return s == facts.Source{} }

// About returns the pass for another condition, so that a check can vouch for or skip another layer.
func (p *Pass) About(c *Condition) *Pass {
	other := *p
	other.about = c
	return &other
}

// Vouch says that the check's layer was really examined, which lets it be ok. The words are shown
// beside the layer, so keep them few: "ACTIVE, 100 Gb/s".
func (p *Pass) Vouch(format string, args ...any) {
	p.tally.addNote(p, StatusOK, !p.onFurtherRail(), fmt.Sprintf(format, args...))
}

// Clear says that the check looked and found nothing wrong. Unlike Vouch it does not make the layer
// ok, and only a verbose report shows it.
func (p *Pass) Clear(format string, args ...any) {
	p.tally.addNote(p, StatusOK, false, fmt.Sprintf(format, args...))
}

// Skip says why the layer, or a main part of it, could not be examined, and how to get that done.
func (p *Pass) Skip(format string, args ...any) {
	p.tally.addNote(p, StatusSkipped, !p.onFurtherRail(), fmt.Sprintf(format, args...))
}

// Show adds a table of results to the report.
func (p *Pass) Show(t Table) {
	if p.onFurtherRail() {
		return
	}
	t.Layer, t.Host, t.Target = p.about.Layer(), p.Host.Name, p.targetName()
	p.tally.tables = append(p.tally.tables, t)
}

// Measure adds a figure to the report. The name ends in its base unit, as in
// "read_bytes_per_second", and is as stable as a code. One that is not finite is dropped, as JSON has none.
func (p *Pass) Measure(name string, value float64, labels map[string]string) {
	if math.IsNaN(value) || math.IsInf(value, 0) || p.onFurtherRail() {
		return
	}
	p.tally.measurements = append(p.tally.measurements,
		Measurement{Name: name, Value: value, Labels: labels, Host: p.Host.Name, Target: p.targetName()})
}

// Answer words the verdict of a narrow run, such as a traffic test, for the case that it is ok.
func (p *Pass) Answer(summary string) { p.tally.question.okSummary = summary }

// Suggest gives the steps with which the user goes on, for the case that the verdict is ok.
func (p *Pass) Suggest(steps []Step, names Names) {
	scene := newScene(p.Host, p.Target, names)
	_, p.tally.nextSteps = (&Condition{Fix: steps, Maker: facts.LinuxNFSD}).Advice(scene)
}

// AskOnly makes one layer's line the verdict, unless something is wrong. If that layer was not checked the
// verdict is unknown, and starts with these words.
func (p *Pass) AskOnly(layer Layer, unchecked string) {
	p.tally.question.layer, p.tally.question.unchecked = layer, unchecked
}

// LeaveOut says why a command has no part in these layers, in place of the reasons that checks give.
func (p *Pass) LeaveOut(why string, layers ...Layer) {
	for _, layer := range layers {
		p.tally.leftOut[layer] = why
	}
}

func (p *Pass) targetNames() []string {
	if p.Target == nil {
		return nil
	}
	return []string{p.Target.Name}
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
	case p.tally.roles.of[p.Host] == facts.RoleServer:
		return Server
	case len(p.Host.Mounts) > 0, p.Host.Run != nil:
		return Client
	}
	return UnknownSide
}
