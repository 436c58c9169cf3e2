package condition

var CreditOverrun = declare(spec{
	Code:    "rpc.credit-overrun",
	Summary: "The peer had no receive buffer posted",
	Explanation: "One end sent more messages than the other had granted credits for (status 13). That is a " +
		"bug in a transport, not a network fault.",
	Fix: steps{
		do("Upgrade the kernel on both ends"),
	},
	CausedBy: causes{KnownBug},
})
