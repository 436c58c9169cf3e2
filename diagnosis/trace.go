package diagnosis

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Trace is what a report shows of one host's traced calls.
type Trace struct {
	Host    string            `json:"host,omitempty"`
	Summary facts.TaskSummary `json:"summary"`
	// Suspects are the tasks that findings rest on.
	Suspects []Suspect `json:"suspects,omitempty"`
	// Timeline is empty until AddTimelines is called.
	Timeline []facts.Task `json:"timeline,omitempty"`

	kept []facts.Task
}

// Suspect is a task that a check points at.
type Suspect struct {
	facts.Task

	// Code is that of the check, and Why says in a few words what it saw in the task.
	Code string `json:"code"`
	Why  string `json:"why"`
}

// Suspect points at one of Host.Trace.Tasks. The report shows the first few.
func (p *Pass) Suspect(task *facts.Task, why string) {
	const enough = 12
	known := p.tally.suspects[p.Host]
	if len(known) < enough && !slices.ContainsFunc(known, func(s Suspect) bool { return s.Is(task) }) {
		p.tally.suspects[p.Host] = append(known, Suspect{*task, p.about.Code, why})
	}
}

// Is reports whether the suspect is that task of its trace.
func (s *Suspect) Is(task *facts.Task) bool {
	return len(s.Steps) > 0 && len(task.Steps) > 0 && s.Steps[0].Source == task.Steps[0].Source
}

// AddTimelines adds every task that the traces kept, suspect or not.
func (r *Report) AddTimelines() {
	for i := range r.Traces {
		r.Traces[i].Timeline = r.Traces[i].kept
	}
}

func describeTraces(hosts []*facts.Host, suspects map[*facts.Host][]Suspect) []Trace {
	var traces []Trace
	for _, host := range hosts {
		if t := host.Trace; t != nil && t.Summary.Calls > 0 {
			traces = append(traces, Trace{Host: host.Name, Summary: t.Summary, Suspects: suspects[host], kept: t.Tasks})
		}
	}
	return traces
}
