package condition

var NoProvider = declare(spec{
	Code:    "verbs.no-provider",
	Summary: "libibverbs has no provider for the RDMA device",
	Explanation: "The kernel has the device, but programs need a provider library for each kind of adapter." +
		onlyProgramsNeedVerbs,
	Fix: steps{
		do("Install rdma-core's providers", "apt install ibverbs-providers || dnf install libibverbs"),
		do("See that /etc/libibverbs.d names the driver, and that the libraries do not come from two different " +
			"stacks"),
	},
})

const onlyProgramsNeedVerbs = " The kernel's NFS does not depend on it, but rping, perftest and this program's RDMA " +
	"tests do."
