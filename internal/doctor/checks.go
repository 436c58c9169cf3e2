package doctor

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// runChecks judge what became of the run itself.
func runChecks() []diagnosis.Check {
	return []diagnosis.Check{
		stuckWorker,
		untested(diagnosis.Traffic, "RDMA traffic was not tested"),
		untested(diagnosis.RPC, "The server was not called"),
		untested(diagnosis.NFS, "No export was tried"),
		untested(diagnosis.Data, "No file was read"),
	}
}

var stuckWorker = diagnosis.Check{
	Code: "nfs.stuck-worker", Layer: diagnosis.NFS, Side: diagnosis.UnknownSide, Confidence: diagnosis.Certain,
	Summary: "A worker of this program still waits on the mount",
	Explanation: "The worker was killed, but the kernel holds it until the server answers. It does no harm and ends by itself " +
		"when the mount recovers. Until then no run puts more I/O on that mount.",
	Fix:      []string{"Repair the path to the server; the other findings say where it is broken."},
	CausedBy: []string{"adapter.*", "port.*", "network.*", "traffic.*", "rpc.*"},
	Symptom:  true, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		if p.Host.Run == nil {
			return
		}
		for _, w := range p.Host.Run.Stuck {
			f := diagnosis.Finding{
				Title:    fmt.Sprintf("Process %d of this run still waits on %s", w.PID, w.MountPoint),
				Severity: diagnosis.Info,
			}
			if w.Earlier {
				f.Title = fmt.Sprintf("Process %d of an earlier run still waits on %s, so the mount has not recovered", w.PID, w.MountPoint)
				f.Severity = diagnosis.Fault
			}
			p.Report(f)
		}
	},
}

// untested says why a live run made no test in a layer, where the reason lies in the run's own terms.
func untested(layer diagnosis.Layer, summary string) diagnosis.Check {
	return diagnosis.Check{
		Code: string(layer) + ".untested", Layer: layer, Severity: diagnosis.Info,
		Summary:     summary,
		Explanation: "The run was passive, or had no mount or server to test.",
		Run: func(p *diagnosis.Pass) {
			switch host := p.Host; {
			case host.Run == nil, trafficAlone(host) != nil:
			case host.Run.Watched:
				p.Skip("watch only samples; diagnose tests it")
			case len(host.Targets) == 0 && host.Server == nil:
				p.Skip("this host has no NFS/RDMA mount; to test a server, give SERVER:/EXPORT")
			case len(host.Targets) == 0 && (layer == diagnosis.Traffic || layer == diagnosis.Data):
				p.Skip("that takes a client: run diagnose on one")
			case p.Target == nil:
			case host.Run.Passive:
				p.Skip("--passive sends and writes nothing")
			case layer == diagnosis.Data && p.Target.Mount == nil && p.Target.Server != "":
				p.Skip("the export is not mounted; mount it and give its path")
			}
		},
	}
}
