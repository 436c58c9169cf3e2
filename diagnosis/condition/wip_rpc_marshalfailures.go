package condition

var MarshalFailures = declare(spec{
	Code: "rpc.marshal-failures", Severity: warning, Side: client,
	Summary: "The client often fails to prepare its RDMA calls",
	Explanation: "failed_marshal_count rises when a call finds no free memory region or send buffer, or loses its " +
		"connection while it is prepared. The call is tried again, so a few are harmless; many cost time.",
	Fix: steps{
		traceWhileInUse,
		do("Look for DMA mapping and memory errors", "dmesg | nfsrdma-doctor analyze -"),
	},
	CausedBy: causes{RPCReconnects},
})

var traceWhileInUse = onClient("Trace it while the mount is in use", "nfsrdma-doctor diagnose --trace {mount|}")
