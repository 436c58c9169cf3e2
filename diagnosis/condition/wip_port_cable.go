package condition

var PortCable = declare(spec{
	Code:    "port.cable",
	Summary: "The adapter rejects the cable or its optical module",
	Explanation: "The adapter will not bring the link up with this cable or transceiver, since it is " +
		"faulty, unreadable, unsupported or draws too much power.",
	Fix: steps{
		do("Reseat it, then try another cable or module from the adapter vendor's list"),
		do("Read what the adapter sees", "ethtool -m {interface}"),
	},
})

var _ = PortCable.Variant("too-hot", spec{
	Explanation: "Optical modules and active cables overheat in a cage with little airflow, and the adapter then " +
		"takes the link down.",
	Fix: steps{do("Cool the card's cages with more airflow, or use a passive copper cable (DAC)")},
})
