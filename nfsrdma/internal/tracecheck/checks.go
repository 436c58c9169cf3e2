// Package tracecheck judges the tasks and incidents that were rebuilt from rpcdebug and tracepoint text.
package tracecheck

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Checks returns the checks of traces. The last ones point at the tasks that no other has.
func Checks() []diagnosis.Check {
	checks := slices.Concat(connectChecks(), transferChecks(), transportChecks(), statusChecks(), clientChecks(), callChecks())
	for i := range checks {
		run := checks[i].Run
		checks[i].PerHost = true
		checks[i].Run = func(p *diagnosis.Pass) {
			if p.Host.Trace != nil {
				run(p)
			}
		}
	}
	return checks
}

// symptoms are what other evidence shows of a fault that a trace explains.
var symptoms = []string{
	"nfs.not-responding", "nfs.mount-failed", "nfs.io-error", "traffic.mount-timeout", "traffic.flushed", "rpc.connection-lost", "rpc.reconnects",
}

func explains(more ...string) []string { return slices.Concat(symptoms, more) }

// below lists the causes under the RDMA connection.
var below = []string{"adapter.*", "modules.*", "port.*", "network.*"}

func causedBy(more ...string) []string { return slices.Concat(below, more) }

// judgement returns a finding without a title for an incident that is not its check's.
type judgement func(*facts.Trace, *facts.Incident) diagnosis.Sighting

var notMine diagnosis.Sighting

// ofIncidents makes a check's function. Incidents that get the same title become one finding.
func ofIncidents(judge judgement) func(*diagnosis.Pass) {
	return func(p *diagnosis.Pass) {
		const mostFindings = 4
		var findings []diagnosis.Sighting
		for i := range p.Host.Trace.Incidents {
			in := &p.Host.Trace.Incidents[i]
			f := judge(p.Host.Trace, in)
			if f.Title == "" {
				continue
			}
			describe(p, &f, in)
			at := slices.IndexFunc(findings, func(other diagnosis.Sighting) bool { return other.Title == f.Title && other.Severity == f.Severity })
			if at >= 0 {
				fold(&findings[at], &f)
			} else if len(findings) < mostFindings || f.Severity != diagnosis.Info && !f.Suspicion {
				findings = append(findings, f)
			}
			if f.Severity != diagnosis.Info {
				pointAtTasks(p, in, f.Title)
			}
		}
		for _, f := range findings {
			p.Report(f)
		}
	}
}

// describe adds to a finding what every incident has.
func describe(p *diagnosis.Pass, f *diagnosis.Sighting, in *facts.Incident) {
	f.Evidence, f.Count, f.First, f.Last = slices.Concat(in.Samples, f.Evidence), in.Count, in.First, in.Last
	if f.Suspicion {
		f.Title += "; later it worked"
	}
	if p.Host.Run != nil && ownProbeMayHaveCaused(p.Host.Trace, in) {
		f.Severity = diagnosis.Info
	}
	weigh(p, f)
}

// weigh ranks a trace below the tests of a live run: it also holds the calls of other programs.
func weigh(p *diagnosis.Pass, f *diagnosis.Sighting) {
	if p.Proven(diagnosis.Reading) {
		f.Severity = diagnosis.Info
	}
	f.Suspicion = f.Suspicion || p.Host.Run != nil
}

// ownProbeMayHaveCaused knows that the connection manager's events do not say whose connection it is.
func ownProbeMayHaveCaused(t *facts.Trace, in *facts.Incident) bool {
	return (in.Kind == facts.IncidentCM || in.Kind == facts.IncidentConnecting) && find(t, facts.IncidentConnect) == nil
}

func fold(into, f *diagnosis.Sighting) {
	const enoughEvidence = 4
	into.Count += f.Count
	if later, _ := f.Last.Sub(into.Last); later > 0 {
		into.Last = f.Last
	}
	if len(into.Evidence) < enoughEvidence {
		into.Evidence = append(into.Evidence, f.Evidence...)
	}
}

// pointAtTasks marks the tasks whose stories hold the incident's lines.
func pointAtTasks(p *diagnosis.Pass, in *facts.Incident, why string) {
	quoted := func(step facts.Step) bool {
		return slices.ContainsFunc(in.Samples, func(s facts.Source) bool { return s.Line == step.Source.Line && s.Name == step.Source.Name })
	}
	for i := range p.Host.Trace.Tasks {
		if task := &p.Host.Trace.Tasks[i]; slices.ContainsFunc(task.Steps, quoted) {
			p.Suspect(task, why)
		}
	}
}

// find returns the first incident of one of the kinds, or nil.
func find(t *facts.Trace, kinds ...facts.IncidentKind) *facts.Incident {
	for i := range t.Incidents {
		if slices.Contains(kinds, t.Incidents[i].Kind) {
			return &t.Incidents[i]
		}
	}
	return nil
}

// peer names the other end of an incident.
func peer(in *facts.Incident) string {
	switch {
	case in.Peer.Port() != 0:
		return in.Peer.String()
	case in.Peer.IsValid():
		return in.Peer.Addr().String()
	case in.Role == facts.RoleServer:
		return "a client"
	}
	return "the server"
}

// naming puts the incident's peer into the commands of a fix.
func naming(in *facts.Incident, fix []string) []string {
	fix = slices.Clone(fix)
	for i := range fix {
		if in.Peer.IsValid() {
			fix[i] = strings.ReplaceAll(fix[i], "SERVER", diagnosis.Shell(in.Peer.Addr().String())) // a zone is any text
		}
	}
	return fix
}

// side is that of the host that traced the incident.
func side(in *facts.Incident) diagnosis.Side {
	return diagnosis.Side(cmp.Or(in.Role, facts.RoleClient))
}

// noteIfRecovered suits what is routine when the next try works, such as a mount's negotiations.
func noteIfRecovered(in *facts.Incident) diagnosis.Severity {
	if in.Recovered {
		return diagnosis.Info
	}
	return ""
}
