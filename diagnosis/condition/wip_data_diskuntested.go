package condition

var DiskUntested = declare(spec{
	Code: "data.disk-untested", Severity: note, Confidence: certain,
	Summary: "The right bytes arrived, which proves the way to the server but not its disk",
	Explanation: "A server answers from its cache when it can, and no client can make it read its disk. A " +
		"disk that damages what is written shows only once the server's memory has let the file go, or in a " +
		"direct read on the server itself.",
	Fix: steps{
		do("Run verify on the server's own path, which reads past its cache"),
	},
})
