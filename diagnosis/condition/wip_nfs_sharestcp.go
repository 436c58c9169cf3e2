package condition

import "slices"

var SharesTCP = declare(spec{
	Code: "nfs.shares-tcp", Severity: warning, Side: client,
	Summary:     "The mount runs over the TCP connection of an earlier mount",
	Explanation: sharedConnection + "So a mount with proto=rdma succeeds and no byte of it crosses RDMA.",
	Fix: slices.Concat(
		remountOverRDMA("Mount over RDMA, before anything else mounts that server"),
		steps{do("To keep a TCP mount beside it, give that one vers=3 or another minor version")},
	),
})

const sharedConnection = "All NFSv4 mounts of a server that have the same minor version share one connection, " +
	"whatever address, export and transport each names. The first mount decides, silently. "
