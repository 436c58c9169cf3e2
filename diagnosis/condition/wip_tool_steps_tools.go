package condition

// Steps for a test that is addressed by hand, and not by rdma_cm.
var (
	testByRoute = do("Give both ends of perftest -R, so that the route selects the port and the GID, as for NFS",
		"ib_write_bw -R {server}")
	chooseGID = onBoth("Give -x (perftest) or -g (pingpong) the RoCE v2 GID index of the interface's IP address",
		"ibv_devinfo -v | grep -e hca_id -e GID")
)

var ServerNameUnusable = ToolNoServer.Variant("name", spec{
	Explanation: "The name does not resolve, or is of another address family than the test expects. No RDMA was tried.",
	Fix:         steps{do("Give the IP address of the server's RDMA interface; for IPv6, perftest needs --ipv6-addr")},
})
