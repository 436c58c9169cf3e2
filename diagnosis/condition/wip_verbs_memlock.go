package condition

var VerbsMemlock = declare(spec{
	Code: "verbs.memlock", Severity: warning, Confidence: certain,
	Summary: "The limit on locked memory is too low for RDMA programs",
	Explanation: "Memory that is registered for RDMA counts against the limit, so large buffers fail with " +
		"ENOMEM. The kernel's NFS does not depend on it, but rping, perftest and this program's own RDMA tests " +
		"do.",
	Fix: steps{
		do("Put \"* - memlock unlimited\" in /etc/security/limits.d/rdma.conf and log in again; check it",
			"ulimit -l"),
		do("A service needs LimitMEMLOCK=infinity, and a container --ulimit memlock=-1. Root is exempt"),
	},
})

// TWIN verbs.test-memlock: A limit on locked memory made the traffic test smaller
// TWIN   Larger messages were not tested. The limit binds programs that use RDMA, and not the kernel's NFS client or server.
// TWIN   - Run the test as root, or raise the limit (memlock in limits.conf, LimitMEMLOCK in a unit):  ulimit -l unlimited
