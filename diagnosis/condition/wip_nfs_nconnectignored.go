package condition

var NconnectIgnored = declare(spec{
	Code: "nfs.nconnect-ignored", Severity: warning, Side: client,
	Summary: "nconnect was asked for, but the mount has fewer connections",
	Explanation: "Linux 6.1 and older silently ignore nconnect for NFSv4 over RDMA; 6.12 honours it. On " +
		"any kernel the first mount of a server sets the number for those that follow.",
	Fix: steps{
		do("Unmount everything from that server and mount this one first"),
		do("If it still has one connection, use a newer kernel or drop the option"),
	},
})
