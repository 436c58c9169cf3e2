package condition

var ExpectedOptions = declare(spec{
	Code: "nfs.expected-options", Severity: warning, Confidence: certain, Symptom: true,
	Summary: "A mount's options are not those that the site expects",
	Explanation: "These are the options in effect. The server can lower rsize and wsize, and a mount " +
		"inherits the transport of an earlier one.",
	Fix: steps{
		do("Correct the options in fstab or the automounter's map, and mount again"),
		correctExpectFile,
	},
})
