package condition

var CreateFailed = declare(spec{
	Code: "verbs.create-failed", Confidence: possible,
	Summary: "A program cannot create or set up its queues",
	Explanation: "No traffic was tried. The queues exceed the memlock limit, the device does not support the " +
		"depth, inline size, connection type or posting API, or the provider library does not match the kernel's " +
		"driver.",
	Fix: steps{
		do("Check the limit on locked memory, which should be unlimited", "ulimit -l"),
		do("Ask for less (perftest: -t 16 -I 0 --use_old_post_send), within the device's limits", "ibv_devinfo -v"),
		matchVerbsLibraries,
	},
	CausedBy: causes{NoProvider, OpenFailed, VerbsMemlock, NeedsRDMACM},
})
