package condition

var SoftRoCEMisplaced = declare(spec{
	Code:    "network.soft-roce-misplaced",
	Summary: "Soft-RoCE sits under a bond or a bridge, where it receives nothing",
	Explanation: "Soft-RoCE takes the packets that IP receives on its own interface, or on a VLAN of it. " +
		"Those of a bond, a bridge or a macvlan arrive on that interface, so connect requests go unanswered. Real " +
		"adapters do belong under the bond.",
	Fix: steps{recreateSoftRoCE},
})

var recreateSoftRoCE = do("Make the device again on {interface}",
	"rdma link delete {device} && rdma link add {device} type rxe netdev {interface}")
