// Package toolruns judges the pasted runs of other programs: perftest, rping, the pingpongs, the
// examples of librdmacm, qperf, ping, and the queries of libibverbs and infiniband-diags.
//
// A run has one cause, its first specific complaint. judgeCause reports what that means; the other judges
// look at the far end, at runs that passed and at the hosts' facts for something that explains it.
package toolruns

import (
	"cmp"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Checks returns the package's checks.
func Checks() []diagnosis.Check {
	return []diagnosis.Check{
		{For: condition.TrafficRoutine, PerHost: true, Run: checkRuns},
		{For: condition.ServerUnreachable, PerHost: true, Run: checkPings},
	}
}

type sighting = diagnosis.Sighting

// A judge returns nil when it has nothing to say about a run.
type judge func(*trial) *sighting

var judges = []judge{
	judgeCause, gidMismatch, mtuMismatch, fabricsDiffer, arpFlux, flushed, noResult, slowResult,
	needsGID, needsCM, endsDiffer, cpuFrequency,
}

func checkRuns(p *diagnosis.Pass) {
	for _, t := range trialsOf(p) {
		for _, j := range judges {
			report(p, t, j)
		}
		vouch(p, t)
	}
}

// report adds the run's lines and names to what the judge saw. What both ends show is reported at the client only.
func report(p *diagnosis.Pass, t *trial, j judge) {
	s := j(t)
	if s == nil {
		return
	}
	s.Evidence = append(s.Evidence, t.evidence()...)
	side := t.side()
	if partner := t.partner(); partner != nil && t.Role != partner.Role {
		if theirs := j(partner); theirs != nil && theirs.Condition.Code == s.Condition.Code {
			if t.Role == facts.RoleServer {
				return
			}
			s.Evidence = append(s.Evidence, partner.evidence()...)
			side = diagnosis.UnknownSide
		}
	}
	s.Evidence = inOrder(s.Evidence)
	s.Side = cmp.Or(s.Side, side)
	s.Names = t.names()
	switch {
	case s.Severity == diagnosis.Info || !t.laterTryGotFurther():
	case t.endedOn(facts.ToolPeerLeft): // The peer may have met a fault that comes and goes.
		s.Suspicion = true
	default:
		s.Title += "; a later try got further"
		s.Severity = diagnosis.Info
	}
	p.Report(*s)
}

func inOrder(sources []facts.Source) []facts.Source {
	slices.SortFunc(sources, func(a, b facts.Source) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Text, b.Text))
	})
	return slices.Compact(sources)
}
