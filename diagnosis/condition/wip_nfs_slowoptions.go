package condition

var SlowOptions = declare(spec{
	Code: "nfs.slow-options", Severity: note, Confidence: certain, Side: client,
	Summary:     "Mount options take away much of what RDMA gains",
	Explanation: "They may be deliberate. If the mount is slower than expected, try it without them.",
})
