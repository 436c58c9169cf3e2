package condition

var NetworkRoutine = declare(spec{
	Code: "network.routine", Severity: note,
	Summary:     "A routine message or result about the network",
	Explanation: "This is a note, and no fault.",
})
