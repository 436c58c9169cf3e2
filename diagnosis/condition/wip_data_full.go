package condition

var DataFull = declare(spec{
	Code: "data.full", Confidence: certain, Side: server,
	Summary: "The file system is full",
	Explanation: "Reads work, and writes fail. On NFS a program often learns of that only when it closes " +
		"the file, and is left with an empty or short one.",
	Fix: steps{
		do("Free some space on the server, or enlarge the file system"),
	},
})

// TWIN data.trace-full: The server has no room for what is written
// TWIN   The exported file system is full, or the user's quota is used up. The transport works.
// TWIN   - On the server, look at blocks and inodes:  df -h; df -i
