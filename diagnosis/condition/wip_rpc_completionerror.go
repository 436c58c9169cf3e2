package condition

var RPCCompletionError = declare(spec{
	Code:    "rpc.completion-error",
	Summary: "The adapter failed a transfer of the NFS connection",
	Explanation: "The adapter refused or could not finish a transfer for NFS, and the connection ended. " +
		"The \"flushed\" errors after it are only effects.",
	Fix: steps{
		onBoth("Look for the adapter's errors and for IOMMU faults", "dmesg -T"),
		onBoth("Update the kernel and the adapter's firmware. Until then mount with proto=tcp"),
	},
	CausedBy: causes{FirmwareFailure, KnownBug},
})
