package doctor

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// keepToScope makes the report of a narrow run answer what that run was asked.
func keepToScope(p *diagnosis.Pass) {
	host := p.Host
	if host.Run == nil || len(host.Targets) != 1 {
		return
	}
	local := []diagnosis.Layer{diagnosis.Adapter, diagnosis.Modules, diagnosis.Verbs, diagnosis.Port}
	switch host.Run.Scope {
	case facts.ScopeServer:
		p.LeaveOut("ping does not look at this host; diagnose does", local...)
		p.LeaveOut("ping reads no file; verify does", diagnosis.Data)
		if probe := host.Targets[0].Probe; probe != nil && probe.NotRun != "" {
			p.CannotTell("This program cannot use RDMA here, and 'diagnose SERVER:/EXPORT' says why: "+probe.NotRun, "")
		}
	case facts.ScopeFile:
		if host.Targets[0].Server == "" {
			p.LeaveOut("the file is not on NFS", append(local, diagnosis.Network, diagnosis.Traffic, diagnosis.RPC, diagnosis.NFS)...)
		}
		p.AskOnly(diagnosis.Data, "No file was verified")
	}
}
