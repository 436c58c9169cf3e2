package probecheck

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/outcome"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// outcomeOf is of kind None for an attempt that succeeded.
func (p probed) outcomeOf(a facts.Attempt) outcome.Outcome {
	if a.Failure == nil {
		return outcome.Outcome{}
	}
	signs := outcome.SignsOf(cmp.Or(a.Failure.RDMA, &facts.RDMAFailure{Stage: facts.StageConnect}))
	signs.NFS, signs.Ethernet = true, p.fabric() == topology.RoCE || p.fabric() == topology.IWARP
	signs.SoftIWARP = p.Endpoint != nil && topology.IsSoftIWARP(p.Host, p.Endpoint.Device)
	return outcome.Of(signs)
}

func (p probed) countConnects(kind outcome.Kind) (n int) {
	for _, connect := range p.Connects {
		if p.outcomeOf(connect).Kind == kind {
			n++
		}
	}
	return n
}

func (p probed) established() int { return p.countConnects(outcome.None) }

// furthestFailure returns the connect that got furthest, if all failed. Judging it alone gives one finding.
func (p probed) furthestFailure() outcome.Outcome {
	if len(p.Connects) == 0 || p.established() > 0 {
		return outcome.Outcome{}
	}
	progress := func(a facts.Attempt) outcome.Kind {
		if kind := p.outcomeOf(a).Kind; kind <= outcome.NoListener {
			return kind
		}
		return outcome.ConnectError
	}
	byProgress := func(a, b facts.Attempt) int { return cmp.Compare(progress(a), progress(b)) }
	return p.outcomeOf(slices.MaxFunc(p.Connects, byProgress))
}

func (p probed) serverAnswers() bool { return p.hostAnswers() || p.serverAnswersRDMA() }

func (p probed) serverAnswersRDMA() bool {
	return p.established() > 0 || p.furthestFailure().Refused() && !rulesForRDMA(p.Target).Drops()
}

var connectChecks = []diagnosis.Check{nameUnresolved, serverUnreachable, connectFailure, flakyConnects}

var nameUnresolved = diagnosis.Check{
	For: condition.NameUnresolved,
	Run: func(p *diagnosis.Pass) {
		if t := p.Target; t != nil && t.ResolveError != "" {
			p.Report(diagnosis.Sighting{
				Title:    fmt.Sprintf("The server's name %q does not resolve", t.Server),
				Evidence: []facts.Source{{Name: "resolver", Text: t.ResolveError}},
				Names:    diagnosis.Names{"server": t.Server},
			})
		}
	},
}

var serverUnreachable = diagnosis.Check{
	For: condition.ServerUnreachable, Weight: unlessMountReads,
	Run: onProbe(func(p probed) {
		if p.serverAnswers() {
			p.Clear("%s answers", p.server())
			return
		}
		if p.TCP.NFS == nil || p.ownFirewallHides() {
			return
		}
		f := diagnosis.Sighting{
			Title:    fmt.Sprintf("The server %s answers neither over RDMA nor over TCP", p.server()),
			Evidence: p.connectEvidence(),
		}
		p.narrowByNextHop(&f)
		if len(p.Connects) == 0 && !p.NextHop.Silent() {
			f.Title = fmt.Sprintf("The server %s does not answer over TCP; RDMA could not be tried", p.server())
			f.Confidence = diagnosis.Possible
		}
		p.Report(f)
	}),
}

// mountGetsReplies reports whether the target's RDMA mount was answered during the run, and no call on it hung.
func (p probed) mountGetsReplies() bool {
	mount, v := p.Target.Mount, p.Target.Verification
	if mount == nil || !mount.OverRDMA() || v == nil || v.Hang != nil || v.Overdue != nil {
		return false
	}
	return slices.ContainsFunc(mount.Transports, func(t facts.Transport) bool { return t.CounterChanges["recvs"] > 0 })
}

