package condition

import "slices"

var ListenerFailed = declare(spec{
	Code: "rpc.listener-failed", Side: server,
	Summary:     "The server could not set up its RDMA listener",
	Explanation: "nfsd goes on serving TCP, with at most one line in the journal, and RDMA mounts are refused.",
	Fix: slices.Concat(
		keepListener,
		steps{addListener, onServer("Check for a line that starts with rdma", "cat /proc/fs/nfsd/portlist")},
	),
	CausedBy: causes{NoDevice, AdapterUnsupported, RPCRDMAMissing},
})
