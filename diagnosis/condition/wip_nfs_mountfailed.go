package condition

var MountFailed = declare(spec{
	Code: "nfs.mount-failed", Confidence: possible, Symptom: true,
	Summary:     "The mount failed",
	Explanation: "mount.nfs passes on only the kernel's error number, which does not name the layer.",
	Fix: steps{
		do("Find the layer", "nfsrdma-doctor diagnose {server}:{export|/EXPORT}"),
		do("Read dmesg on both hosts, and try the same mount with proto=tcp"),
	},
	CausedBy: causes{
		RPCRDMAMissing, NameUnresolved, NoAnswer, CallGivenUp, TransportError, VersionOrTransport,
		StaleHandle, ExportFailed, NoMountHelper, NFSKernelCrash,
	},
})

var _ = MountFailed.Variant("bad-option", spec{
	Explanation: "An option is misspelt or unknown to this kernel. With proto=rdma the same error also means that " +
		"the rpcrdma module cannot be loaded.",
	Fix: steps{do("See which", "dmesg | tail; modprobe rpcrdma")},
})

var _ = MountFailed.Variant("no-helper", spec{
	Explanation: NoMountHelper.Explanation,
	Fix:         NoMountHelper.Fix,
})

var _ = MountFailed.Variant("address-family", spec{
	Explanation: "proto=rdma means IPv4, and proto=rdma6 IPv6.",
	Fix:         steps{do("Mount with proto=rdma6 for an IPv6 address, or name the server by its IPv4 address")},
})

var _ = MountFailed.Variant("old-helper", spec{
	Explanation: "nfs-utils passes RDMA options on from release 1.1.2, and some later releases still refuse " +
		"proto=rdma.",
	Fix: steps{do("Write -o rdma,port=20049 in place of proto=rdma, or upgrade nfs-utils")},
})

var _ = MountFailed.Variant("bad-arguments", spec{
	Explanation: "The command's own arguments are at fault, or it was not run as root.",
	Fix:         steps{do("Mount as root, on an existing and unused directory, and name the export as SERVER:/PATH")},
})

var _ = MountFailed.Variant("no-statd", spec{
	Explanation: "NFSv3 locking needs rpc.statd and rpcbind on the client.",
	Fix:         steps{do("Start it, or mount with nolock", "systemctl start rpc-statd")},
})
