package condition

var SpareDown = declare(spec{
	Code: "port.spare-down", Severity: note, Confidence: certain,
	Summary:     "A port that is not in use is down",
	Explanation: "Nothing that was seen depends on it. Most likely it has no cable.",
})
