package condition

var NetworkRoutine = declare(spec{
	Code: "network.routine", Severity: note,
	Summary:     "IPoIB logged only routine messages",
	Explanation: "IPoIB prints these lines on healthy hosts.",
})
