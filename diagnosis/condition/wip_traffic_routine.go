package condition

var TrafficRoutine = declare(spec{
	Code: "traffic.routine", Severity: note,
	Summary:     "The software device dropped a late packet",
	Explanation: "Packets that are under way when a connection closes find no queue pair. That is normal.",
})

// TWIN traffic.test-results: What the traffic test selected and measured
// TWIN   The layer is sound once Send, Write and Read have carried every size in both directions, with the payload compared.

// TWIN traffic.tool-passed: A test program moved data over RDMA
// TWIN   A result shows that RDMA works between the two ports that the test used. Only rping and perftest's -R also prove the connection manager, which NFS needs.

// TWIN traffic.trace-completions: What a trace shows of RDMA's work requests
// TWIN   Completions that succeed show that messages crossed. Flushed ones come with every disconnect and are no fault.

// TWIN traffic.untested: RDMA traffic was not tested
// TWIN   The run was passive, or had no mount or server to test.
