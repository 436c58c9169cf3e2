package condition

var TransmitTimeout = declare(spec{
	Code:    "adapter.transmit-timeout",
	Summary: "The adapter stopped sending",
	Explanation: "A send queue made no progress. The adapter or its firmware hangs, an interrupt was lost, " +
		"or the fabric holds the port paused.",
	Fix: steps{
		do("Update the driver and the firmware"),
		do("Look for a pause storm or for congestion", "ethtool -S {interface} | grep -i pause; perfquery"),
	},
	CausedBy: causes{FirmwareFailure},
})
