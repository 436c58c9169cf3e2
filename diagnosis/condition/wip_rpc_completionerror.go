package condition

var RPCCompletionError = declare(spec{
	Code:    "rpc.completion-error",
	Summary: "A work request of the RPC transport failed",
	Explanation: "The adapter refused or could not finish work that the transport gave it, and the " +
		"connection ended. The flushes after it are effects.",
	Fix: steps{
		do("Read dmesg on both hosts for the adapter's messages and for IOMMU faults"),
		do("Bring the kernel and the adapter's firmware up to date on both hosts. Until then mount with " +
			"proto=tcp"),
	},
	CausedBy: causes{FirmwareFailure, KnownBug},
})
