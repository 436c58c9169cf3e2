package condition

var DriverCrash = declare(spec{
	Code:    "adapter.driver-crash",
	Summary: "The kernel failed inside the RDMA driver",
	Explanation: "The stack trace runs through the adapter's driver or the RDMA core. That is a kernel " +
		"bug, or the driver's answer to a failing adapter.",
	Fix: steps{
		do("Reboot after a crash. Update the kernel or the vendor's driver, and the adapter's firmware"),
		do("If it returns, send the whole trace to the driver's vendor or to linux-rdma@vger.kernel.org"),
	},
	CausedBy: causes{FirmwareFailure, RPCKernelCrash},
})
