package condition

var ChecksumMismatch = declare(spec{
	Code: "data.checksum-mismatch", Side: server,
	Summary: "The file does not have the checksum that it should have",
	Explanation: "A read over TCP gives the same digest as the mount, so the server holds these bytes and " +
		"RDMA delivers them faithfully. Either the file was damaged on the server's storage or when it was " +
		"written, or the checksum is of another version of it.",
	Fix: steps{
		do("Take the checksum on the server, and compare the file with a good copy"),
	},
	CausedBy: causes{ClientWrongBytes, ServerWrongBytes, DataCorrupt},
})
