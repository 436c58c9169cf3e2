package doctor

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
)

// runChecks judge what became of the run itself.
func runChecks() []diagnosis.Check {
	return []diagnosis.Check{
		stuckWorker,
		question,
		untested(condition.TrafficRoutine),
		untested(condition.RPCRoutine),
		untested(condition.NFSRoutine),
		untested(condition.ContentUnknown),
	}
}

var stuckWorker = diagnosis.Check{
	For: condition.StuckWorker, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		if p.Host.Run == nil {
			return
		}
		for _, w := range p.Host.Run.Stuck {
			f := diagnosis.Sighting{
				Title:    fmt.Sprintf("Process %d of this run still waits on %s", w.PID, w.MountPoint),
				Severity: diagnosis.Info,
			}
			if w.Earlier {
				f.Title = fmt.Sprintf("Process %d of an earlier run still waits on %s, so the mount has not recovered",
					w.PID, w.MountPoint)
				f.Severity = diagnosis.Fault
			}
			p.Report(f)
		}
	},
}

// untested says why a live run made no test in the condition's layer, if its flags or targets are the reason.
func untested(about *diagnosis.Condition) diagnosis.Check {
	layer := about.Layer()
	return diagnosis.Check{
		For: about,
		Run: func(p *diagnosis.Pass) {
			switch host := p.Host; {
			case host.Run == nil, trafficAlone(host) != nil:
			case host.Run.Watched && p.Target != nil && p.Target.Probe != nil && p.Target.Probe.NotRun != "":
				p.Skip("%s", p.Target.Probe.NotRun)
			case host.Run.Watched:
				p.Skip("'watch' does not test this; 'diagnose' does")
			case len(host.Targets) == 0 && host.Server == nil:
				p.Skip("this host has no NFS/RDMA mount; to test a server, give SERVER:/EXPORT")
			case len(host.Targets) == 0 && (layer == diagnosis.Traffic || layer == diagnosis.Data):
				p.Skip("a server cannot test this; 'diagnose' on a client does")
			case p.Target == nil:
			case host.Run.Passive:
				p.Skip("--passive sends and writes nothing")
			case layer == diagnosis.Data && p.Target.Mount == nil && p.Target.Server != "":
				p.Skip("the export is not mounted; mount it and give its path")
			}
		},
	}
}
