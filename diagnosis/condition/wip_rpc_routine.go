package condition

var RPCRoutine = declare(spec{
	Code: "rpc.routine", Severity: note,
	Summary:     "A routine message or result about the RPC transport",
	Explanation: "This is a note, and no fault.",
})
