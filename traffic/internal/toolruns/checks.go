// Package toolruns judges the pasted runs of other programs: perftest, rping, the pingpongs, the
// examples of librdmacm, qperf, ping, and the queries of libibverbs and infiniband-diags.
//
// A run has one cause, its first specific complaint. One check reports what that complaint means;
// others look at the far end, at runs that passed and at the hosts' facts for something that explains it.
package toolruns

import (
	"cmp"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Checks returns the package's checks.
func Checks() []diagnosis.Check {
	all := []diagnosis.Check{
		noUverbs, noRDMAUCM, noUMAD, noPeerMemory,
		noneListed, openFailed, queryFailed, registerFailed, createFailed,
		portNotActive, noLID, noPathRecord, queryUnanswered, fabricLinks, fabricAnswers,
		addressUnresolved, pathUnset, gidMismatch, mtuMismatch, fabricsDiffer, arpFlux, pingFailed,
		rejected, nfsPortRejected, connectUnanswered, connectError,
		retryExceeded, completionError, flushed, postFailed, wrongData, noResult, slow, passed,
		badUsage, wrongDevice, needsGID, needsCM, cannotListen, noServer, endsDiffer, peerLeft, cpuFrequency, teardown, crashed,
	}
	for i := range all {
		all[i].PerHost = true
	}
	return all
}

// A judge returns nil when it has nothing to say about a run.
type judge func(*trial) *diagnosis.Sighting

// onEachRun makes a check's function of a judge, and completes the findings with the run's own lines.
// What holds for both ends of a test is reported once, at the client.
func onEachRun(j judge) func(*diagnosis.Pass) {
	return func(p *diagnosis.Pass) {
		for _, t := range trialsOf(p) {
			f := j(t)
			if f == nil {
				continue
			}
			f.Evidence = append(t.evidence(), f.Evidence...)
			side := t.side()
			if partner := t.partner(); partner != nil && t.Role != partner.Role && j(partner) != nil {
				if t.Role == facts.RoleServer {
					continue
				}
				f.Evidence, side = append(f.Evidence, partner.evidence()...), diagnosis.UnknownSide
			}
			f.Evidence, f.Side = inOrder(f.Evidence), cmp.Or(f.Side, side)
			switch {
			case f.Severity == diagnosis.Info || !t.overcome():
			case t.endedOn(facts.ToolPeerLeft): // the peer may have met a fault that comes and goes
				f.Suspicion = true
			default:
				f.Title, f.Severity = f.Title+"; a later try got further", diagnosis.Info
			}
			p.Report(*f)
		}
	}
}

// onCause asks the judge only about runs that ended on one of the kinds of complaint.
func onCause(j judge, kinds ...facts.ToolErrorKind) func(*diagnosis.Pass) {
	return onEachRun(func(t *trial) *diagnosis.Sighting {
		if !t.endedOn(kinds...) {
			return nil
		}
		return j(t)
	})
}

func inOrder(sources []facts.Source) []facts.Source {
	slices.SortFunc(sources, func(a, b facts.Source) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Text, b.Text))
	})
	return slices.Compact(sources)
}
