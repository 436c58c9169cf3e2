package condition

import "slices"

var ServerOtherPort = declare(spec{
	Code: "rpc.server-other-port", Severity: warning, Confidence: certain, Side: server,
	Summary: "The server's RDMA listener is not on the port that clients use",
	Explanation: "A client cannot discover the port of an RDMA listener. It tries 20049, or what port= says. Port " +
		"2049 is the one for TCP.",
	Fix: slices.Concat(
		steps{
			onServer("See the listener's port", "cat /proc/fs/nfsd/portlist").If(unknown("listener_port")),
			onClient("Mount with port={listener_port|20049}"),
			onServer("Or add a listener on the clients' port",
				"echo 'rdma {rdma_port}' > /proc/fs/nfsd/portlist").If(known("listener_port")),
		},
		onlyIfKnown("listener_port", keepListener),
	),
})

func onlyIfKnown(name string, all steps) steps {
	limited := make(steps, len(all))
	for i, step := range all {
		limited[i] = step.If(known(name))
	}
	return limited
}
