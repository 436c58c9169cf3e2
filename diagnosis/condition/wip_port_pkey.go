package condition

var PortPKey = declare(spec{
	Code: "port.pkey", Side: fabric,
	Summary: "The port is not, or not fully, a member of the InfiniBand partition",
	Explanation: "The subnet manager gives each port its partition keys (P_Keys). Two ports can talk only " +
		"if both are in the partition, and at least one of them is a full member.",
	Fix: steps{
		do("Compare the P_Keys of both ends; a full member's is 0x8000 or more",
			"grep -v 0x0000 /sys/class/infiniband/*/ports/*/pkeys/*"),
		do("Add the port's GUID to the partition on the subnet manager (opensm: partitions.conf, with =full for a " +
			"server), and have it reread the file"),
	},
})
