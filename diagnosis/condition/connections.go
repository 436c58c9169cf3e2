package condition

var ConnectionStuck = declare(spec{
	Code: "rpc.connection-stuck", Side: eitherSide,
	Summary: "One of a mount's connections is stuck or dead, while the others work",
	Explanation: "New calls avoid a connection that has a queue, so most programs go on and a few hang. Its packets " +
		"may take a bad member of a bond or a bad way between the switches, or lead to a server's port or node that " +
		"has failed. One slow call on the server's storage looks the same for a while.",
	Fix: steps{
		onClient("Test each of the mount's paths", "nfsrdma-doctor diagnose {mount|}").If(unknown("tested")),
		onClient("See which addresses and device each connection has", "rdma resource show cm_id"),
		onClient("If it stays stuck on a sound path, stop what uses the mount, unmount it and mount it again",
			"umount -f {mount}"),
	},
	CausedBy: causes{NoAnswer, RPCReconnects},
})

var RailDead = ConnectionStuck.Variant("path-dead", spec{
	Symptom: true,
	Summary: "A mount cannot connect between one pair of its addresses, while others work",
	Explanation: "The kernel does not move a waiting call to another connection. So some programs hang until that " +
		"path is back, and others go on.",
	Fix: steps{
		onServer("Check that it holds each of these addresses, on a port that is up", "ip -br address", "rdma link"),
		onClient("Until it is mended, keep new calls off that path; writing \"online\" undoes it",
			"echo offline | tee {state_files}").If(known("state_files")),
	},
})
