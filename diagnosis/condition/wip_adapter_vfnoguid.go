package condition

var VFNoGUID = declare(spec{
	Code:    "adapter.vf-no-guid",
	Summary: "An InfiniBand virtual function has no GUID",
	Explanation: "A virtual function starts with a GUID of zero, and the subnet manager cannot bring up a " +
		"port that has none. The machine that owns the physical function must assign it.",
	Fix: steps{
		do("On that machine, give it one", "ip link set PARENT vf NUMBER node_guid GUID port_guid GUID state auto"),
		do("Rebind the function's driver, and see that the subnet manager supports virtualization (opensm: " +
			"virt_enabled 2)"),
	},
})
