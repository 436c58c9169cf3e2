package probecheck

import (
	"fmt"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/outcome"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// nfsdAbsent reports whether the server refuses NFS over TCP, and rpcbind knows no other port for it.
func (p probed) nfsdAbsent() bool {
	refused := socketRefused(p.TCP.NFS) && !rulesForTCP(p.Target).Drops()
	return refused && (p.TCP.RegisteredPort == 0 || p.TCP.RegisteredPort == p.TCP.Port)
}

var serviceChecks = []diagnosis.Check{nfsdDown, noReply, callsFail, pingsLost, sessionLeft}

var nfsdDown = diagnosis.Check{
	For: condition.NFSDDown, Weight: unlessMountReads,
	Run: onProbe(func(p probed) {
		if !p.nfsdAbsent() || p.established() > 0 {
			return
		}
		f := diagnosis.Sighting{
			Title:    p.server() + " is up, but its NFS service is not running: it refuses NFS over TCP and RDMA",
			Evidence: p.connectEvidence(),
		}
		if !p.furthestFailure().Is(outcome.NoListener) {
			if p.NextHop != nil && len(p.NextHop.Answers) > 1 {
				return // The refusal may well be the other host's.
			}
			// A server may offer RDMA alone, or a firewall may refuse TCP for it.
			f.Title = p.server() + " is up, but refuses NFS over TCP: its NFS service seems not to run"
			f.Confidence = diagnosis.Possible
		}
		p.Report(f)
	}),
}

var noReply = diagnosis.Check{
	For: condition.NoReply, Weight: unlessMountReads,
	Run: onProbe(func(p probed) {
		tcp := p.TCP.NFS
		tcpSilent := tcp != nil && !tcp.Arrived() && !tcp.Failure.Connecting
		switch {
		case p.Connected():
			took := medianTime(p.Nulls)
			p.Vouch("the listener answers small calls in %s", units.Duration(took))
			p.Measure("rpc_round_trip_seconds", took.Seconds(), nil)
		case len(p.Nulls) > 0 && !p.sendFailed(p.Nulls[0]):
			f := diagnosis.Sighting{
				Title:    p.server() + " accepts connections but answers no call, over RDMA or TCP",
				Evidence: append(p.firstCallEvidence(), p.connectEvidence()...),
			}
			if !tcpSilent {
				f.Condition = condition.NoReplyOverRDMA
				f.Title = p.listener() + " accepts RDMA connections but answers no call on them"
			}
			p.Report(f)
		case p.NotRun != "" && tcpSilent:
			p.Report(diagnosis.Sighting{
				Title:    p.server() + " accepts TCP connections for NFS but answers no call",
				Evidence: p.connectEvidence(),
			})
		case p.NotRun != "":
			p.Skip("no call over RDMA was tried: %s", p.NotRun)
		case len(p.Connects) > 0:
			p.Skip("no call crossed RDMA")
		case !p.Finished:
			p.Skip("the probe did not get to connect")
		}
	}),
}

// sendFailed reports whether the call was not delivered, which is no fault of the RPC service.
func (p probed) sendFailed(call facts.Attempt) bool {
	return p.outcomeOf(call).Is(outcome.Unacknowledged, outcome.DeviceFailed, outcome.LocalError, outcome.RemoteError)
}

func (p probed) firstCallEvidence() []facts.Source {
	return []facts.Source{attemptLine("an empty call over RDMA", &p.Nulls[0])}
}

var callsFail = diagnosis.Check{
	For: condition.CallsFail, Weight: unlessMountReads,
	Run: onProbe(func(p probed) {
		if p.failsOnlyOverRDMA() {
			p.Report(diagnosis.Sighting{
				Title:    p.exportName() + " is reached over TCP, but the same calls fail over RDMA",
				Evidence: p.exportEvidence(),
			})
		}
	}),
}

var pingsLost = diagnosis.Check{
	For: condition.PingsLost,
	Run: onProbe(func(p probed) {
		pings := p.Pings
		if pings == nil {
			return
		}
		p.Measure("pings_sent", float64(pings.Sent), nil)
		p.Measure("pings_answered", float64(pings.Answered), nil)
		if pings.Answered > 0 {
			measure := func(statistic string, took time.Duration) {
				p.Measure("ping_round_trip_seconds", took.Seconds(), map[string]string{"statistic": statistic})
			}
			measure("min", pings.Min)
			measure("mean", pings.Mean)
			measure("max", pings.Max)
			measure("deviation", pings.Deviation)
		}
		if pings.LastLoss == nil {
			return
		}
		f := diagnosis.Sighting{
			Title: fmt.Sprintf("%d of %d calls to %s went unanswered",
				pings.Sent-pings.Answered, pings.Sent, p.listener()),
			Evidence: []facts.Source{line("the last of them: %s", describe(pings.LastLoss))},
		}
		if pings.Answered == 0 {
			f.Severity = diagnosis.Fault
		}
		p.Report(f)
	}),
}

var sessionLeft = diagnosis.Check{
	For: condition.SessionLeft,
	Run: onProbe(func(p probed) {
		if p.LeftSession {
			p.Report(diagnosis.Sighting{})
		}
	}),
}
