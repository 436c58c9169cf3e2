package condition

var IOError = declare(spec{
	Code: "nfs.io-error", Confidence: possible, Side: eitherSide, Symptom: true,
	Summary: "Calls on the mount fail with an error",
	Explanation: "On an NFS mount an I/O error comes from the server's storage, from an RPC-over-RDMA " +
		"error, from a soft mount's timeout, or from a reply that the client could not use. If only large files " +
		"fail, suspect the transport's chunks.",
	Fix: steps{
		onClient("Read the file three ways to tell these apart",
			"nfsrdma-doctor diagnose --file FILE").If(unknown("stored_subject")),
		onServer("Repeat the test without NFS; if it passes, the storage is sound",
			"nfsrdma-doctor verify {stored_subject}").If(known("stored_subject")),
		onBoth("Read the kernel log", "dmesg | tail -50"),
	},
	CausedBy: causes{
		PacketLoss, RPCReconnects, TransportError, CallGivenUp, ClientWrongBytes, ServerWrongBytes,
		NotResponding, StateLost, ExportFailed, StaleHandle, ServerIOError, DataFull, DataCorrupt,
		ChecksumsDiffer,
	},
})

var ErrorInClient = IOError.Variant("in-client", spec{
	Side:        client,
	Explanation: "The error arose inside this client, before the server was asked.",
	Fix: steps{
		onClient("Read the kernel log", "dmesg | tail -50"),
		onClient("Unmount {mount|the mount} and mount it again"),
	},
})
