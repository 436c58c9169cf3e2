package condition

var PortRoutine = declare(spec{
	Code: "port.routine", Severity: note,
	Summary:     "A routine message or result about the links or the subnet manager",
	Explanation: "This is a note, and no fault.",
})
