package condition

var ModulesGPUDirect = declare(spec{
	Code:    "modules.gpudirect",
	Summary: "GPUDirect Storage cannot use this rpcrdma",
	Explanation: "nvidia_fs needs hooks that only the vendor's rpcrdma has, exported with " +
		"EXPORT_SYMBOL_GPL on kernels from 6.5. Ordinary NFS/RDMA mounts are not affected.",
	Fix: steps{
		do("Install a current mlnx-nfsrdma (DKMS) package, rebuild nvidia-fs against it and the initramfs, and " +
			"reboot"),
	},
	CausedBy: causes{MixedStacks},
})
