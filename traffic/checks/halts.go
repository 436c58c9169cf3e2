package checks

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/wire"
)

func (r run) haltEvidence() []facts.Source {
	return append([]facts.Source{said(diagnosis.Client, "%s", r.Halt.Message)}, r.evidence()...)
}

var haltsChecks = []diagnosis.Check{earlyEnd, peerSilent, stuck}

var earlyEnd = diagnosis.Check{
	For: condition.ToolNoServer, Weight: onlyStopsTheTest, PerHost: true,
	Run: eachRun(func(r run) {
		f := diagnosis.Sighting{Confidence: diagnosis.Certain, Side: diagnosis.Server}
		switch {
		case r.haltedBy(facts.HaltRefused):
			f.Title = "No traffic server is listening on " + r.Peer
		case r.haltedBy(facts.HaltBadName):
			f.Title = fmt.Sprintf("%q is not the name or address of a host", r.Peer)
			f.Condition, f.Side = condition.NameUnresolved, diagnosis.Client
		case r.haltedBy(facts.HaltStranger):
			f.Title = "What listens on " + r.Peer + " does not answer as a traffic server"
			f.Condition = condition.TestPortTaken
			f.Confidence = diagnosis.Likely
		case r.haltedBy(facts.HaltDeclined) && r.Halt.Message == wire.Busy:
			r.pass.CannotTell("The traffic server on "+r.Peer+" is busy with another client, so RDMA was not tested",
				"Try again when that test has ended:  "+r.again())
			return
		case r.haltedBy(facts.HaltDeclined):
			f.Title = fmt.Sprintf("The traffic server on %s declined: %s", r.Peer, r.Halt.Message)
			f.Condition = condition.TestDeclined
		case r.haltedBy(facts.HaltUnreachable):
			f.Title = r.Peer + " does not answer the traffic test over TCP"
			f.Condition, f.Confidence, f.Side = condition.ServerUnreachable, diagnosis.Possible, diagnosis.UnknownSide
		case r.haltedBy(facts.HaltPeerClosed):
			f.Title = fmt.Sprintf("The traffic server on %s ended in mid-test (%s)", r.Peer, r.Halt.During)
			f.Condition, f.Confidence = condition.TestPeerLeft, diagnosis.Likely
		default:
			return
		}
		f.Evidence = r.haltEvidence()
		r.report(f)
	}),
}

var peerSilent = diagnosis.Check{
	For: condition.ServerUnreachable, Weight: diagnosis.Weight{Confidence: diagnosis.Possible}, PerHost: true,
	Run: eachRun(func(r run) {
		if r.haltedBy(facts.HaltPeerSilent) {
			r.report(diagnosis.Sighting{
				Title:    fmt.Sprintf("%s fell silent in mid-test (%s)", r.host(), r.Halt.During),
				Detail:   "The test's TCP connection stopped too. The host may have crashed or frozen.",
				Evidence: r.haltEvidence(),
			})
		}
	}),
}

var stuck = diagnosis.Check{
	For: condition.TestStuck, Weight: onlyStopsTheTest, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		for _, r := range runs(p) {
			if r.haltedBy(facts.HaltUnfinished) {
				p.Report(diagnosis.Sighting{
					Title:      fmt.Sprintf("The traffic test never came back (%s)", r.Halt.During),
					Confidence: diagnosis.Possible,
				})
			}
		}
	},
}
