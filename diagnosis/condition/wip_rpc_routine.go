package condition

var RPCRoutine = declare(spec{
	Code: "rpc.routine", Severity: note,
	Summary:     "The transport logged only routine messages",
	Explanation: "These lines are normal when RDMA connections are made and closed.",
})

// TWIN rpc.connections: The counters of each RDMA connection
// TWIN   This check raises nothing. It shows each connection in a verbose report, and gives programs its figures.

// TWIN rpc.trace-calls: What a trace shows of the calls
// TWIN   Since Linux 5.10 rpcdebug prints neither the steps of a call nor anything from the RDMA client, so a quiet log says nothing about health. Tracepoints tell that story now.
// TWIN   - Record the failure with tracepoints:  trace-cmd record -e rpcrdma -e sunrpc -e rdma_cma -e nfs -e nfs4 COMMAND; trace-cmd report >trace.txt

// TWIN rpc.untested: The server was not called
// TWIN   The run was passive, or had no mount or server to test.
