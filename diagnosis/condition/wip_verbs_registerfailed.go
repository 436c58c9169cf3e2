package condition

var RegisterFailed = declare(spec{
	Code:    "verbs.register-failed",
	Summary: "A program cannot register memory with the adapter",
	Explanation: "Registered memory is locked, so the usual cause is the memlock limit; services, batch " +
		"jobs and containers each have their own. As root with no limit, the size is more than the adapter or the " +
		"IOMMU can map.",
	Fix: steps{
		do("Check the limit where the program runs", "ulimit -l"),
		do("Set memlock to unlimited in /etc/security/limits.conf, LimitMEMLOCK=infinity in a unit, or --ulimit " +
			"memlock=-1 and IPC_LOCK for a container"),
		do("If it is unlimited already, try a smaller size and read the kernel's log", "dmesg | tail"),
	},
	CausedBy: causes{OpenFailed, VerbsMemlock, RegistrationLimit, NoPeerMemory},
})
