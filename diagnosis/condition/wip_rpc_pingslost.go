package condition

var PingsLost = declare(spec{
	Code: "rpc.pings-lost", Severity: warning, Side: eitherSide, Symptom: true,
	Summary: "Calls of ping or watch went unanswered",
	Explanation: "RDMA repeats lost packets by itself, so each unanswered call is an outage, which stalls " +
		"a mount as well.",
	Fix: steps{
		do("Look at the kernel logs of both hosts for that moment", "dmesg -T | tail -50"),
	},
	CausedBy: causes{RPCReconnects},
})
