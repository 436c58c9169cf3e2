package condition

var TransmitTimeout = declare(spec{
	Code:    "adapter.transmit-timeout",
	Summary: "The adapter stopped sending",
	Explanation: "A send queue made no progress. The adapter or its firmware hangs, an interrupt was lost, " +
		"or the fabric holds the port paused.",
	Fix: steps{
		do("Update the driver and the firmware"),
		do("Look for a pause storm", "ethtool -S {interface} | grep -i pause").On(roce, iwarp),
		do("Look for congestion (PortXmitWait)", "perfquery").On(infiniBand),
	},
	CausedBy: causes{FirmwareFailure},
})
