package condition

var OutOfMemory = declare(spec{
	Code:    "rpc.out-of-memory",
	Summary: "The transport could not allocate memory",
	Explanation: "A connection needs large contiguous buffers, and memory was short or fragmented. The " +
		"connection or the call fails and is tried again.",
	Fix: steps{
		do("Upgrade the kernel, which needs smaller pieces, or raise the memory that is kept free",
			"sysctl vm.min_free_kbytes"),
	},
})
