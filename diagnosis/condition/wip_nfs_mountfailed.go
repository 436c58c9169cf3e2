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
