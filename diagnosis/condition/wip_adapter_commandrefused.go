package condition

var CommandRefused = declare(spec{
	Code: "adapter.command-refused", Severity: warning, Confidence: possible,
	Summary: "The firmware refused a command of the driver",
	Explanation: "The driver or a program asked for something that this firmware does not support, or for " +
		"more than it has. One such line is often harmless. It matters if a connection or a registration failed " +
		"at the same time.",
	Fix: steps{
		do("Update the firmware to the release that the vendor pairs with this driver. The vendor can look a " +
			"syndrome up"),
		do("If a queue pair was refused, see the adapter's limits and the one on locked memory",
			"ibv_devinfo -v | grep max_; ulimit -l"),
	},
	CausedBy: causes{StartFailed},
})
