package condition

// LargeReadsForgotten is a bug of Linux 3.7 to 3.14.
var LargeReadsForgotten = ClientReadError.Variant("large-reads-forgotten", spec{
	Explanation: "The trace is that of a kernel up to 3.15, and from 3.7 to 3.14 the client forgets data that " +
		"arrives in a Write chunk. Files of a few hundred bytes need no chunk, and so can be read. NFSv3 is no " +
		"way round it.",
	Fix: steps{
		do(`Upgrade the client to Linux 3.15 or later, which has "SUNRPC: Fix large reads on NFS/RDMA". ` +
			"Until then mount with proto=tcp"),
		onClient(`To confirm it, read the file again and look for "server cheating in read reply" with "recvd 0"`,
			"rpcdebug -m nfs -s xdr"),
	},
})
