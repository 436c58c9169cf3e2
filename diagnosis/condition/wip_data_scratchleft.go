package condition

var ScratchLeft = declare(spec{
	Code: "data.scratch-left", Severity: note, Confidence: certain,
	Summary: "A file that this program began to write could not be removed",
	Explanation: "It holds only a test pattern. If the server was still to create it, it appears when the " +
		"server recovers.",
	Fix: steps{
		do("Remove it when the file system works again", "rm -f {file}"),
	},
})
