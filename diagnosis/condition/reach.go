package condition

// These are the reasons for a silent server that the client can see by itself.

var ClientFirewall = NetworkFirewall.Variant("on-client", spec{
	Side: client, Confidence: certain,
	Summary:     "The client's own firewall drops RDMA packets",
	Explanation: "Nothing gets through until the rules allow it, whatever the state of the server and the network.",
	ExplanationOn: map[string]string{
		roce: "Soft-RoCE passes through the host's firewall, unlike the RDMA of a real adapter. Both ends send to " +
			"UDP port 4791, so the server's answers count as new connections, and a rule for established ones does " +
			"not admit them. Ping and NFS over TCP may work meanwhile.",
	},
	Fix: steps{
		do("Let the server's packets in", "{allow_in}").If(known("allow_in")),
		do("Let the packets to the server out", "{allow_out}").If(known("allow_out")),
		do("Allow {firewall_port|that port} in whatever manages this host's firewall too, or the next reload or boot " +
			"undoes that"),
		do("A packet dropped on the way out can disable Soft-RoCE. If queue pair 1 is not in state RTS, make the "+
			"device anew", "rdma resource show qp type GSI").On(roce).If(known("allow_out")).If(unknown("plain_tcp")),
	},
})

var TCPFirewall = NetworkFirewall.Variant("on-client-tcp", spec{
	Side: client, Confidence: certain,
	Summary: "The client's own firewall drops NFS over TCP", Explanation: ClientFirewall.Explanation, Fix: ClientFirewall.Fix,
})

var WrongNeighbour = declare(spec{
	Code: "network.wrong-neighbour", Side: client, Confidence: certain,
	Summary: "A static ARP or neighbour entry sends the server's packets to the wrong adapter",
	Explanation: "The kernel never checks a permanent neighbour entry, so it outlives a change of adapter or a " +
		"failover. RDMA takes the hardware address from the same table as ping and TCP do.",
	Fix: steps{
		do("Remove the static ARP entry, so that the kernel asks again", "ip neigh del {next_hop} dev {interface}"),
		do("Correct it where it is configured, or it comes back at the next boot",
			"grep -rsi {stored_address} /etc/ethers /etc/network /etc/netplan /etc/systemd/network /etc/NetworkManager"),
	},
})

var StaleNeighbour = WrongNeighbour.Variant("stale", spec{
	Confidence: likely,
	Summary:    "This host had learnt a hardware address for the server that is no longer the right one",
	Explanation: "The address has moved to another adapter, as in a failover, and this host missed the " +
		"announcement. Packets are lost until the kernel asks again, which takes up to a minute.",
	Fix: steps{
		do("See that the entry now has {answered_address|the address that answers}",
			"ip neigh show {next_hop} dev {interface}"),
		do("If not, remove it", "ip neigh del {next_hop} dev {interface}"),
		onServer("If this comes back, have the failover announce the address (gratuitous ARP)"),
	},
})

var OwnAddressTaken = DuplicateAddress.Variant("own", spec{
	Side:        client,
	Summary:     "Another host uses this client's address",
	Explanation: "The server sends its replies to whichever of the two it heard from last, so mounts hang or come and go.",
	Fix: steps{
		do("Find the host with {rival_address|that hardware address} in the switch's MAC table, and renumber one of the two"),
		onServer("Then make it forget the wrong one", "ip neigh flush to {client}"),
	},
})

var ServerAddressShared = DuplicateAddress.Variant("server", spec{
	Side:    eitherSide,
	Summary: "Several adapters answer for the server's address",
	Explanation: "This host sends to whichever answers first. Either another host has the same address, or the " +
		"server answers ARP on a second port of the same network, where RDMA finds no listener.",
	Fix: steps{
		onServer("See which of these hardware addresses are its own", "ip -br link"),
		do("Find any other in the switch's MAC table, and renumber that host"),
		onServer("If all are its own, let each port answer only for itself",
			"sysctl -w net.ipv4.conf.all.arp_ignore=1 net.ipv4.conf.all.arp_announce=2").If(unknown("ipv6")),
		onClient("Then forget the wrong answer", "ip neigh flush to {server}"),
	},
})

var ServerMoved = declare(spec{
	Code: "network.server-moved", Side: client,
	Summary: "The server's name now resolves to another address than the mount holds",
	Explanation: "A name is looked up once, at mounting, and the kernel calls that address for as long as the " +
		"mount lasts. NFS no longer answers there.",
	Fix: steps{
		do("Check that the server answers at the new address", "nfsrdma-doctor ping {new_address}"),
		onServer("If it can take {server} back as a second address, the mount recovers with nothing lost"),
		do("Or stop the programs that use the mount, unmount it and mount it again; what they have not yet "+
			"written out is lost", "umount -f {mount}"),
	},
})

var NameMisleads = ServerMoved.Variant("name-misleads", spec{
	Confidence:  possible,
	Summary:     "The server's name resolves to a silent address, and an existing mount of it holds another",
	Explanation: "The entry in /etc/hosts or DNS may be wrong, or lead to a node of the server that is down.",
	Fix: steps{
		do("Check the entry", "getent ahosts {server_name}"),
		do("Try the address that the existing mount uses", "nfsrdma-doctor ping {held_address}"),
	},
})

var ServerOffLink = ServerUnreachable.Variant("no-arp", spec{
	Summary: "The server answers nothing, not even ARP",
	Explanation: "An IP firewall does not stop ARP. So the server is down or has lost its link or this address, or " +
		"a switch no longer has both ports in one VLAN. A hard mount hangs until the server is back.",
	Fix: steps{
		onServer("Check on the console that it is up, has a link and holds this address", "ip -br address"),
		do("Try from another client. If that works, check the VLAN of this host's switch port"),
	},
})

var RouterSilent = ServerUnreachable.Variant("router-silent", spec{
	Side:    fabric,
	Summary: "The router that leads to the server does not answer ARP",
	Explanation: "No packet leaves this subnet, so nothing is known of the server. The router is down, the route " +
		"names the wrong one, or this host's switch port is in another VLAN.",
	Fix: steps{
		do("Check that {next_hop|the route's gateway} is the right router", "ip route get {server}"),
		do("Check that router, and the VLAN of this host's switch port"),
	},
})

var ServerOnlyAnswersARP = ServerUnreachable.Variant("only-arp", spec{
	Summary: "The server's address answers ARP, and nothing else",
	Explanation: "The link between the hosts works. A firewall drops the rest, the server has a wrong route or " +
		"neighbour entry for this host, or a switch or another host answers in its place.",
	Fix: steps{
		onServer("Check that it has the hardware address {answered_address|that answered}", "ip -br link"),
		onServer("Check its way back to this host, and its firewall",
			"ip route get {client}", "ip neigh show {client}", "nft list ruleset"),
		do("Look for an access list in the switch"),
	},
})
