package condition

var matchVerbsLibraries = do("Take the programs, the verbs libraries and the kernel's driver from one source, "+
	"the distribution's rdma-core or one OFED release", "modinfo -n ib_uverbs", `ldd "$(command -v ibv_devinfo)"`)

var LibraryMismatch = OpenFailed.Variant("library-mismatch", spec{
	Summary:     "A program cannot load its RDMA library",
	Explanation: "The library is missing, or it and the program come from different releases of rdma-core or OFED.",
	Fix:         steps{matchVerbsLibraries},
})

var NoManagementPort = OpenFailed.Variant("management-port", spec{
	Severity: warning, Confidence: possible,
	Summary: "A program cannot open an InfiniBand management port",
	Explanation: "It needs root's permission, the ib_umad module and an InfiniBand port whose link is up. RoCE and " +
		"iWARP ports and most virtual functions have no management port.",
	Fix: steps{
		do("Look at the link layer and the state of the ports", "ibstat"),
		do("Load the module, and run it as root, naming the device and port with -C and -P", "modprobe ib_umad"),
	},
})
