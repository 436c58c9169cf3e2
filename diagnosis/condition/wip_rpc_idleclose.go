package condition

var IdleClose = declare(spec{
	Code: "rpc.idle-close", Severity: note,
	Summary: "The RDMA connection closed in an orderly way",
	Explanation: "The client closes a connection that has been idle for five minutes, and at unmount, and " +
		"connects again when it is needed. That is harmless. It is a fault only if it repeats within seconds " +
		"while there is I/O.",
})
