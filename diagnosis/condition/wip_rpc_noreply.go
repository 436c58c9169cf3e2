package condition

var NoReply = declare(spec{
	Code: "rpc.no-reply", Side: server,
	Summary: "The server accepts connections but answers no call",
	Explanation: "Even the simplest call needs a free nfsd thread. All are stuck, most often on the server's storage " +
		"or in a reply that cannot be delivered, or they are far too few for the load. If TCP is answered, the RDMA " +
		"transport is stuck or another program has its port.",
	Fix: steps{
		onServer("See where the nfsd threads wait", "ps -C nfsd -o pid,stat,wchan:32"),
		onServer("Look for storage errors and hung tasks", "dmesg | tail -50"),
		onServer("If the threads are only busy, raise threads= under [nfsd] in /etc/nfs.conf"),
	},
	CausedBy: causes{TransportHangs, ServerHangs},
})
