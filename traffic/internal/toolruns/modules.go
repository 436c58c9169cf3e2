package toolruns

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var noUverbs = diagnosis.Check{
	For: condition.NoUverbs,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		if !t.lacksUverbs() {
			return nil
		}
		return titled("%s cannot list RDMA devices%s: ib_uverbs is not loaded", t.name(), t.errnoText())
	}, facts.ToolListDevices),
}

func (t *trial) lacksUverbs() bool {
	return t.endedOn(facts.ToolListDevices) && t.cause.Errno == errNoSyscall && !t.loaded("ib_uverbs")
}

func (t *trial) loaded(module string) bool {
	return t.host.Modules != nil && t.host.Modules.ByName[module].State == facts.ModuleLoaded
}

var noRDMAUCM = diagnosis.Check{
	For: condition.NoRDMAUCM,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		if t.cmNodeUnusable() {
			return nil
		}
		return titled("%s cannot open the RDMA connection manager%s", t.name(), t.errnoText())
	}, facts.ToolCMChannel),
}

// cmNodeUnusable reports whether rdma_ucm is there, so that the fault is in the access to it.
func (t *trial) cmNodeUnusable() bool {
	return t.endedOn(facts.ToolCMChannel) && (t.cause.Errno == errAccess || t.cause.Errno == errPermission || t.loaded("rdma_ucm"))
}

var noUMAD = diagnosis.Check{
	For: condition.NoUmad,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		f := titled("%s cannot start: ib_umad is not loaded", t.name())
		if _, port := activePort(t.host.Devices); port != nil {
			f.Severity = diagnosis.Warning
		}
		return t.excusedOnRoCE(f)
	}, facts.ToolNoUMAD),
}

var noPeerMemory = diagnosis.Check{
	For: condition.NoPeerMemory,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		if !t.usesGPU() || t.loaded("nvidia_peermem") || t.loaded("nv_peer_mem") {
			return nil
		}
		return titled("%s cannot register GPU memory", t.name())
	}, facts.ToolRegisterMemory),
}

func (t *trial) usesGPU() bool {
	return t.given(facts.OptionGPUMemory) || t.Settings[facts.OptionGPUMemory] != ""
}
