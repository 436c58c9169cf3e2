# Addresses, routes, bonds, GIDs and MTU. docs/site.md describes the format.

- code: network.route-not-rdma
  variant: address-unresolved
  confidence: likely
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

- code: network.server-unreachable
  role: client
  name: route
  pattern: '<mount>(?P<reason>No route to host|Network is (?:unreachable|down))'
  title: The mount failed with "{reason}"
  example: "mount.nfs: No route to host"

- code: network.name-unresolved
  role: client
  name: name
  pattern: '(?:Failed to resolve server|mount\.nfs4?: (?:DNS resolution failed|can.t get address) for) (?P<server>[^\s:]+)'
  title: The name {server} does not resolve
  example: "mount.nfs: Failed to resolve server nas-ib: Name or service not known"

- code: network.ipoib-mode
  name: ipoib-mtu
  confidence: likely
  pattern: '<ipoib>: packet len (?P<detail>\d+) \(> (?P<limit>\d+)\) too long to send'
  title: "{device} dropped a packet of {detail} bytes, since the path takes {limit}"
  example: "ib0: packet len 4096 (> 2048) too long to send, dropping"

- code: network.interface-mtu
  name: mtu-too-low
  pattern: 'MTU setting \[(?P<mtu>\d+)\] too low for RDMA traffic'
  title: An MTU of {mtu} is too low for RDMA on {device|the adapter}
  example: "infiniband irdma0: MTU setting [500] too low for RDMA traffic. Minimum MTU is 576 for IPv4"

- code: network.failover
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

- code: network.no-gid
  name: gid-table
  severity: warning
  title: "An address could not be entered in the GID table"
  pattern: 'unable to add gid \S+ error=(?P<errno>-\d+)|GID add failed port='
  example: "__ib_cache_gid_add: unable to add gid 0000:0000:0000:0000:0000:ffff:c000:0202 error=-28"

- code: network.duplicate-address
  pattern: '<ipoib>: duplicate IP address detected'
  title: Another host uses the address of {device}
  example: "ib0: duplicate IP address detected"

- code: network.firewall
  name: firewall-log
  pattern: '(?:BLOCK|DROP|REJECT|DENY|[Dd]rop|[Rr]eject|[Dd]en(?:y|ied)).*IN=.* (?:DPT=4791|DPT=20049) '
  example: "filter_IN_public_REJECT: IN=eth0 OUT= SRC=192.0.2.2 DST=192.0.2.1 LEN=308 PROTO=UDP SPT=49152 DPT=4791 LEN=288"

- code: network.neighbour-table
  pattern: '[Nn]eighbou?r table overflow'
  example: "neighbour: arp_cache: neighbor table overflow!"

- code: network.tool-gid
  name: peer-unresolved
  variant: peer-unresolved
  offline_only: true
  pattern: '(?:ibv_create_ah\(.*\)|ibv_modify_qp) .*failed.*(?P<reason>Connection timed out|Network is unreachable|No such device|No route to host)|rdma_rxe: .*no route to '
  title: 'A connection to a peer could not be addressed: {reason|there is no route}'
  example: "NCCL WARN Call to ibv_modify_qp failed with error Network is unreachable"

- code: network.ipoib-error
  pattern: '<ipoib>: (?P<detail>(?:post (?:recv|srq) failed for buf|PathRec status -|[Ff]ailed to (?:modify|init|create|allocate|attach|send)|(?:IPoIB/CM:)?post_send failed|timing out; |RX drain timing out|Rejecting connection: mtu|ib_sa_\w+ failed|ib_address_create failed|couldn.t attach QP|ipoib_\w+ (?:failed|returned -)).{0,50})'
  title: "{device} logged: {detail}"
  priority: -8
  example: "ib0: failed to modify QP to RTR: -22"

- code: network.routine
  messages:
    - name: multicast
      pattern: 'will cause multicast packet drops'
      title: IPoIB's note about multicast is harmless
      detail: IPoIB prints it whenever connected mode or a large MTU is set. It does not concern NFS.
      example: "ib0: enabling connected mode will cause multicast packet drops"
    - name: other
      pattern: 'wants to know my dev_id|<ipoib>: Budget exhausted after napi|ignoring multicast groups joined directly'
      title: IPoIB logged routine messages
      example: 'ib0: "NetworkManager" wants to know my dev_id. Should it look at dev_port instead?'