var connectFailure = diagnosis.Check{
	For: condition.ConnectFailed, Weight: unlessMountReads,
	Run: onProbe(func(p probed) {
		o := p.furthestFailure()
		f := diagnosis.Sighting{
			Condition: o.Condition,
			Title:     fmt.Sprintf("RDMA cannot connect to %s: %s", p.listener(), o.Phrase),
			Detail:    o.Detail,
			Evidence:  p.connectEvidence(),
		}
		switch {
		case o.Is(outcome.None), o.Is(outcome.NoListener) && p.nfsdAbsent():
			return
		case rulesForRDMA(p.Target).Drops() && !o.Is(outcome.Unanswered) && !o.Unresolved():
			return // The refusal is this host's own.
		case o.Is(outcome.NoPath) && p.TCP.NFS != nil && !p.serverAnswers():
			return // A subnet manager has no path to a host that is down.
		case o.Unresolved():
			f.Severity, f.Confidence = diagnosis.Fault, diagnosis.Likely
		case o.Is(outcome.Blocked) && p.hostAnswers():
			f.Condition = condition.TrafficFiltered
		case o.Is(outcome.Unanswered):
			f.Title = fmt.Sprintf("RDMA connect requests to %s get no answer", p.listener())
			if p.hostAnswers() {
				f.Title += ", though the host is up"
			}
			if p.mountGetsReplies() {
				f.Condition = condition.SlowToAccept
			}
		case o.Is(outcome.NoListener) && p.nfsOverTCP():
			f.Title = fmt.Sprintf("%s serves NFS over TCP but has no RDMA listener on port %d",
				p.server(), p.rdmaPort())
			f.Names = diagnosis.Names{"nfsd_runs": "yes"}
		case o.Is(outcome.NoListener):
			f.Title = fmt.Sprintf("%s has no RDMA listener on port %d", p.server(), p.rdmaPort())
		case o.Is(outcome.NotAccepted) && p.fabric() == topology.RoCE && p.asksForJumboPackets():
			f.Condition, f.Side = condition.RejectedOnRoCE, diagnosis.Server
			f.Detail = fmt.Sprintf("This host asks for packets of %s.", units.Bytes(p.Endpoint.PathMTU))
		case o.Refused():
			f.Side = diagnosis.Server
			if o.Detail != "" {
				f.Confidence = diagnosis.Likely
			}
		}
		if p.Target.Works() {
			f.Detail = "The mount keeps an older connection, and may meet this when it next connects."
		}
		p.Report(f)
	}),
}

// asksForJumboPackets reports whether a server with the usual MTU of 1500 could not carry the connection's packets.
func (p probed) asksForJumboPackets() bool {
	return p.Endpoint != nil && p.Endpoint.PathMTU > topology.RoCEMTU(1500)
}

// connectRepeatedBy is the time by which the kernel has sent an unanswered connect request again.
const connectRepeatedBy = 6500 * time.Millisecond

var flakyConnects = diagnosis.Check{
	For: condition.FlakyConnects, Weight: diagnosis.Weight{RuledOutBy: diagnosis.Reading, Lingers: true},
	Run: onProbe(func(p probed) {
		failed, unanswered := len(p.Connects)-p.established(), p.countConnects(outcome.Unanswered)
		repeatLost := slices.ContainsFunc(p.Connects, func(a facts.Attempt) bool {
			return a.Failure != nil && a.Took > connectRepeatedBy
		})
		switch {
		case p.NotRun != "":
			p.Skip("no connect was tried: %s", p.NotRun)
		case p.established() == 0:
			if p.countConnects(outcome.NoListener) > 0 {
				p.Vouch("connect requests reach the server")
			}
		case failed == 0, failed == 1 && unanswered == 1 && !repeatLost: // One lost datagram is no fault.
			p.Clear("%d of %d connects succeed", p.established(), len(p.Connects))
			p.Measure("connect_seconds", medianTime(p.Connects).Seconds(), nil)
		default:
			f := diagnosis.Sighting{
				Title:    fmt.Sprintf("%d of %d RDMA connects to %s fail", failed, len(p.Connects), p.listener()),
				Evidence: p.connectEvidence(),
			}
			if failed-unanswered > 1 {
				f.Severity = diagnosis.Fault
			}
			p.Report(f)
		}
	}),
}
