package doctor

import (
	"cmp"
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// question says what a live run was asked, and what of it went unanswered.
var question = diagnosis.Check{
	For: condition.NFSRoutine, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		if why, next := undecided(p.Host); why != "" {
			p.Unfinished(why, next)
		}
		if len(p.Peers) > 0 {
			return
		}
		if test := trafficAlone(p.Host); test != nil {
			p.Answer("RDMA works between this host and " + test.Peer)
		}
		keepToScope(p)
	},
}

// trafficAlone returns the test of a run that was asked about nothing but traffic with a peer.
func trafficAlone(host *facts.Host) *facts.Traffic {
	if len(host.Traffic) == 1 && host.Traffic[0].Peer != "" && len(host.Targets) == 0 && host.System.Kernel == "" {
		return &host.Traffic[0]
	}
	return nil
}

// undecided says why a live run that found nothing wrong has still not answered its question.
func undecided(host *facts.Host) (why, next string) {
	if host.Run == nil {
		return "", ""
	}
	if host.Run.Stalled != "" {
		return "The watch has stalled: " + host.Run.Stalled, ""
	}
	if host.Run.Interrupted {
		return "The run was interrupted; nothing was wrong in what it had checked", "Run it again, to its end"
	}
	if test := trafficAlone(host); test != nil && test.Halt != nil && (len(test.Tests) == 0 || !test.Tests[0].Climbed) {
		return "RDMA was not tested to the end: " + test.Halt.Message,
			cmp.Or(test.Halt.Advice, "Run it again. If the time ran out, give it a longer --timeout")
	}
	if host.Run.Passive || host.Run.Scope == facts.ScopePath {
		return "", ""
	}
	if len(host.Targets) == 1 && host.Targets[0].Verification != nil {
		if why, next = host.Targets[0].Verification.Undecided(); why != "" {
			return why, next
		}
	}
	var untested []string
	for _, target := range host.Targets {
		v := target.Verification
		switch {
		case v != nil && (v.Overdue != nil || !v.Finished): // the mount may hang, whatever the built-in client saw
			untested = append(untested, target.Name)
		case v != nil && (v.Passed() || v.BytesWritten > 0), target.Probe != nil && target.Probe.Connected():
		default:
			untested = append(untested, target.Name)
		}
	}
	next = "Mend what the layers give as the reason. If the time ran out, run it again with a longer --timeout"
	switch len(untested) {
	case 0:
		return "", ""
	case 1:
		return fmt.Sprintf("Nothing is wrong on this host, but %s could not be tested", untested[0]), next
	}
	return fmt.Sprintf("Nothing is wrong in what was seen, but %d of %d mounts could not be tested",
		len(untested), len(host.Targets)), next
}

// keepToScope makes the report of a narrow run answer what that run was asked.
func keepToScope(p *diagnosis.Pass) {
	host := p.Host
	if host.Run == nil {
		return
	}
	local := []diagnosis.Layer{diagnosis.Adapter, diagnosis.Modules, diagnosis.Verbs, diagnosis.Port}
	if host.Run.Scope == facts.ScopePath {
		p.LeaveOut("'path' only follows the route; 'diagnose' tests the rest",
			append(local, diagnosis.Traffic, diagnosis.RPC, diagnosis.NFS, diagnosis.Data)...)
		if len(host.Walks) == 0 {
			p.CannotTell("This host has no NFS/RDMA mount whose way could be followed", "Give a server, or --lid")
		}
		return
	}
	if len(host.Targets) != 1 {
		return
	}
	switch host.Run.Scope {
	case facts.ScopeServer:
		p.LeaveOut("'ping' does not look at this host; 'diagnose' does", local...)
		p.LeaveOut("'ping' reads no file; 'verify' does", diagnosis.Data)
		if probe := host.Targets[0].Probe; probe != nil && probe.NotRun != "" {
			p.CannotTell("This program cannot use RDMA here, and 'diagnose SERVER:/EXPORT' says why: "+probe.NotRun, "")
		}
	case facts.ScopeFile:
		if host.Targets[0].Server == "" {
			p.LeaveOut("the file is not on NFS", append(local, diagnosis.Network, diagnosis.Traffic, diagnosis.RPC, diagnosis.NFS)...)
		}
		if !host.Run.Interrupted {
			p.AskOnly(diagnosis.Data, "No file was verified")
		}
	}
}
