package condition

var MountStuck = NotResponding.Variant("mount-stuck", spec{
	Side:    client,
	Summary: "The mount hangs, though the server answers",
	Explanation: "The server answers on a new connection, so the mount's own connection or state is stuck. A kernel " +
		"bug after a reconnect does this, and so does one bad member of a bond.",
	Fix: steps{
		onClient("Read the kernel log", "dmesg | tail -50"),
		onClient("Stop what uses the mount, unmount it and mount it again", "umount -f {mount}"),
	},
})

var MountStalled = NotResponding.Variant("brief-stall", spec{
	Severity:    warning,
	Summary:     "The mount stalled, and recovered by itself",
	Explanation: "A reconnect, lost packets or a busy server can do this.",
	Fix: steps{
		onClient("Catch it when it happens again", "nfsrdma-doctor watch {mount|}"),
	},
})
