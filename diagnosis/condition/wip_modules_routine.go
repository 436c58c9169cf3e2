package condition

var ModulesRoutine = declare(spec{
	Code: "modules.routine", Severity: note,
	Summary:     "A routine message or result about the modules",
	Explanation: "This is a note, and no fault.",
})
