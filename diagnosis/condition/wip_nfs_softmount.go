package condition

var SoftMount = declare(spec{
	Code: "nfs.soft-mount", Severity: note, Confidence: certain, Side: client,
	Summary: "The mount is soft, so a passing outage can lose writes",
	Explanation: "A soft mount gives up on a call and returns an error, which programs often miss when it " +
		"is a write's. Over RDMA each timeout also drops the connection, and making a new one takes 5 seconds or " +
		"more.",
	Fix: steps{
		do("Mount with hard, or at least with timeo=600"),
	},
})
