package checks

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/internal/wire"
)

const startServer = "On the other host, start the test's server:  nfsrdma-doctor traffic serve"

func (r run) haltEvidence() []facts.Source {
	return append([]facts.Source{said(diagnosis.Client, "%s", r.Halt.Message)}, r.evidence()...)
}

var noServer = diagnosis.Check{
	For: condition.ToolNoServer, Weight: diagnosis.Weight{Confidence: diagnosis.Certain, Side: diagnosis.Server}, PerHost: true,
	Run: eachRun(func(p *diagnosis.Pass, r run) {
		f := diagnosis.Sighting{Severity: unlessMountsWork(p)}
		switch {
		case r.haltedBy(facts.HaltRefused):
			f.Title = "No traffic server is listening on " + r.Peer
			f.Fix = []string{startServer, "If it is running, a firewall rejects its TCP port; the server prints which that is."}
		case r.haltedBy(facts.HaltBadName):
			f.Title, f.Side = fmt.Sprintf("%q is not the name or address of a host", r.Peer), diagnosis.Client
			f.Fix = []string{"Give the other host's address on the RDMA network."}
		case r.haltedBy(facts.HaltStranger):
			f.Title, f.Confidence = "What listens on "+r.Peer+" does not answer as a traffic server", diagnosis.Likely
			f.Fix = []string{"If a traffic server runs there, it is frozen or swamped: start it anew.", "Otherwise serve on a free port, and name it here as HOST:PORT:  nfsrdma-doctor traffic serve --listen :PORT"}
		case r.haltedBy(facts.HaltDeclined) && r.Halt.Message == wire.Busy:
			p.CannotTell("The traffic server on "+r.Peer+" is busy with another client, so RDMA was not tested",
				"Try again when that test has ended:  "+r.again())
			return
		case r.haltedBy(facts.HaltDeclined):
			f.Title = fmt.Sprintf("The traffic server on %s declined: %s", r.Peer, r.Halt.Message)
			f.Fix = []string{"Remove that reason, and try again:  " + r.again()}
		default:
			return
		}
		f.Evidence = r.haltEvidence()
		p.Report(f)
	}),
}

var unreachable = diagnosis.Check{
	For: condition.ServerUnreachable, Weight: diagnosis.Weight{Confidence: diagnosis.Possible}, PerHost: true,
	Run: eachRun(func(p *diagnosis.Pass, r run) {
		if !r.haltedBy(facts.HaltUnreachable) {
			return
		}
		p.Report(diagnosis.Sighting{
			Title: r.Peer + " does not answer the traffic test over TCP", Severity: unlessMountsWork(p), Evidence: r.haltEvidence(),
			Fix: []string{
				"See whether the host is there:  ping -c 3 " + diagnosis.Shell(r.host()),
				"If it is, open the TCP port that 'traffic serve' prints, in that host's firewall.",
			},
		})
	}),
}

var peerLeft = diagnosis.Check{
	For: condition.TestPeerLeft, PerHost: true,
	Run: eachRun(func(p *diagnosis.Pass, r run) {
		if r.haltedBy(facts.HaltPeerClosed) {
			p.Report(diagnosis.Sighting{
				Title:    fmt.Sprintf("The traffic server on %s ended in mid-test (%s)", r.Peer, r.Halt.During),
				Severity: unlessMountsWork(p), Evidence: r.haltEvidence(),
			})
		}
	}),
}

var peerSilent = diagnosis.Check{
	For: condition.ServerUnreachable, Weight: diagnosis.Weight{Confidence: diagnosis.Possible}, PerHost: true,
	Run: eachRun(func(p *diagnosis.Pass, r run) {
		if r.haltedBy(facts.HaltPeerSilent) {
			p.Report(diagnosis.Sighting{Title: fmt.Sprintf("%s fell silent in mid-test (%s)", r.host(), r.Halt.During), Evidence: r.haltEvidence()})
		}
	}),
}

var stuck = diagnosis.Check{
	For: condition.TestStuck, Weight: diagnosis.Weight{Confidence: diagnosis.Possible}, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		for i := range p.Host.Traffic {
			if r := (run{&p.Host.Traffic[i]}); r.haltedBy(facts.HaltUnfinished) {
				p.Report(diagnosis.Sighting{
					Title: fmt.Sprintf("The traffic test never came back (%s)", r.Halt.During), Severity: unlessMountsWork(p),
				})
			}
		}
	},
}
