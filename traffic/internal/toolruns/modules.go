package toolruns

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var noUverbs = diagnosis.Check{
	Code: "modules.no-uverbs", Layer: diagnosis.Modules,
	Summary: "The kernel offers no verbs interface to programs",
	Explanation: "libibverbs found no /sys/class/infiniband_verbs, so the ib_uverbs module is not loaded. " +
		"It normally loads with the adapter's RDMA driver, which may be missing too. The kernel's NFS client does not need ib_uverbs; every test program does.",
	Fix: []string{
		"Load it:  modprobe ib_uverbs",
		"If no device is listed then, load the adapter's RDMA driver (mlx5_ib, mlx4_ib, irdma, bnxt_re) and install rdma-core, which does so at boot.",
	},
	CausedBy: []string{"adapter.no-driver", "modules.symbol-mismatch"},
	Run: onCause(func(t *trial) *diagnosis.Finding {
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
	Code: "modules.no-rdma-ucm", Layer: diagnosis.Modules,
	Summary: "Programs cannot reach the RDMA connection manager",
	Explanation: "librdmacm needs /dev/infiniband/rdma_cm, which the rdma_ucm module creates, and at least one RDMA device. " +
		"Either the module is not loaded, the device node is not passed into this container, or libibverbs has no provider for any device.",
	Fix: []string{
		"Load the module:  modprobe rdma_ucm",
		"Look for the device node; a container must be given it:  ls -l /dev/infiniband/rdma_cm",
		"If it is there, see whether any device is listed:  ibv_devices",
	},
	Confidence: diagnosis.Possible,
	CausedBy:   []string{"adapter.no-device", "adapter.no-driver", "modules.no-uverbs", "modules.symbol-mismatch", "verbs.no-device-node", "verbs.no-provider", "verbs.none-listed"},
	Run: onCause(func(t *trial) *diagnosis.Finding {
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
	Code: "modules.no-umad", Layer: diagnosis.Modules,
	Summary: "The InfiniBand management interface is not loaded",
	Explanation: "opensm and the InfiniBand diagnostics talk to the fabric through the ib_umad module, and it is not loaded. " +
		"NFS does not use it, but a subnet manager cannot run on this host without it.",
	Fix:      []string{"Load it:  modprobe ib_umad", "Install rdma-core, which loads it at boot."},
	CausedBy: []string{"adapter.no-driver", "modules.symbol-mismatch"},
	Run: onCause(func(t *trial) *diagnosis.Finding {
		f := titled("%s cannot start: ib_umad is not loaded", t.name())
		if _, port := activePort(t.host.Devices); port != nil {
			f.Severity = diagnosis.Warning
		}
		return t.excusedOnRoCE(f)
	}, facts.ToolNoUMAD),
}

var noPeerMemory = diagnosis.Check{
	Code: "modules.no-peer-memory", Layer: diagnosis.Modules,
	Summary: "GPU memory cannot be registered with the adapter",
	Explanation: "The adapter reaches GPU memory only through a peer memory module such as nvidia_peermem, or through dma-buf. " +
		"Without one, or with a GPU that has no GPUDirect RDMA, the registration fails. NFS into host memory is not affected.",
	Fix: []string{
		"Load the module, built for this RDMA stack:  modprobe nvidia_peermem",
		"Or use --use_cuda_dmabuf. To test RDMA alone, leave out the GPU option.",
	},
	Explains: []string{"verbs.register-failed"},
	Run: onCause(func(t *trial) *diagnosis.Finding {
		if !t.usesGPU() || t.loaded("nvidia_peermem") || t.loaded("nv_peer_mem") {
			return nil
		}
		return titled("%s cannot register GPU memory", t.name())
	}, facts.ToolRegisterMemory),
}

func (t *trial) usesGPU() bool {
	return t.given(facts.OptionGPUMemory) || t.Settings[facts.OptionGPUMemory] != ""
}
