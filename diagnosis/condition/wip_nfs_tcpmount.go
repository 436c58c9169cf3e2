package condition

var TCPMount = declare(spec{
	Code: "nfs.tcp-mount", Severity: warning, Confidence: certain, Side: client,
	Summary:     "The mount runs over TCP, not RDMA",
	Explanation: "A mount uses TCP, even on an RDMA network, unless it is made with proto=rdma.",
	Fix:         remountOverRDMA("Mount it again over RDMA; in /etc/fstab, change only the transport and the port"),
	CausedBy: causes{
		NoDevice, NoDriver, AdapterUnsupported, RPCRDMAMissing, RPCRDMAStub, MixedStacks, PortDown, NoGID,
		RouteNotRDMA, SoftRoCEMisplaced,
	},
})

// remountOverRDMA mounts afresh, since "mount -o remount" can change neither the transport nor the sizes.
func remountOverRDMA(text string) steps {
	return steps{
		do("Decide first: RDMA would end the encryption of {mount}, since xprtsec={xprtsec} works over TCP only. If " +
			"the data must stay encrypted, keep TCP, or use sec=krb5p").If(known("xprtsec")),
		do("Add nosuid, nodev and noexec below if the mount has them, which this input does not show",
			"findmnt {mount}").If(known("flags_hidden")),
		do("Unmount {holders|what holds} the TCP connection", "umount {other_mounts}").If(known("other_mounts")),
		do(text, "umount {mount} && mount -t nfs -o {options} {source} {mount}").If(known("options")),
		do(text + ". Unmount every other mount of the server first").If(unknown("options")),
	}
}
