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
