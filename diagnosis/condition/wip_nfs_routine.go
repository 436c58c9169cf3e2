package condition

var NFSRoutine = declare(spec{
	Code: "nfs.routine", Severity: note,
	Summary:     "A routine message or result about NFS",
	Explanation: "This is a note, and no fault.",
})
