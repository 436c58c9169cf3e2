package condition

import "github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"

var NoDeviceNode = declare(spec{
	Code: "verbs.no-device-node", Severity: warning, Confidence: certain,
	Summary: "User-space programs cannot open the RDMA device",
	Explanation: "Programs reach an RDMA device through the files in /dev/infiniband, and one is missing or does " +
		"not open." +
		onlyProgramsNeedVerbs,
	Fix: steps{
		do("Load the modules behind the files", "modprobe -a {unloaded|ib_uverbs rdma_ucm}").If(nodeMayBe("unloaded")),
		do("Start a container with --device /dev/infiniband").If(nodeMayBe("withheld")),
		do("Run this as root, which adds the RDMA tests. rdma-core's udev rules open the files to everyone").
			If(nodeMayBe("root_only")),
		do("Make the missing files again",
			"mkdir -p /dev/infiniband && for n in {deleted}; do mknod -m 666 /dev/infiniband/$n c $(cat "+
				"/sys/class/*/$n/dev | tr : ' '); done").If(known("deleted")),
		do("Look for a device filter (systemd's DevicePolicy) or an SELinux denial").If(known("filtered")),
		do("See what the driver says", "dmesg | tail -50").If(known("failing")),
		do("Take rdma-core from where the kernel's drivers come: the distribution, or the vendor").
			If(known("mismatched")),
	},
})

// nodeMayBe keeps a step for the files that have this problem, and where no file was examined.
func nodeMayBe(problem string) func(diagnosis.Scene) bool {
	return func(s diagnosis.Scene) bool { return s.Has(problem) || !s.Has("examined") }
}
