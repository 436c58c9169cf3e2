package condition

var ContentUnknown = declare(spec{
	Code: "data.content-unknown", Severity: note, Confidence: certain,
	Summary: "A file was read without errors, but what it should hold is not known",
	Explanation: "Errors, hangs and reads that disagree would have shown. Bytes that are wrong in the same " +
		"way each time, as after damage on the server's disk, show only against a checksum or in a pattern file.",
	Fix: steps{
		do("Give the file's known checksum with --checksum"),
	},
})
