package condition

var ToolNotActive = declare(spec{
	Code:    "port.tool-not-active",
	Summary: "The port that a test used is not active",
	Explanation: "A port that is Down has no link: no cable, a switch port that is off, or on RoCE an interface " +
		"that is down. One in Init, or with no LID, waits for a subnet manager. Without -d and -i a test takes " +
		"the first device and port 1, whatever their state.",
	Fix: steps{
		do("Use the active port, by adding", "-d {active_device} -i {active_port}").If(known("active_device")),
		do("Find an active port, and name it with -d and -i", "ibv_devinfo").If(unknown("active_device")),
		do("If the port is meant to work, check its cable and the switch, and that its interface is up", "ip -br link"),
		askSubnetManager.On(infiniBand),
	},
	CausedBy: append(causes{NeedsRDMACM}, deadLink...),
})
