package condition

var VFNoGUID = declare(spec{
	Code:        "adapter.vf-no-guid",
	Summary:     "An InfiniBand virtual function has no GUID",
	Explanation: "A virtual function starts with a GUID of zero, and the subnet manager cannot bring up such a port.",
	Fix:         virtualPortSteps,
})

var virtualPortSteps = steps{
	do("For a virtual function, set a GUID on the machine that owns the adapter, and rebind the function's driver",
		"ip link set PARENT vf NUMBER node_guid GUID port_guid GUID state auto"),
	do("Have the subnet manager support virtual ports (opensm: virt_enabled 2; on a switch: ib sm virt enable), and " +
		"restart it"),
}
