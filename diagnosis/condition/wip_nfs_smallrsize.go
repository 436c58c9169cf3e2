package condition

import "slices"

var SmallRsize = declare(spec{
	Code: "nfs.small-rsize", Severity: warning, Confidence: certain, Side: client,
	Summary: "rsize or wsize is so small that the mount is slow",
	Explanation: "Each READ and WRITE costs a round trip and carries no more than rsize or wsize. Below " +
		"about 4 KiB the data is copied inside the message, and RDMA's direct placement is not used at all.",
	Fix: slices.Concat(
		remountOverRDMA("Mount again without {small_sizes|rsize= and wsize=}, in /etc/fstab and /etc/nfsmount.conf "+
			"too"),
		steps{
			onServer("If the sizes stay small, see the limit there", "cat /proc/fs/nfsd/max_block_size"),
		},
	),
})
