package condition

var ServiceName = declare(spec{
	Code: "nfs.service-name", Side: server,
	Summary: "The server cannot look up the service name \"nfs\"",
	Explanation: "/etc/services is missing or lacks the entry, so nfsd opens no socket at all. What it " +
		"says about RDMA after that is a consequence.",
	Fix: steps{
		do("Install the package with /etc/services (netbase or setup), or set port=2049 under [nfsd] in " +
			"/etc/nfs.conf"),
	},
})
