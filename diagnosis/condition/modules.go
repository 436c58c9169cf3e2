package condition

var DriverNotLoaded = declare(spec{
	Code: "modules.driver-not-loaded", Severity: warning,
	Summary: "The adapter's base driver is loaded without its RDMA half",
	Explanation: "The base driver runs the adapter, and a second module registers the RDMA device. udev " +
		"loads that one only where rdma-core is installed.",
	Fix: steps{
		do("Load the RDMA driver", "modprobe {module|mlx5_ib}"),
		do("Install rdma-core, so that it is loaded at boot"),
	},
	CausedBy: causes{MixedStacks, ModulesUnsigned, NotInstalled},
})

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

var InUse = declare(spec{
	Code: "modules.in-use", Severity: warning,
	Summary: "The RDMA stack cannot be restarted while a module uses it",
	Explanation: "The vendor's start script unloads every RDMA module, and one that a mount or nfsd holds " +
		"stops it half-way. Old and new modules may then be mixed.",
	Fix: steps{
		do("Unmount, stop nfs-server and unload the transport before the restart, or reboot", "modprobe -r rpcrdma"),
	},
})

var _ = InUse.Variant("sunrpc", spec{
	Explanation: "With its NFS/RDMA package, the vendor's stack may replace sunrpc too. openibd unloads the stack " +
		"before it loads it, and gives up if rpcbind or an NFS mount holds sunrpc. The host can be left without " +
		"its adapter's driver.",
	Fix: steps{
		do("Unmount NFS, stop what else holds sunrpc, and start the stack again",
			"systemctl stop nfs-server rpcbind.socket rpcbind rpc_pipefs.target; systemctl restart openibd"),
		do("Start those services again. If it happens at boot, order them after openibd.service"),
	},
})

var MixedStacks = declare(spec{
	Code:    "modules.mixed-stacks",
	Summary: "A module was built against another RDMA stack than the one that is loaded",
	Explanation: "A vendor's OFED or DOCA replaces ib_core and rdma_cm. The distribution's inbox modules, rpcrdma " +
		"among them, then fail to load with \"disagrees about version of symbol\" or \"Invalid argument\". A kernel " +
		"update without a rebuild causes the same mismatch.",
	Fix: steps{
		do("See where each comes from", "modinfo -n rpcrdma ib_core rdma_cm"),
		installVendorNFSRDMA,
		do("Rebuild other modules against the stack that you keep, rebuild the initramfs, and reboot"),
	},
	CausedBy: causes{InUse},
})

var installVendorNFSRDMA = do("With MLNX_OFED or DOCA, install its NFS/RDMA package for this kernel " +
	"(mlnx-nfsrdma-dkms or kmod-mlnx-nfsrdma; mlnxofedinstall --with-nfsrdma), or go back to the distribution's " +
	"inbox drivers")

var NoPeerMemory = declare(spec{
	Code:    "modules.no-peer-memory",
	Summary: "GPU memory cannot be registered with the adapter",
	Explanation: "The adapter reaches GPU memory only through dma-buf or a module such as nvidia_peermem, and " +
		"only if the GPU has GPUDirect RDMA. NFS into host memory is not affected.",
	Fix: steps{
		do("Load the module, built for this RDMA stack", "modprobe nvidia_peermem"),
		do("Or use --use_cuda_dmabuf. To test RDMA alone, leave out the GPU option"),
	},
})

var NoRDMAUCM = declare(spec{
	Code: "modules.no-rdma-ucm", Confidence: possible,
	Summary: "Programs cannot reach the RDMA connection manager",
	Explanation: "librdmacm needs an RDMA device and /dev/infiniband/rdma_cm, which the rdma_ucm module " +
		"creates. The kernel's NFS does not use that file.",
	Fix: steps{
		do("Load the module", "modprobe rdma_ucm"),
		do("Look for the device node; a container must be given it", "ls -l /dev/infiniband/rdma_cm"),
		do("If it is there, see whether any device is listed", "ibv_devices"),
	},
	CausedBy: causes{NoneListed, NoDeviceNode},
})

var NotInstalled = declare(spec{
	Code:    "modules.not-installed",
	Summary: "A module that RDMA needs is not installed for this kernel",
	Explanation: "The running kernel has no such module. Distributions ship it in an extra package, and " +
		"some releases of MLNX_OFED leave NFS/RDMA out.",
	Fix: steps{
		do("Install the package that has it: linux-modules-extra on Ubuntu, kernel-modules-extra on RHEL, " +
			"mlnx-nfsrdma with MLNX_OFED or DOCA"),
		do("After a kernel update, reboot into the kernel whose modules are installed"),
	},
})

var NoUmad = declare(spec{
	Code:        "modules.no-umad",
	Summary:     "The InfiniBand management interface is not loaded",
	Explanation: "opensm and the InfiniBand diagnostics need the ib_umad module. NFS does not.",
	Fix:         steps{do("Load it, and install rdma-core, which does so at boot", "modprobe ib_umad")},
	CausedBy:    causes{NoDriver},
})

var NoUverbs = declare(spec{
	Code:    "modules.no-uverbs",
	Summary: "The kernel offers no verbs interface to programs",
	Explanation: "Every test program needs the ib_uverbs module; the kernel's NFS does not. It normally loads " +
		"with the adapter's RDMA driver, which may be missing too.",
	Fix: steps{
		do("Load it, and install rdma-core, which does so at boot", "modprobe ib_uverbs"),
		do("If no device is listed then, load the adapter's RDMA driver (mlx5_ib, mlx4_ib, irdma, bnxt_re)"),
	},
	CausedBy: causes{NoDriver},
})

