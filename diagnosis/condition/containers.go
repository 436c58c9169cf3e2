package condition

var NoDeviceNeeded = NoDevice.Variant("tcp-only", spec{
	Severity:    note,
	Summary:     "The host has no RDMA adapter, and none of its NFS mounts asks for one",
	Explanation: "NFS over RDMA needs an InfiniBand, RoCE or iWARP adapter at both ends.",
	Fix:         steps{},
})

var NoDeviceGiven = NoDevice.Variant("exclusive-namespace", spec{
	Summary: "The host keeps each RDMA device to one network namespace, and this container was given none",
	Explanation: "This says nothing against the host. In RDMA's exclusive mode a container sees only the devices " +
		"that were moved into it. A volume that the host has mounted needs none.",
	Fix: steps{
		do("To test the host's devices, run this on the host, or with --network host (a pod: hostNetwork: true)"),
		do("To give a pod its own, ask for a virtual function, with the RDMA CNI plugin after SR-IOV's. "+
			"On the host, this shows the mode", "rdma system show"),
	},
})

var RouteOfContainer = RouteNotRDMA.Variant("container-network", spec{
	Summary: "This container's own network has no RDMA device under it",
	Explanation: "This says nothing against the host. RDMA does not pass through a veth pair or an overlay, " +
		"though the host's devices show in the container. A volume that the host has mounted uses the host's network.",
	Fix: steps{
		useHostNetwork,
		do("For RDMA from inside, give the container a second interface on the RDMA network: a virtual function, " +
			"a macvlan or an IPoIB child"),
	},
})

var NoGIDInContainer = NoGID.Variant("container", spec{
	Summary: "No RoCE port has a GID for this container's address",
	Explanation: "The kernel makes a GID for an address on a RoCE port's interface, or on a macvlan or VLAN of it. " +
		"This interface sits on another one, its device was not given to the container, or the port's table is " +
		"full. The host's own addresses and mounts are not affected.",
	Fix: steps{
		do("On the host, compare the parent in the network's definition with the RDMA interfaces", "rdma link"),
		do("On the host, count the entries in use; each container's address takes up to two",
			"grep -r . /sys/class/infiniband/*/ports/*/gid_attrs/ndevs 2>/dev/null | wc -l"),
		useHostNetwork,
	},
})

var MemlockOfContainer = VerbsMemlock.Variant("container", spec{
	Summary: "This container's limit on locked memory is too low for RDMA programs",
	Explanation: "The limit comes from the container's runtime, and limits.conf does not change it." +
		onlyProgramsNeedVerbs,
	Fix: steps{
		do("Start the container with --ulimit memlock=-1 or --cap-add IPC_LOCK"),
		do("For a pod, add IPC_LOCK to securityContext.capabilities, or set LimitMEMLOCK=infinity for the " +
			"node's containerd or CRI-O"),
	},
})

var useHostNetwork = do("To test the host's path, run this on the host, or with --network host " +
	"(a pod: hostNetwork: true)")
