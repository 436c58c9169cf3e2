package condition

var TrafficRoutine = declare(spec{
	Code: "traffic.routine", Severity: note,
	Summary:     "A routine message or result about RDMA traffic",
	Explanation: "This is a note, and no fault.",
})
