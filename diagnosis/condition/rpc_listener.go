package condition

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// The server's NFS service and its RDMA listener: whether they start, accept and keep up.

var AcceptFailed = declare(spec{
	Code: "rpc.accept-failed", Side: server, Maker: linux,
	Summary: "The server could not accept an RDMA connection",
	Explanation: "A connection request arrived, but the server could not set up its queues: it asks the " +
		"adapter for more than it has, or memory is short. The client sees a reject with reason 28.",
	Fix: steps{
		onServer("Look for the adapter's errors", "dmesg -T"),
		onServer("For ENOMEM (-12) or EINVAL (-22), ask for shorter queues; new connections get them",
			"sysctl sunrpc.svc_rdma.max_requests=32"),
		onServer("Update the kernel and the adapter's firmware"),
	},
	CausedBy: causes{AdapterUnresponsive, OutOfMemory},
})

var ListenerFailed = declare(spec{
	Code: "rpc.listener-failed", Side: server, Maker: linux,
	Summary:     "The server could not set up its RDMA listener",
	Explanation: "nfsd goes on serving TCP, with at most one line in the journal, and RDMA mounts are refused.",
	Fix: slices.Concat(
		keepListener,
		steps{addListener, onServer("Check for a line that starts with rdma", "cat /proc/fs/nfsd/portlist")},
	),
	CausedBy: causes{NoDevice, AdapterUnsupported, RPCRDMAMissing},
})

var _ = ListenerFailed.Variant("refused", spec{
	Explanation: "nfsd takes an RDMA listener only while it runs, with rpcrdma loaded, an RDMA device, and no " +
		"listener on that port yet. Without one, RDMA mounts are refused.",
	Fix: steps{
		onServer("See which is missing",
			"rdma link; lsmod | grep rpcrdma; cat /proc/fs/nfsd/threads /proc/fs/nfsd/portlist"),
		onServer("If nfsd has no threads, start it", startNFSD),
		addListener,
	},
})

var _ = ListenerFailed.Variant("not-root", spec{
	Explanation: "With sudo, the shell still opens the file as the user.",
	Fix:         steps{onServer("Write it with tee", "echo 'rdma 20049' | sudo tee /proc/fs/nfsd/portlist")},
})

var _ = ListenerFailed.Variant("old-nfs-utils", spec{
	Fix: steps{onServer("Add it after each start", "echo 'rdma 20049' > /proc/fs/nfsd/portlist")},
})

var _ = ListenerFailed.Variant("port-taken", spec{
	Explanation: "Most often nfsd listens there already, and nothing is wrong. Otherwise another program holds the " +
		"port.",
	Fix: steps{onServer("Look for 'rdma 20049'", "cat /proc/fs/nfsd/portlist")},
})

var _ = ListenerFailed.Variant("ganesha", spec{
	Maker: ganesha,
	Explanation: "Ganesha needs a build with USE_NFS_RDMA, NFSRDMA among its Protocols, /dev/infiniband, and a " +
		"free port.",
	Fix: steps{
		onServer("Use such a build of Ganesha and libntirpc, or the kernel's NFS server. Check the device",
			"ibv_devinfo"),
	},
})

// startNFSD allows for a unit that counts as started though its threads were stopped, which "start" leaves alone.
const startNFSD = "pgrep -x nfsd || systemctl restart nfs-server"

var NFSDDown = declare(spec{
	Code: "rpc.nfsd-down", Side: server,
	Summary: "The server is up, but its NFS service is not running",
	Explanation: "The network works, but the NFS service is stopped, so nothing listens over RDMA or TCP. Hard " +
		"mounts hang until it is back.",
	Fix: steps{
		onServer("See why nfsd stopped, and start it", "journalctl -u nfs-server -b | tail", startNFSD),
		onServer("Then check that it listens for RDMA too", "cat /proc/fs/nfsd/portlist"),
	},
	CausedBy: causes{ServerStartFailed, ServerMoved},
})

