package doctor

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Judge runs the built-in checks over the hosts.
func Judge(hosts ...*facts.Host) *diagnosis.Report { return Site{}.Judge(hosts...) }

// Judge runs the built-in checks and the site's over the hosts.
func (s Site) Judge(hosts ...*facts.Host) *diagnosis.Report {
	return s.Policy().Judge(s.Checks(), hosts...)
}

// question says what a live run was asked, and what of it went unanswered.
var question = diagnosis.Check{
	For: condition.NFSRoutine, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		if why := undecided(p.Host); why != "" {
			p.CannotTell(why, "")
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
func undecided(host *facts.Host) string {
	if host.Run == nil {
		return ""
	}
	if host.Run.Stalled != "" {
		return "The watch has stalled: " + host.Run.Stalled
	}
	if host.Run.Interrupted {
		return "The run was interrupted; nothing was wrong in what it had checked"
	}
	if test := trafficAlone(host); test != nil && test.Halt != nil && (len(test.Tests) == 0 || !test.Tests[0].Climbed) {
		return "RDMA was not tested to the end: " + test.Halt.Message
	}
	if host.Run.Passive {
		return ""
	}
	var untested []string
	for _, target := range host.Targets {
		v := target.Verification
		switch {
		case v != nil && len(host.Targets) == 1 && v.Undecided() != "":
			return v.Undecided()
		case v != nil && (v.Overdue != nil || !v.Finished): // the mount may hang, whatever the own client saw
			untested = append(untested, target.Name)
		case v != nil && (v.Passed() || v.BytesWritten > 0), target.Probe != nil && target.Probe.Connected():
		default:
			untested = append(untested, target.Name)
		}
	}
	switch len(untested) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("Nothing is wrong on this host, but %s could not be tested; the layers say why", untested[0])
	}
	return fmt.Sprintf("Nothing is wrong in what was seen, but %d of %d mounts could not be tested; the layers say why", len(untested), len(host.Targets))
}
