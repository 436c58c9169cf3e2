package condition

var NoReply = declare(spec{
	Code: "rpc.no-reply", Side: server,
	Summary: "The server accepts connections but answers no call",
	Explanation: "A NULL call needs only a free nfsd thread. All threads are stuck, most often on the " +
		"server's storage or in a reply that cannot be delivered, or they are far too few for the load.",
	Fix: steps{
		onServer("See where the nfsd threads wait", "ps -C nfsd -o pid,stat,wchan:32"),
		do("Look for storage errors and hung tasks", "dmesg | tail -50"),
		do("If the threads are only busy, raise threads= under [nfsd] in /etc/nfs.conf"),
	},
	CausedBy: causes{TransportHangs, ServerHangs},
})
