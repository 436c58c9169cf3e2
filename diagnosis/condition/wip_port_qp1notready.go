package condition

var QP1NotReady = declare(spec{
	Code:    "port.qp1-not-ready",
	Summary: "The port is active but cannot set up connections: its QP 1 is not ready to send",
	Explanation: "Every connection request and answer passes through queue pair 1. Once that has failed, " +
		"ping and existing connections still work, and every new connection goes unanswered. Soft-RoCE ends up so " +
		"after its link was down.",
	Fix: steps{
		do("Unmount or stop nfsd, and reload the adapter's driver, or reboot"),
	},
})

var SoftRoCENotReady = QP1NotReady.Variant("soft-roce", spec{
	Fix: steps{
		do("Unmount what uses it, or on a server stop nfsd"),
		recreateSoftRoCE,
	},
})
