package condition

var AdapterRoutine = declare(spec{
	Code: "adapter.routine", Severity: note,
	Summary:     "The adapter's driver logged only routine messages",
	Explanation: "Drivers print these lines on healthy hosts.",
})
