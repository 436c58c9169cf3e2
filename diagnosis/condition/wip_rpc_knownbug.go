package condition

var KnownBug = declare(spec{
	Code:    "rpc.known-bug",
	Summary: "This kernel has a known bug with this symptom",
	Explanation: "The symptom and the kernel's version fit a bug that has been fixed. Vendors backport " +
		"fixes without changing the version, so look for the commit's title in the kernel package's changelog.",
	Fix: steps{
		do("Upgrade to a kernel with the fix, or ask its vendor for a backport. Until then mount with proto=tcp"),
	},
	CausedBy: causes{ClientReadError},
})
