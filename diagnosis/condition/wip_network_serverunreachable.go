package condition

var ServerUnreachable = declare(spec{
	Code: "network.server-unreachable", Side: eitherSide,
	Summary: "The server answers neither over RDMA nor over TCP",
	Explanation: "The fault is not in RDMA or NFS. The server is down or has lost its link, the address is " +
		"wrong, or the network between the hosts carries nothing. A hard mount hangs until the server is back.",
	Fix: steps{
		do("Check that the server is up, that its link is up and that it holds this address"),
		do("Check the switch ports, VLAN and firewalls between the hosts"),
	},
	CausedBy: append(causes{NoCarrier, NoRoute, NetworkFirewall, NeighbourTable}, deadLink...),
})

// TWIN network.mount-unreachable: The mount cannot reach the server
// TWIN   There is no route to the server, it does not answer ARP, a firewall rejects the client, or an RDMA connect request was never answered.
// TWIN   - Check the address, the route and the interface:  ip route get SERVER; ping -c 3 SERVER
// TWIN   - If ping works, test RDMA itself:  nfsrdma-doctor ping SERVER

// TWIN network.test-unreachable: The traffic test's TCP connection gets no answer
// TWIN   The two ends agree on the test over TCP, and that failed before any RDMA was tried. The host is down, the route is wrong, or a firewall drops the test's port.
// TWIN   - See whether the host answers ping. If it does, open the TCP port that the server prints.

// TWIN network.test-peer-silent: The other host fell silent in mid-test
// TWIN   The TCP side channel stopped answering, so this is no fault of RDMA alone. The link went down, the host crashed, or the server is frozen or stuck in its adapter's driver.
// TWIN   - See whether the host still answers ping.
// TWIN   - Read the kernel log on both hosts:  dmesg | nfsrdma-doctor analyze -

// TWIN network.ping-failed: ping gets no answer, or loses packets
// TWIN   rdma_cm finds its peer through IP routing and ARP, so an address that does not answer ping seldom works for RDMA. Look at the subnet, VLAN or partition and at the interface's state at both ends. A firewall may also drop ping alone.
// TWIN   - See whether the peer answers ARP:  ip neigh
// TWIN   - Compare address, mask and state at both ends:  ip address
