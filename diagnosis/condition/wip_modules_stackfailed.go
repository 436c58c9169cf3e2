package condition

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
