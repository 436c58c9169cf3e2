package condition

var PortPKey = declare(spec{
	Code: "port.pkey", Side: fabric,
	Summary: "The port is not, or not fully, a member of the InfiniBand partition",
	Explanation: "The subnet manager gives each port its partition keys (P_Keys). Two ports can talk only " +
		"if both are in the partition, and at least one of them is a full member.",
	Fix: steps{
		do("Add the port's GUID to the partition on the subnet manager (opensm: partitions.conf, with =full for " +
			"a server), and have it reread the file"),
	},
})

// TWIN port.partition: The ends disagree about their partition
// TWIN   Packets carry a P_Key that the port does not have, or both ends are limited members, and the fabric drops them.
// TWIN   - Compare the P_Keys of both ends:  grep -v 0x0000 /sys/class/infiniband/*/ports/*/pkeys/*
// TWIN   - Put both ports in one partition in the subnet manager's partitions.conf, at least one as a full member.
