package condition

var NFSRoutine = declare(spec{
	Code: "nfs.routine", Severity: note,
	Summary:     "NFS logged only routine messages",
	Explanation: "These lines are normal.",
})

// TWIN nfs.trace-replies: What a trace shows of the server's replies
// TWIN   Errors such as ENOENT, and EACCES on one file, are a file system's ordinary answers.

// TWIN nfs.untested: No export was tried
// TWIN   The run was passive, or had no mount or server to test.
