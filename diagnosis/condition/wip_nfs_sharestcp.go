package condition

var SharesTCP = declare(spec{
	Code: "nfs.shares-tcp", Severity: warning, Side: client,
	Summary: "The mount runs over the TCP connection of an earlier mount",
	Explanation: "Linux keeps one connection for all NFSv4 mounts of a server that have the same minor " +
		"version, whatever address, export and transport each of them names. The first mount decides, and the " +
		"others follow it without a word. So a mount with proto=rdma succeeds and no byte of it crosses RDMA.",
	Fix: steps{
		do("Unmount every TCP mount of the server and mount over RDMA first, or give the TCP mounts another NFS " +
			"version"),
	},
})

// TWIN nfs.would-share-tcp: A new RDMA mount would end up on the TCP connection of an existing mount
// TWIN   Linux keeps one connection for all NFSv4 mounts of a server that have the same minor version, whatever address, export and transport each of them names. The first mount decides, and the others follow it without a word.
