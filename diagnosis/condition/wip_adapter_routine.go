package condition

var AdapterRoutine = declare(spec{
	Code: "adapter.routine", Severity: note,
	Summary:     "A routine message or result about the adapter",
	Explanation: "This is a note, and no fault.",
})
