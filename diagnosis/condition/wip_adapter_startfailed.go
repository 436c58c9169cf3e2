package condition

var StartFailed = declare(spec{
	Code:    "adapter.start-failed",
	Summary: "The driver could not start the adapter",
	Explanation: "The driver gave up while it set the adapter up, so there is no RDMA device. The first " +
		"error before this line has the reason: most often firmware that does not fit the driver, or PCI " +
		"resources that the BIOS did not assign.",
	Fix: steps{
		do("Read the driver's lines from the start", "dmesg | grep -iE 'mlx|bnxt|irdma|hfi1|qed|cxgb|infiniband'"),
		do("Update the adapter's firmware and the kernel or driver, then power the host off and on"),
	},
	CausedBy: causes{FirmwareFailure, AdapterResources, FirmwareMismatch, AdapterPower},
})

var _ = StartFailed.Variant("virtual-function", spec{
	Explanation: "A virtual function starts only when the hypervisor's driver has set the adapter up, and is of a " +
		"release that fits the guest's.",
	Fix: steps{do("Read dmesg on the hypervisor, and use one driver release there and in the guest")},
})
