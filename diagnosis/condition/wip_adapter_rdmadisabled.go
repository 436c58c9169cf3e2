package condition

var RDMADisabled = declare(spec{
	Code: "adapter.rdma-disabled", Severity: warning,
	Summary: "RDMA is switched off in the adapter",
	Explanation: "The adapter works as a network card, but its firmware settings or its mode leave RDMA " +
		"out.",
	Fix: steps{
		do("Switch RDMA on in the adapter's firmware settings (the BIOS device menu, or the vendor's tool) and reboot"),
		do("If devlink shows enable_roce or enable_rdma as false, set it to true. Then reload the driver, which "+
			"takes the links down",
			"devlink dev reload pci/{pci}"),
	},
})
