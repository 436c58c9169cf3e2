package condition

var ExpectedDevice = declare(spec{
	Code: "adapter.expected-device", Confidence: certain, Symptom: true,
	Summary:     "A device that the site expects is absent",
	Explanation: "The adapter has failed, its driver is not loaded, or it has another name on this host.",
	Fix: steps{
		do("See whether the adapter is on the bus and has a driver", "lspci -k"),
		correctExpectFile,
	},
	CausedBy: causes{NoDevice, AdapterUnresponsive},
})

var correctExpectFile = do("If the host is right, correct the --expect file")
