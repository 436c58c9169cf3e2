package condition

var DataCorrupt = declare(spec{
	Code: "data.corrupt", Side: server,
	Summary: "The file does not hold the bytes that were written to it",
	Explanation: "The server returns wrong bytes over TCP as well, so reading over RDMA is not at fault. " +
		"They went wrong on the server's storage, or on their way there when the file was written.",
	Fix: steps{
		do("Write a pattern file on the server itself and read it from the client, which tells the storage from " +
			"the write path"),
	},
})
