package tracecheck

import (
	"cmp"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// incidentJudge returns nil for an incident that is harmless, or that another check judges.
type incidentJudge func(*facts.Trace, *facts.Incident) *diagnosis.Sighting

// eachIncident makes a check's function. Incidents that get the same title become one finding.
func eachIncident(judge incidentJudge) func(*diagnosis.Pass) {
	return func(p *diagnosis.Pass) {
		var found []*diagnosis.Sighting
		for i := range p.Host.Trace.Incidents {
			in := &p.Host.Trace.Incidents[i]
			s := judge(p.Host.Trace, in)
			if s == nil {
				continue
			}
			describe(p, s, in)
			found = addSighting(found, s)
			if s.Severity != diagnosis.Info {
				suspectQuotedTasks(p.About(s.Condition), in, s.Title)
			}
		}
		for _, s := range found {
			report(p, s)
		}
	}
}

// describe adds what every incident has.
func describe(p *diagnosis.Pass, s *diagnosis.Sighting, in *facts.Incident) {
	s.Evidence, s.Count, s.First, s.Last = slices.Clone(in.Samples), in.Count, in.First, in.Last
	switch {
	case !in.Peer.IsValid():
	case in.Role == facts.RoleServer:
		s.Names = diagnosis.Names{"client": in.Peer.Addr().String()}
	default:
		s.Names = diagnosis.Names{"server": in.Peer.Addr().String(), "rdma_port": in.Peer.Port()}
	}
	if s.Suspicion {
		s.Title += "; later it worked"
	}
	// The connection manager's events do not say whose connection it is, and a live run makes its own.
	ownerUnknown := in.Kind == facts.IncidentCM || in.Kind == facts.IncidentConnecting
	if p.Host.Run != nil && ownerUnknown && !has(p.Host.Trace, facts.IncidentConnect) {
		s.Severity = diagnosis.Info
	}
}

// addSighting merges repeats, and keeps only the first few notes and suspicions of each condition.
func addSighting(found []*diagnosis.Sighting, s *diagnosis.Sighting) []*diagnosis.Sighting {
	const enoughAlike, enoughEvidence = 4, 4
	alike := 0
	for _, earlier := range found {
		if earlier.Condition != s.Condition || earlier.Severity != s.Severity || earlier.Suspicion != s.Suspicion {
			continue
		}
		if earlier.Title != s.Title {
			alike++
			continue
		}
		earlier.Count += s.Count
		if later, _ := s.Last.Sub(earlier.Last); later > 0 {
			earlier.Last = s.Last
		}
		if len(earlier.Evidence) < enoughEvidence {
			earlier.Evidence = append(earlier.Evidence, s.Evidence...)
		}
		return found
	}
	if alike >= enoughAlike && (s.Severity == diagnosis.Info || s.Suspicion) {
		return found
	}
	return append(found, s)
}

// report makes a suspicion of what a live run traced, since the call may be another program's.
func report(p *diagnosis.Pass, s *diagnosis.Sighting) {
	s.Suspicion = s.Suspicion || p.Host.Run != nil
	p.Report(*s)
}

// suspect lists a task in the report, unless a live run has shown that reading works.
func suspect(p *diagnosis.Pass, task *facts.Task, why string) {
	if !p.Proven(diagnosis.Reading) {
		p.Suspect(task, why)
	}
}

func suspectQuotedTasks(p *diagnosis.Pass, in *facts.Incident, why string) {
	quoted := func(step facts.Step) bool {
		return slices.ContainsFunc(in.Samples, func(s facts.Source) bool {
			return s.Line == step.Source.Line && s.Name == step.Source.Name
		})
	}
	for i := range p.Host.Trace.Tasks {
		if task := &p.Host.Trace.Tasks[i]; slices.ContainsFunc(task.Steps, quoted) {
			suspect(p, task, why)
		}
	}
}

// has reports whether the trace has an incident of one of the kinds.
func has(t *facts.Trace, kinds ...facts.IncidentKind) bool {
	return slices.ContainsFunc(t.Incidents, func(in facts.Incident) bool { return slices.Contains(kinds, in.Kind) })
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

// side is that of the host that traced the incident.
func side(in *facts.Incident) diagnosis.Side {
	return diagnosis.Side(cmp.Or(in.Role, facts.RoleClient))
}

// keepsRecurring reports whether an incident came more often than the idle timer, which closes a
// connection once in five minutes, can explain.
func keepsRecurring(in *facts.Incident) bool {
	const often, apart = 3, 4 * time.Minute
	span, _ := in.Last.Sub(in.First)
	return in.Count >= often && span < apart*time.Duration(in.Count-1)
}

func isOver(in *facts.Incident) bool { return in.Recovered && !keepsRecurring(in) }

// noteIfRecovered suits what is routine when the next try works, such as a mount's negotiations.
func noteIfRecovered(in *facts.Incident) diagnosis.Severity {
	if in.Recovered {
		return diagnosis.Info
	}
	return ""
}
