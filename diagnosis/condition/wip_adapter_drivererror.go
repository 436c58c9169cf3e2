package condition

var DriverError = declare(spec{
	Code: "adapter.driver-error", Severity: warning, Confidence: possible, Symptom: true,
	Summary: "The RDMA driver logged an error",
	Explanation: "This program does not know the message. It may be harmless, and matters if trouble began at the " +
		"same time.",
	Fix: steps{
		do("Read the driver's lines around it, and compare the firmware and driver versions with the vendor's " +
			"list"),
	},
	CausedBy: causes{CommandRefused, TransportError},
})
