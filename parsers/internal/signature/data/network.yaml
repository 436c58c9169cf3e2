# Addresses, routes, bonds, GIDs and MTU. docs/analyze.md describes the format.

- code: network.mount-no-rdma-route
  summary: The route to the server does not use an RDMA device
  meaning: >-
    The client could not resolve the server's address to an RDMA device. The route leaves through an interface that is
    not RDMA-capable (often the server's name gives its Ethernet address), or the server does not answer ARP there.
  fix:
    - Mount by the server's address on the RDMA network (IPoIB or RoCE).
    - "Check that the route's interface is among the RDMA links:  ip route get SERVER; rdma link"
  caused_by: [adapter.*, modules.*, port.*, verbs.none-listed, network.route-not-rdma]
  explains: [nfs.mount-failed]
  role: client
  messages:
    - name: protocol-error
      pattern: '<mount>Protocol error|is routing being done via an interface supporting RDMA'
      where: {transport: "rdma|"}
      title: The RDMA mount failed with "Protocol error", so the route to the server has no RDMA device
      example: "mount.nfs: Protocol error"
    - name: no-device
      pattern: '<mount>No such device\b'
      where: {transport: rdma}
      title: The RDMA mount failed with "No such device", so the route to the server has no RDMA device
      example: |
        $ mount -o proto=rdma 192.0.2.1:/export /mnt
        mount.nfs: No such device
    - name: kernel
      pattern: 'rdma_resolve_(?:addr|route)\(\) failed (?P<errno>-?\d+)|CM (?:ADDR|ROUTE) resolution error'
      title: The client could not resolve the server's address for RDMA, error {errno:errno|not shown}
      example: "RPC:       rpcrdma_create_id: rdma_resolve_addr() failed -19"

- code: network.mount-unreachable
  summary: The mount cannot reach the server
  meaning: There is no route to the server, it does not answer ARP, a firewall rejects the client, or an RDMA connect request was never answered.
  fix:
    - "Check the address, the route and the interface:  ip route get SERVER; ping -c 3 SERVER"
    - "If ping works, test RDMA itself:  nfsrdma-doctor ping SERVER"
  caused_by: [adapter.*, port.*, traffic.*]
  explains: [nfs.mount-failed]
  role: client
  messages:
    - name: route
      pattern: '<mount>(?P<reason>No route to host|Network is (?:unreachable|down))'
      title: The mount failed with "{reason}"
      example: "mount.nfs: No route to host"
    - name: name
      pattern: '(?:Failed to resolve server|mount\.nfs4?: (?:DNS resolution failed|can.t get address) for) (?P<server>[^\s:]+)'
      title: The name {server} does not resolve
      meaning: Neither DNS nor /etc/hosts knows the server's name.
      fix:
        - "Correct the name, or mount by address. Check it:  getent hosts {server}"
      example: "mount.nfs: Failed to resolve server nas-ib: Name or service not known"

- code: network.ipoib-mtu
  summary: IPoIB drops packets that are too long for the path
  severity: warning
  meaning: The interface's MTU is larger than the peer or the multicast group takes, as when one end is in connected mode and the other in datagram mode.
  fix:
    - "Give all hosts one mode and MTU:  grep . /sys/class/net/{device}/mode /sys/class/net/{device}/mtu"
  explains: [nfs.not-responding]
  pattern: '<ipoib>: packet len (?P<detail>\d+) \(> (?P<limit>\d+)\) too long to send'
  title: "{device} dropped a packet of {detail} bytes, since the path takes {limit}"
  example: "ib0: packet len 4096 (> 2048) too long to send, dropping"

- code: network.mtu-too-low
  summary: The interface's MTU is too low for RDMA
  meaning: RDMA needs room for its headers and its smallest payload.
  fix:
    - "Raise it:  ip link set INTERFACE mtu 1500"
  pattern: 'MTU setting \[(?P<mtu>\d+)\] too low for RDMA traffic'
  title: An MTU of {mtu} is too low for RDMA on {device|the adapter}
  example: "infiniband irdma0: MTU setting [500] too low for RDMA traffic. Minimum MTU is 576 for IPv4"

- code: network.failover
  summary: The mount's address moved to another RDMA device
  severity: warning
  meaning: A bond failed over or the route changed, which drops RDMA connections. Current kernels reconnect; those up to 5.4 cannot move a mount to another adapter.
  fix:
    - Find out why the active port changed. If a mount stays stuck, mount it again; bond only ports of one adapter.
  explains: [nfs.not-responding, rpc.connection-lost, rpc.reconnects]
  messages:
    - name: changed
      pattern: 'RDMA CM addr change for ndev (?P<device>\S+)'
      title: "{device} failed over, which dropped its RDMA connections"
      example: "RDMA CM addr change for ndev bond0 used by id 000000004f1d2a7c"
    - name: stuck
      pattern: "can't reconnect on different device"
      severity: fault
      role: client
      title: The mount cannot reconnect, since its route now uses another adapter
      example: "RPC:       rpcrdma_ep_connect: can't reconnect on different device!"

- code: network.gid-table
  summary: An address could not be entered in the GID table
  severity: warning
  meaning: RoCE cannot use an address that has no GID. The table is full (-28) when an interface has many addresses or VLANs; otherwise the firmware refused.
  fix:
    - "Remove addresses that are not needed (temporary IPv6 ones, VLANs), and look at the table:  show_gids"
  caused_by: [adapter.firmware-failure]
  explains: [traffic.address-error, network.no-gid, network.mount-no-rdma-route]
  pattern: 'unable to add gid \S+ error=(?P<errno>-\d+)|GID add failed port='
  example: "__ib_cache_gid_add: unable to add gid 0000:0000:0000:0000:0000:ffff:c000:0202 error=-28"

- code: network.duplicate-address
  summary: Two hosts use one address
  meaning: Connections reach the wrong host, or break when ARP changes its mind.
  fix:
    - "Find the other host, and renumber one:  arping -D -I {device} ADDRESS"
  explains: [nfs.not-responding, traffic.*]
  pattern: '<ipoib>: duplicate IP address detected'
  title: Another host uses the address of {device}
  example: "ib0: duplicate IP address detected"

- code: network.firewall-log
  summary: The firewall drops RDMA packets
  meaning: Soft-RoCE (UDP 4791) and Soft-iWARP (TCP 20049) pass through the host's firewall, which logged that it refused them.
  fix:
    - Allow the port from the NFS hosts' network, on the client and on the server.
  explains: [traffic.*, nfs.not-responding, nfs.mount-failed, network.mount-unreachable]
  pattern: '(?:BLOCK|DROP|REJECT|DENY|[Dd]rop|[Rr]eject|[Dd]en(?:y|ied)).*IN=.* (?:DPT=4791|DPT=20049) '
  example: "filter_IN_public_REJECT: IN=eth0 OUT= SRC=192.0.2.2 DST=192.0.2.1 LEN=308 PROTO=UDP SPT=49152 DPT=4791 LEN=288"

- code: network.neighbour-table
  summary: The neighbour table is full
  severity: warning
  meaning: The host knows more neighbours than its ARP table holds, so resolving a peer's address fails now and then, for RDMA too.
  fix:
    - "Raise the limits above the number of hosts:  sysctl net.ipv4.neigh.default.gc_thresh2=8192 net.ipv4.neigh.default.gc_thresh3=16384"
  explains: [network.mount-no-rdma-route, network.mount-unreachable, traffic.address-error]
  pattern: '[Nn]eighbou?r table overflow'
  example: "neighbour: arp_cache: neighbor table overflow!"

- code: network.peer-unresolved
  summary: RDMA found no way to a peer's address
  meaning: >-
    On RoCE the kernel looks up the route and the peer's MAC address when a connection is set up, and that failed. The
    GID index belongs to another subnet, VLAN or RoCE version than the peer's, or the peer does not answer ARP there.
  fix:
    - "Choose the GID of the interface that reaches the peer, and ping the peer from that interface:  show_gids; ip route get PEER"
  caused_by: [adapter.*, port.*]
  explains: [traffic.*]
  offline_only: true
  pattern: '(?:ibv_create_ah\(.*\)|ibv_modify_qp) .*failed.*(?P<reason>Connection timed out|Network is unreachable|No such device|No route to host)|rdma_rxe: .*no route to '
  title: 'A connection to a peer could not be addressed: {reason|there is no route}'
  example: "NCCL WARN Call to ibv_modify_qp failed with error Network is unreachable"

- code: network.ipoib-error
  summary: IPoIB logged an error
  severity: warning
  confidence: possible
  symptom: true
  meaning: IPoIB could not set up or use its queues. NFS/RDMA needs IPoIB to resolve addresses, and new connections may fail.
  fix:
    - "Look at the port, and for the adapter's errors before this line:  ibstat"
    - "If it is in connected mode, try datagram mode:  cat /sys/class/net/{device}/mode"
  caused_by: [adapter.*, port.*]
  pattern: '<ipoib>: (?P<detail>(?:post (?:recv|srq) failed for buf|PathRec status -|[Ff]ailed to (?:modify|init|create|allocate|attach|send)|(?:IPoIB/CM:)?post_send failed|timing out; |RX drain timing out|Rejecting connection: mtu|ib_sa_\w+ failed|ib_address_create failed|couldn.t attach QP|ipoib_\w+ (?:failed|returned -)).{0,50})'
  title: "{device} logged: {detail}"
  priority: -8
  example: "ib0: failed to modify QP to RTR: -22"

- code: network.routine
  summary: IPoIB logged only routine messages
  severity: info
  meaning: IPoIB prints these lines on healthy hosts.
  messages:
    - name: multicast
      pattern: 'will cause multicast packet drops'
      title: IPoIB's note about multicast is harmless
      meaning: IPoIB prints it whenever connected mode or a large MTU is set. It concerns only multicast, and not NFS.
      example: "ib0: enabling connected mode will cause multicast packet drops"
    - name: other
      pattern: 'wants to know my dev_id|<ipoib>: Budget exhausted after napi|ignoring multicast groups joined directly'
      example: 'ib0: "NetworkManager" wants to know my dev_id. Should it look at dev_port instead?'
