package condition

var CreateFailed = declare(spec{
	Code: "verbs.create-failed", Confidence: possible,
	Summary: "A program cannot create or set up its queues",
	Explanation: "The failure is local; no traffic was tried. Queues count against the memlock limit. They " +
		"also fail when the device does not support the depth, inline size, connection type or posting API that " +
		"was asked for, and on a mismatch between the provider library and the kernel's driver.",
	Fix: steps{
		do("Check the limit on locked memory, which should be unlimited", "ulimit -l"),
		do("Ask for less: with perftest, -t 16 -I 0 --use_old_post_send. The device's limits are in",
			"ibv_devinfo -v"),
		do("Make the verbs libraries and the kernel's driver come from one source, the distribution's rdma-core "+
			"or one OFED release",
			"modinfo -n ib_uverbs; ldd \"$(command -v ibv_devinfo)\""),
	},
	CausedBy: causes{NoProvider, OpenFailed, VerbsMemlock, NeedsRDMACM},
})
