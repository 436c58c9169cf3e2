package condition

var StrayReplies = declare(spec{
	Code: "rpc.stray-replies", Severity: warning, Confidence: possible, Side: eitherSide, Symptom: true,
	Summary: "Replies arrive for calls that no longer wait",
	Explanation: "bad_xids rises when a reply matches no call: the call timed out or was interrupted " +
		"first, or the server answered twice.",
	Fix:      steps{traceWhileInUse},
	CausedBy: causes{PacketLoss, RPCReconnects},
})
