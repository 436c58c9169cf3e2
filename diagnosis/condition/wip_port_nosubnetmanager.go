package condition

var NoSubnetManager = declare(spec{
	Code: "port.no-subnet-manager", Side: fabric,
	Summary: "The InfiniBand link is up, but no subnet manager has configured the port",
	Explanation: "Every InfiniBand fabric, even one cable between two hosts, needs a subnet manager to " +
		"hand out LIDs and routes. Until it has, the port carries no traffic.",
	Fix: steps{
		do("See whether one answers", "sminfo"),
		do("If none does, enable it on a managed switch, or start it on one host of the fabric",
			"systemctl enable --now opensm"),
		do("One opensm serves one port's fabric. If it runs, see why it passes this port over",
			"tail /var/log/opensm*.log"),
	},
	CausedBy: causes{AdapterUnresponsive, VFNoGUID, SubnetManagerError},
})

var NoFabricManager = NoSubnetManager.Variant("omni-path", spec{
	Fix: steps{
		do("Omni-Path has a fabric manager of its own. Enable it on a switch, or start it on one host",
			"systemctl enable --now opafm"),
	},
})