var OptionIgnored = declare(spec{
	Code: "modules.option-ignored", Severity: warning,
	Summary: "An RDMA module does not know one of its options",
	Explanation: "The option belongs to another release of the driver, such as the vendor's, so it has no " +
		"effect here.",
	Fix: steps{do("Compare /etc/modprobe.d with the options that the module has", "modinfo -p {module}")},
})

var ModulesRoutine = declare(spec{
	Code: "modules.routine", Severity: note,
	Summary:     "A routine message or result about the modules",
	Explanation: "This is a note, and no fault.",
})

var RPCRDMAMissing = declare(spec{
	Code: "modules.rpcrdma-missing", Confidence: certain,
	Summary: "The kernel cannot load rpcrdma, its transport for NFS over RDMA",
	Explanation: "Without rpcrdma (svcrdma and xprtrdma on old kernels, which never load them on demand) a mount " +
		"fails with \"an incorrect mount option was specified\" and a server cannot listen. Other RDMA programs " +
		"still work.",
	Fix: steps{
		do("Load it, and read dmesg if that fails",
			"modprobe rpcrdma || modprobe -a svcrdma xprtrdma").If(unknown("no_file")),
		do("If it is not installed, install the running kernel's modules (Ubuntu: linux-modules-extra-$(uname -r)), " +
			"or boot the kernel that has its own").If(unknown("vendor_stack")),
		installVendorNFSRDMA.If(unknown("inbox_stack")),
		do("Load it", "modprobe rpcrdma").If(known("no_file")),
	},
	CausedBy: causes{MixedStacks, ModulesUnsigned, NotInstalled, RPCRDMAStub, ServerStartFailed, TLSOverRDMA},
})

var RPCRDMAForbidden = RPCRDMAMissing.Variant("forbidden", spec{
	Fix: steps{
		do("Remove the setting in {file} (modules_disabled lasts until a reboot)"),
		do("Load it", "modprobe rpcrdma"),
	},
})

var RPCRDMAStub = declare(spec{
	Code:    "modules.rpcrdma-stub",
	Summary: "The vendor's NFS/RDMA module is missing, or is an empty stub",
	Explanation: "MLNX_OFED and DOCA replace the kernel's RDMA modules, so the inbox rpcrdma no longer fits. Their " +
		"own builds for some kernels only. Without it they leave a dummy that loads, shows in lsmod and does nothing.",
	Fix: steps{
		installVendorNFSRDMA,
		do("Load the real module", "modprobe -r rpcrdma && modprobe rpcrdma"),
	},
})

var SoftDevice = declare(spec{
	Code:    "modules.soft-device",
	Summary: "The software RDMA device could not be set up",
	Explanation: "Soft-RoCE needs UDP port 4791 and a real interface, and both software drivers need their " +
		"module.",
	ExplanationOn: map[string]string{iwarp: "Soft-iWARP needs its module, siw, which some distributions leave out."},
	Fix: steps{
		do("Add it on the physical interface, not on a VLAN",
			"modprobe rdma_rxe; rdma link add rxe0 type rxe netdev {interface}").If(notIWARP),
		do("See who holds the port", "ss -ulpn 'sport = 4791'").If(notIWARP),
		do("Load the module, and add the device",
			"modprobe siw; rdma link add siw0 type siw netdev {interface}").On(iwarp),
	},
})

var StackFailed = declare(spec{
	Code: "modules.stack-failed", Symptom: true,
	Summary: "The RDMA modules did not load",
	Explanation: "The script that loads the RDMA stack failed. Most often the modules were built for " +
		"another kernel, are mixed with the inbox ones, or are not signed.",
	Fix: steps{
		do("Read why", "dmesg | grep -iE 'symbol|mlx|signature|lockdown'"),
		do("Rebuild the vendor's OFED for the running kernel, or go back to the inbox drivers"),
	},
	CausedBy: causes{RPCRDMAMissing, InUse, NoDevice},
})

var _ = StackFailed.Variant("no-core", spec{
	Explanation: "The rdma command talks to ib_core, which comes with the first RDMA driver. This kernel has " +
		"loaded none, or was built without RDMA.",
	Fix: steps{do("Load it and the adapter's driver, and read dmesg if that fails", "modprobe ib_core")},
})

var _ = StackFailed.Variant("no-ipoib", spec{
	Explanation: "ib_ipoib makes an interface for each InfiniBand port. It may also have another name, such as " +
		"ibp3s0, or the port may be in Ethernet mode.",
	Fix: steps{do("Load it, and look for the interface", "modprobe ib_ipoib; ip -br link; ibstat")},
})

var ModulesUnsigned = declare(spec{
	Code:    "modules.unsigned",
	Summary: "Secure Boot refuses an RDMA module",
	Explanation: "Under Secure Boot the kernel loads only modules that are signed with a key that it trusts. Those " +
		"that DKMS or an OFED installer built often are not.",
	Fix: steps{
		do("See whether Secure Boot is on", "mokutil --sb-state"),
		do("If so, sign the module and enrol the key (mokutil --import), or use the distribution's own modules"),
	},
})

var _ = RPCRDMAStub.Variant("stack-not-built", spec{
	Explanation: "Each release of MLNX_OFED or DOCA supports certain kernels only. Without its modules the host " +
		"has no RDMA stack, or a mixed one.",
	Fix: steps{
		do("Use a release that supports this kernel (mlnxofedinstall --add-kernel-support --with-nfsrdma), or go " +
			"back to the inbox drivers"),
	},
})

var _ = RPCRDMAMissing.Variant("not-built", spec{
	Explanation: "Kernels for small boards, virtual machines and appliances often leave it out.",
	Fix:         steps{do("Use the distribution's general kernel, or build this one with CONFIG_SUNRPC_XPRT_RDMA=m")},
})
