package diagnosis

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Test is a live test that can pass. A later one proves all that an earlier one does.
type Test int

// The tests.
const (
	NoTest Test = iota
	// Connecting passes when the server answers a call over RDMA.
	Connecting
	// Reading passes when data is read through the kernel's RDMA mount without a failure.
	Reading
)

// Proven reports whether the test passed on the target. With no target, it must have passed on all of them.
func (p *Pass) Proven(test Test) bool { return p.passedOn(p.targetNames()) >= test }

// passedOn returns the strongest test that passed on all of the named targets. No name stands for all targets.
func (p *Pass) passedOn(names []string) Test {
	if p.Target != nil && slices.Equal(names, p.targetNames()) {
		return strongestPassed(p.Target)
	}
	var results []Test
	for i := range p.Host.Targets {
		if t := &p.Host.Targets[i]; names == nil || slices.Contains(names, t.Name) {
			results = append(results, strongestPassed(t))
		}
	}
	if results == nil {
		return NoTest
	}
	return slices.Min(results)
}

func strongestPassed(t *facts.Target) Test {
	switch {
	case t.Works():
		return Reading
	case t.Probe != nil && t.Probe.Connected():
		return Connecting
	}
	return NoTest
}

// outrank lowers a finding that a passing test contradicts: to a suspicion if it lingers, and else to a note.
func (f *Finding) outrank(passed Test, w Weight) {
	if w.RuledOutBy == NoTest || passed < w.RuledOutBy || f.Severity == Info {
		return
	}
	if w.Lingers {
		f.Suspicion = true
		return
	}
	f.Severity, f.Suspicion, f.Steps = Info, false, []Step{}
	if passed == Reading {
		f.Title += "; reading works now"
	} else {
		f.Title += "; RDMA connects now"
	}
}
