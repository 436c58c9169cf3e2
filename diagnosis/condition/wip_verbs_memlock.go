package condition

var VerbsMemlock = declare(spec{
	Code: "verbs.memlock", Severity: warning, Confidence: certain,
	Summary: "The limit on locked memory is too low for RDMA programs",
	Explanation: "Memory that a program registers for RDMA counts against the limit, so large buffers fail with " +
		"ENOMEM." +
		onlyProgramsNeedVerbs,
	Fix: steps{
		do("Put \"* - memlock unlimited\" in /etc/security/limits.d/rdma.conf and log in again; check it",
			"ulimit -l"),
		do("A service needs LimitMEMLOCK=infinity, and a container --ulimit memlock=-1. Root is exempt"),
	},
})
