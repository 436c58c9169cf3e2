package condition

var ExpectedMount = declare(spec{
	Code: "nfs.expected-mount", Confidence: certain, Symptom: true,
	Summary: "A mount that the site expects is absent",
	Explanation: "Programs that use the path see the bare directory. An automounted path is absent until " +
		"it is used.",
	Fix: steps{
		do("Find out why it does not mount", "nfsrdma-doctor diagnose SERVER:/EXPORT"),
		correctExpectFile,
	},
	CausedBy: causes{NotMounted},
})
