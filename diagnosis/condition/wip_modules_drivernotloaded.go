package condition

var DriverNotLoaded = declare(spec{
	Code: "modules.driver-not-loaded", Severity: warning,
	Summary: "The adapter's base driver is loaded without its RDMA half",
	Explanation: "The base driver runs the adapter, and a second module registers the RDMA device. udev " +
		"loads that one only where rdma-core is installed.",
	Fix: steps{
		do("Load the RDMA driver", "modprobe {module|mlx5_ib}"),
		do("Install rdma-core, so that it is loaded at boot"),
	},
	CausedBy: causes{MixedStacks, ModulesUnsigned, NotInstalled},
})
