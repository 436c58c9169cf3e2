package condition

var ToolCannotListen = declare(spec{
	Code:        "tool.cannot-listen",
	Summary:     "A test's server cannot listen on its port",
	Explanation: "An earlier server most likely still holds the port. No RDMA was tried.",
	Fix: steps{
		do("Find and end that server, or give both ends another port with -p", "ss -ltnp", "rdma resource show cm_id"),
	},
})

var ToolCPUFrequency = declare(spec{
	Code:    "tool.cpu-frequency",
	Summary: "perftest objects to CPU frequency scaling",
	Explanation: "perftest times its run in CPU cycles, and found the cores at different frequencies. The " +
		"transfers had completed, so RDMA works. Versions before mid-2015 then refuse to report; later ones only " +
		"warn.",
	Fix: steps{
		do("Add -F at both ends"),
		do("For exact figures, fix the frequency with the performance governor",
			"cpupower frequency-set -g performance"),
	},
})

var ToolCrashed = declare(spec{
	Code:    "tool.crashed",
	Summary: "A test program crashed",
	Explanation: "This is a bug in the test or in the provider library, or a mismatch of their versions. It " +
		"says nothing about the fabric.",
	Fix: steps{
		do("Update the test and rdma-core from one source, and meanwhile try another program, such as rping"),
	},
	CausedBy: causes{FirmwareFailure, NoProvider},
})

var ToolEndsDiffer = declare(spec{
	Code:    "tool.ends-differ",
	Summary: "The two ends of a test were run differently",
	Explanation: "Each end follows its own options, so one stops, or expects other messages, while the " +
		"other goes on. The errors that follow look like faults of the fabric and are none.",
	Fix: steps{
		do("Run the same version with the same options on both sides; only the server's address and the " +
			"options that select the local port may differ"),
	},
})

var NeedsGID = declare(spec{
	Code:    "tool.needs-gid",
	Summary: "A test ran on RoCE without a GID index",
	Explanation: "A RoCE port has no LID, and is addressed by GID alone. The pingpongs and old perftest " +
		"use a GID only when told to, so this run says nothing about the network.",
	Fix: steps{
		chooseGID,
		testByRoute,
	},
	CausedBy: causes{FabricsDiffer, NeedsRDMACM},
})

var NeedsRDMACM = declare(spec{
	Code:    "tool.needs-rdma-cm",
	Summary: "A test ran on iWARP without the connection manager",
	Explanation: "An iWARP connection is a TCP connection, which only rdma_cm can set up. The pingpongs " +
		"never use it, and perftest only when told to, so this run says nothing about the network.",
	Fix: steps{testByRoute},
})

var ToolNoServer = declare(spec{
	Code:    "tool.no-server",
	Summary: "A test's client cannot reach its server over TCP",
	Explanation: "The two ends first meet over an ordinary TCP connection. That failed, so RDMA was not tested " +
		"and may be sound. The test's server was not started, has exited or is stuck, it listens on another port " +
		"or address family, or a firewall or a missing route is in the way.",
	Fix: steps{
		onServer("Start the test's server", "nfsrdma-doctor traffic serve").If(known("peer")),
		onServer("Start the same program first, with no address. It serves one client and " +
			"exits").If(unknown("peer")),
		onServer("See that it is listening, and open that port in the firewall", "ss -ltnp"),
	},
	CausedBy: causes{
		CreateFailed, RegisterFailed, ToolNotActive, ServerUnreachable, ToolCannotListen, ToolUsage,
		ToolWrongDevice, ToolEndsDiffer,
	},
})

var TestPortTaken = ToolNoServer.Variant("other-program", spec{
	Explanation: "Another program has that TCP port, or the traffic server is frozen. RDMA was not tested.",
	Fix: steps{
		onServer("Start the server anew on a free port, and name it here as HOST:PORT",
			"nfsrdma-doctor traffic serve --listen :PORT"),
	},
})

var TestDeclined = ToolNoServer.Variant("declined", spec{
	Explanation: "RDMA was not tested, and may be sound.",
	Fix:         steps{do("Remove the server's reason, and try again", "nfsrdma-doctor traffic run {peer}")},
})

