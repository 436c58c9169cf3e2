package condition

var ChecksumsDiffer = declare(spec{
	Code: "data.checksums-differ", Side: eitherSide,
	Summary: "Two copies of one file differ",
	Explanation: "The same content gave different checksums, with no error. Unless the file changed in " +
		"between, this is silent corruption. Several kernels corrupt RDMA transfers that are small or not aligned " +
		"to a page.",
	Fix: steps{
		do("Stop writing through this mount, or mount with proto=tcp"),
		do("Find which side and which sizes corrupt data", "nfsrdma-doctor verify {mount}"),
		do("Upgrade the kernel on both ends"),
	},
})
