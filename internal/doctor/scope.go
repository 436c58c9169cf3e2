package doctor

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// keepToScope makes the report of a narrow run answer what that run was asked.
func keepToScope(report *diagnosis.Report, host *facts.Host) {
	if host.Run == nil || len(host.Targets) != 1 {
		return
	}
	switch host.Run.Scope {
	case facts.ScopeServer:
		leaveOut(report, "ping does not look at this host; diagnose does", diagnosis.Adapter, diagnosis.Modules, diagnosis.Verbs, diagnosis.Port)
		leaveOut(report, "ping reads no file; verify does", diagnosis.Data)
		if probe := host.Targets[0].Probe; probe != nil && probe.NotRun != "" {
			report.CannotTell("This program cannot use RDMA here, and 'diagnose SERVER:/EXPORT' says why: " + probe.NotRun)
		}
	case facts.ScopeFile:
		if host.Targets[0].Server == "" {
			leaveOut(report, "the file is not on NFS",
				diagnosis.Adapter, diagnosis.Modules, diagnosis.Verbs, diagnosis.Port, diagnosis.Network, diagnosis.Traffic, diagnosis.RPC, diagnosis.NFS)
		}
		data := report.Layers[slices.IndexFunc(report.Layers, func(l diagnosis.LayerResult) bool { return l.Layer == diagnosis.Data })]
		if data.Status == diagnosis.StatusSkipped && !host.Run.Interrupted {
			report.CannotTell("No file was verified: " + data.Reason)
		} else if report.Verdict.Status == diagnosis.StatusOK {
			report.Verdict.Summary = data.Summary
		}
	}
}

// leaveOut says why layers that a command has no part in were not checked.
func leaveOut(report *diagnosis.Report, why string, layers ...diagnosis.Layer) {
	for i, l := range report.Layers {
		if l.Status == diagnosis.StatusSkipped && slices.Contains(layers, l.Layer) {
			report.Layers[i].Reason = why
		}
	}
}