var ToolPeerLeft = declare(spec{
	Code: "tool.peer-left", Confidence: possible, Symptom: true,
	Summary: "The other end of a test left early",
	Explanation: "The peer closed the connection, whatever error text comes with that. It may have met a real " +
		"RDMA fault, been stopped, or have another version or other options. This end's output alone decides " +
		"nothing.",
	Fix: steps{
		do("Read the output of the other side, where the first error is"),
		onBoth("Use the same options and the same version", "ib_write_bw -V"),
	},
	CausedBy: causes{
		RegisterFailed, NoResult, TrafficFlushed, ToolNoServer, ToolCannotListen, ToolUsage, ToolWrongDevice,
		ToolEndsDiffer, NeedsGID, NeedsRDMACM, ToolCrashed, ToolCPUFrequency,
	},
})

var ToolQueueOverrun = declare(spec{
	Code: "tool.queue-overrun", Severity: warning,
	Summary: "A program overran its completion queue",
	Explanation: "More completions arrived than the program's completion queue holds, which ends its " +
		"connections and can upset old firmware. Old perftest releases size the queue too small, above all when " +
		"the two ends run with different options.",
	Fix:      steps{do("Run both ends with the same options, and update the program and the adapter's firmware")},
	CausedBy: causes{ToolEndsDiffer},
})

// Steps for a test that is addressed by hand, and not by rdma_cm.
var (
	testByRoute = do("Give both ends of perftest -R, so that the route selects the port and its address, as for NFS",
		"ib_write_bw -R {server}")
	chooseGID = onBoth("Give -x (perftest) or -g (pingpong) the RoCE v2 GID index of the interface's IP address",
		"ibv_devinfo -v | grep -e hca_id -e GID")
)

var ServerNameUnusable = ToolNoServer.Variant("name", spec{
	Explanation: "The name does not resolve, or is of another address family than the test expects. No RDMA was tried.",
	Fix:         steps{do("Give the IP address of the server's RDMA interface; for IPv6, perftest needs --ipv6-addr")},
})

var ToolTeardown = declare(spec{
	Code: "tool.teardown", Severity: warning,
	Summary: "A test failed while cleaning up",
	Explanation: "After the test the two ends race to disconnect, and the slower finds the connection closed, " +
		"above all on iWARP. That is harmless if the results were printed.",
	Fix: steps{do("Go by the results above the message")},
})

var TestPeerLeft = declare(spec{
	Code: "tool.test-peer-left", Side: server,
	Summary: "The traffic server ended in mid-test",
	Explanation: "Its host closed the test's TCP connection, so the network works and the program was stopped, " +
		"was killed or crashed. RDMA errors at that moment are the result.",
	Fix: steps{
		onServer("Read the program's last output and the kernel log, and start it again",
			"nfsrdma-doctor traffic serve"),
	},
})

var ToolUsage = declare(spec{
	Code:    "tool.usage",
	Summary: "A test refused its own options",
	Explanation: "This version or this device does not support an option, or a combination of them. No RDMA was " +
		"tried.",
	Fix: steps{do("Correct the command at both ends (see its --help), or start from the default options")},
})

var DeviceNotListed = ToolUsage.Variant("device-not-listed", spec{
	Severity: warning,
	Summary:  "ibstat gives up at a device that it cannot describe",
	Explanation: "The device lacks a sysfs file that ibstat expects, as the Ethernet function of a cloud VM may. " +
		"That does not show a broken adapter, and ibstat never got to the devices after it.",
	Fix: steps{do("List the devices in another way, or name the device to ibstat", "rdma link", "ibv_devinfo")},
})

var ToolWrongDevice = declare(spec{
	Code:    "tool.wrong-device",
	Summary: "A test was given the wrong device or port",
	Explanation: "A test takes the name of an RDMA device, such as mlx5_0, and not of a network interface; udev " +
		"may have renamed it (rocep1s0, ibp1s0). Many two-port adapters are two devices, each with only port 1.",
	Fix: steps{
		do("List the devices and their ports", "ibv_devinfo"),
		do("Name an active InfiniBand or RoCE port with --device and --port").If(known("peer")),
		do("If the device is missing there but is in /sys/class/infiniband, install its provider library " +
			"(rdma-core)"),
	},
	CausedBy: causes{NoneListed, NoDeviceNode, NoProvider},
})

var PortOffRoute = ToolWrongDevice.Variant("off-route", spec{
	Confidence: certain,
	Summary:    "The port that was named is not the one that the address selects",
	Explanation: "NFS connects by address, and the route to that address selects the port. A test of any other " +
		"port says nothing about the path that NFS takes.",
	Fix: steps{
		do("Test the path that NFS takes", "nfsrdma-doctor traffic run {peer}"),
		do("To test another port, give an address on its network, or add --no-cm"),
	},
})
