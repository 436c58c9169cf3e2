package condition

var QueryUnanswered = declare(spec{
	Code: "port.query-unanswered", Severity: warning, Confidence: possible,
	Summary: "A management query over the fabric got no answer",
	Explanation: "No subnet manager is running, the link is down, or the port that was asked is off or " +
		"cannot be reached. ibping also needs its own server at the far end (ibping -S). A virtual function may " +
		"not send such queries, and RoCE has none.",
	Fix: steps{
		do("See whether the port is Active, with a LID and an SM lid", "ibstat"),
		askSubnetManager,
		do("Look for links that are down, and check their cables", "iblinkinfo"),
	},
	CausedBy: deadLink,
})
