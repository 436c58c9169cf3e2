package condition

var IOError = declare(spec{
	Code: "nfs.io-error", Confidence: possible, Side: eitherSide, Symptom: true,
	Summary: "A program got an I/O error",
	Explanation: "On an NFS mount an I/O error comes from the server's storage, from an RPC-over-RDMA " +
		"error, from a soft mount's timeout, or from a reply that the client could not use. If only large files " +
		"fail, suspect the transport's chunks.",
	Fix: steps{
		do("Read the file three ways to tell these apart", "nfsrdma-doctor diagnose --file FILE"),
		do("Read dmesg on the client and on the server"),
	},
	CausedBy: causes{
		PacketLoss, RPCReconnects, TransportError, CallGivenUp, ClientWrongBytes, ServerWrongBytes,
		NotResponding, StateLost, ExportFailed, StaleHandle, ServerIOError, DataFull, DataCorrupt,
		ChecksumsDiffer,
	},
})

// TWIN nfs.call-failed: A call on the mount returns an error, and the evidence does not say whose
// TWIN   The server's storage, either host's RPC-over-RDMA code and a connection that broke under a soft mount can all cause this. If the same test passes on the server's own disk, the storage is sound.
// TWIN   - Repeat the test on the server's own disk
// TWIN   - Read the kernel log of both hosts:  dmesg | tail -50

// TWIN nfs.failing-operations: A notable share of the mount's reads or writes failed or timed out
// TWIN   mountstats counts them since the mount was made, and does not say when or why.
// TWIN   - Test the mount:  nfsrdma-doctor diagnose MOUNTPOINT
