package condition

var ModulesRoutine = declare(spec{
	Code: "modules.routine", Severity: note,
	Summary: "The modules loaded",
	Explanation: "The kernel prints these lines when the modules load. They say nothing about whether RDMA " +
		"works.",
})
