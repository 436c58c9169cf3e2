package doctor

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// runChecks judge what became of the run itself.
func runChecks() []diagnosis.Check {
	return []diagnosis.Check{stuckWorker}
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
