package condition

var PortRoutine = declare(spec{
	Code: "port.routine", Severity: note,
	Summary:     "The links logged only routine messages",
	Explanation: "These lines are normal when links and the subnet manager start.",
})

// TWIN port.fabric-answers: A management query over the fabric was answered
// TWIN   An answer to sminfo or ibping shows that the link is up and that a subnet manager has configured it.