var NoListener = declare(spec{
	Code: "rpc.no-listener", Side: server,
	Summary: "The NFS server has no RDMA listener on the mount's port",
	Explanation: "The fabric works, but nothing listens for RDMA on that port, so mount retries for two minutes and " +
		"then says \"Connection refused\". Most servers listen for RDMA only when told to, and Linux's must be told at " +
		"each start.",
	Fix: slices.Concat(
		steps{
			onClient("Port {rdma_port} is unusual for NFS over RDMA. Try the mount option " +
				"port=20049").If(hasUnusualPort),
			onServer("Look for a line that starts with rdma, and mount with port= set to its number",
				"cat /proc/fs/nfsd/portlist"),
			onServer("If that list is empty, start nfsd", startNFSD).If(unknown("nfsd_runs")),
			addListener,
		},
		keepListener,
		steps{
			do("If it does listen, see that the server's adapter is set to iWARP too, and that no firewall rejects " +
				"TCP port {rdma_port|20049}").If(isIWARP),
		},
	),
	CausedBy: causes{ServerAddressNotRDMA, NFSDDown, ListenerFailed, ServerOtherPort, AcceptFailed},
})

func hasUnusualPort(s diagnosis.Scene) bool {
	return s.Has("rdma_port") && s.Names.Get("rdma_port") != "20049"
}

var addListener = onServer("Add the missing listener", "modprobe rpcrdma",
	"echo 'rdma {rdma_port|20049}' > /proc/fs/nfsd/portlist")

// keepListener gives the form that the server's nfs-utils understands, where its version is known.
var keepListener = steps{
	onServer("End the file with a newline", "echo >> {unterminated_file}").If(known("unterminated_file")),
	onServer("Keep the listener across restarts, under [nfsd] in {conf_file|/etc/nfs.conf}",
		"{nfsconf|nfsconf} --set nfsd rdma y && {nfsconf|nfsconf} --set nfsd rdma-port {rdma_port|20049}").
		If(unknown("old_utils")),
	onServer("Keep the listener across restarts: write rdma={rdma_port} under [nfsd] in /etc/nfs.conf").
		If(known("old_utils")).If(unknown("no_nfs_conf")),
	onServer("Keep the listener across restarts: give rpc.nfsd the option --rdma={rdma_port} in the distribution's " +
		"NFS settings").If(known("no_nfs_conf")),
}

var ServerFewThreads = declare(spec{
	Code: "rpc.server-few-threads", Severity: note, Side: server, Maker: linux,
	Summary: "The server has too few threads for its clients",
	Explanation: "Each thread serves one call at a time, and one RDMA client alone may have 64 or more under way. " +
		"Their number also limits the connections: past that, nfsd closes the oldest.",
	Fix: steps{
		onServer("If it is slow or drops connections, raise threads= under [nfsd] in /etc/nfs.conf, and restart " +
			"nfs-server"),
	},
})

var ServerNotPersistent = declare(spec{
	Code: "rpc.server-not-persistent", Severity: warning, Side: server, Maker: linux,
	Summary: "The RDMA listener will not survive a restart",
	Explanation: "A listener that was added by hand, or once at boot, goes when nfsd stops. After the next " +
		"restart or reboot, every RDMA mount hangs.",
	Fix: keepListener,
})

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

var ServerQueues = declare(spec{
	Code: "rpc.server-queues", Severity: warning, Side: server, Maker: linux,
	Summary: "The server's RDMA queues hold its clients back",
	Explanation: "svc_rdma.max_requests limits the calls that a connection may have under way, and sizes " +
		"its send queue. rdma_stat_sq_starve counts each time that a thread had to wait for room in that queue.",
	Fix: steps{do("Raise it; new connections then get more", "sysctl -w sunrpc.svc_rdma.max_requests=128")},
})

var ServerStartFailed = declare(spec{
	Code: "rpc.server-start-failed", Side: server, Maker: linux,
	Summary: "The NFS server did not start",
	Explanation: "rpc.nfsd could open no socket or start no thread, so the server offers neither TCP nor " +
		"RDMA.",
	Fix: steps{
		do("Read its first error", "journalctl -b -u nfs-server"),
		do("Check that rpcbind runs (for NFSv3), that /proc/fs/nfsd is mounted, and that no other NFS server " +
			"holds port 2049"),
	},
	CausedBy: causes{ServiceName},
})
