package condition

var InUse = declare(spec{
	Code: "modules.in-use", Severity: warning,
	Summary: "The RDMA stack cannot be restarted while a module uses it",
	Explanation: "The vendor's start script unloads every RDMA module, and one that a mount or nfsd holds " +
		"stops it half-way. Old and new modules may then be mixed.",
	Fix: steps{
		do("Unmount, stop nfs-server and unload the transport before the restart, or reboot", "modprobe -r rpcrdma"),
	},
})
