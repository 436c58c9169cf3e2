package condition

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

var NoListener = declare(spec{
	Code: "rpc.no-listener", Side: server,
	Summary: "The NFS server has no RDMA listener on the mount's port",
	Explanation: "The fabric works, but nothing listens for RDMA on that port, so mount retries for two minutes and " +
		"then says \"Connection refused\". Linux's nfsd listens for RDMA only when told to, at each start. Any other " +
		"NFS server has a setting of its own.",
	Fix: slices.Concat(
		steps{
			onClient("Port {rdma_port} is unusual for NFS over RDMA. Try the mount option " +
				"port=20049").If(hasUnusualPort),
			onServer("Look for a line that starts with rdma, and mount with port= set to its number",
				"cat /proc/fs/nfsd/portlist"),
			onServer("If that list is empty, start nfsd", "systemctl start nfs-server").If(unknown("nfsd_runs")),
			addListener,
		},
		keepListener,
	),
	CausedBy: causes{
		ServerAddressNotRDMA, NFSDDown, ListenerFailed, ServerOtherPort, AcceptFailed,
	},
})

func hasUnusualPort(s diagnosis.Scene) bool {
	return s.Has("rdma_port") && s.Names.Get("rdma_port") != "20049"
}

var addListener = onServer("Add the missing listener", "modprobe rpcrdma",
	"echo 'rdma {rdma_port|20049}' > /proc/fs/nfsd/portlist")

// keepListener gives the form that the server's nfs-utils understands, where its version is known.
var keepListener = steps{
	onServer("End the file with a newline", "echo >> {unterminated_file}").If(known("unterminated_file")),
	onServer("Keep the listener across restarts, under [nfsd] in /etc/nfs.conf",
		"nfsconf --set nfsd rdma y && nfsconf --set nfsd rdma-port {rdma_port|20049}").If(unknown("old_utils")),
	onServer("Keep the listener across restarts: write rdma={rdma_port} under [nfsd] in /etc/nfs.conf").
		If(known("old_utils")).If(unknown("no_nfs_conf")),
	onServer("Keep the listener across restarts: give rpc.nfsd the option --rdma={rdma_port} in the distribution's " +
		"NFS settings").If(known("no_nfs_conf")),
}
