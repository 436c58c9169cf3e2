package condition

var NoReplyOverRDMA = NoReply.Variant("rdma-only", spec{
	Confidence: possible,
	Summary:    "The server accepts RDMA connections but answers no call on them",
	Explanation: "Another program than nfsd may listen on that port, the server's RDMA transport may be stuck, " +
		"or the path drops what the server sends on a connection.",
	Fix: steps{
		onServer("Check that the listener belongs to [rpcrdma]", "rdma resource show cm_id"),
		onServer("Look for errors of svcrdma and the adapter", "dmesg | tail -50"),
	},
})
