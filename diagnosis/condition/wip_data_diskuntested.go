package condition

var DiskUntested = declare(spec{
	Code: "data.disk-untested", Severity: note, Confidence: certain,
	Summary: "The right bytes arrived, which proves the way to the server but not its disk",
	Explanation: "A server answers from its cache when it can. A disk that damages data shows only once the file has " +
		"left the server's memory, or in a direct read on the server itself.",
	Fix: steps{
		onServer("Read past the cache", "nfsrdma-doctor verify {arguments|FILE}"),
	},
})
