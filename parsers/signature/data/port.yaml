# Links, cables, the subnet manager and partitions. docs/site.md describes the format.

- code: port.cable
  messages:
    - name: hot
      pattern: 'Cable error, High Temperature|QSFP cable temperature too high|[Mm]odule.* (?:does not meet thermal|temperature (?:is )?too high)'
      title: A cable's module on {device|the adapter} is too hot, and was switched off
      variant: too-hot
      priority: 1
      example: "mlx5_core 0000:41:00.0: Port module event[error]: module 1, Cable error, High Temperature"
    - name: mlx5
      pattern: 'Port module event\[error\]: module \d+, (?P<reason>.+)'
      title: "{device|The adapter} reports: {reason}"
      example: "mlx5_core 0000:41:00.0: Port module event[error]: module 0, Cable error, Bus stuck (I2C or data shorted)"
    - name: others
      pattern: 'Bad cable detected|Unsupported cable detected|<nic>.*(?:[Uu]nsupported (?:SFP\S* )?module|[Uu]nqualified (?:SFP\S* )?module)'
      title: "{device|The adapter} found a bad or unsupported cable"
      example: "mlx4_core 0000:05:00.0: Bad cable detected on port 1"

- code: port.link-lost
  recovered_by: port.routine/link-up
  routine: true
  offline_only: true
  title: The link of {device|the adapter} went down
  messages:
    - name: ethernet
      pattern: '(?P<nic>mlx5_core|mlx4_en|bnxt_en|qede|cxgb4|i40e|ice 0)\S*(?: \S+)? (?P<device>[a-z][\w.-]*): (?:NIC )?[Ll]ink (?:is )?[Dd]own'
      example: "mlx5_core 0000:41:00.0 ens2f0np0: Link down"
    - name: rdma
      pattern: 'infiniband (?P<device>\w+): set down|rdma_rxe: set (?P<device>\w+) down|(?P<device>\w+): Port: \d Link DOWN|(?P<device>hfi1_\d+): .*(?:logical state changed to PORT_DOWN|set_link_state: current ACTIVE, new OFFLINE)'
      example: "infiniband rxe0: set down"
    - name: unplugged
      pattern: 'Port module event: module \d+, Cable unplugged'
      title: The cable of {device|the adapter} is unplugged
      recovered_by: port.routine/plugged
      example: "mlx5_core 0000:41:00.0: Port module event: module 0, Cable unplugged"
    - name: ipoib
      pattern: 'ADDRCONF\(NETDEV_UP\): <ipoib>: link is not ready'
      title: "{device} has no link: its port is down, or no subnet manager has set it up"
      confidence: possible
      example: "IPv6: ADDRCONF(NETDEV_UP): ib0: link is not ready"
    - name: bond
      pattern: '\(slave <ipoib>\): link status definitely down|link status definitely down for interface <ipoib>'
      example: "bond0: (slave ib1): link status definitely down, disabling slave"
    - name: mpi
      pattern: 'but there are no active ports detected'
      title: A program found an RDMA device but no active port
      example: "but there are no active ports detected (or Open MPI was unable to use"

- code: port.ipoib-join
  recovered_by: port.routine/link-up
  messages:
    - name: no-pkey
      pattern: '<ipoib>: multicast join failed for ff1\w:401b:[08]000:'
      title: "{device} has no P_Key: the subnet manager has not put this port in a partition"
      variant: no-partition
      priority: 2
      example: "ib1: multicast join failed for ff12:401b:8000:0000:0000:0000:ffff:ffff, status -22"
    - name: unanswered
      pattern: '<ipoib>: multicast join failed for \S+ffff:ffff, status (?P<errno>-110|-11)\b'
      title: The subnet manager does not answer when {device} joins its broadcast group, error {errno:errno}
      variant: no-subnet-manager
      priority: 1
      example: "ib0: multicast join failed for ff12:401b:ffff:0000:0000:0000:ffff:ffff, status -110"
    - name: refused
      pattern: '<ipoib>: multicast join failed for \S+ffff:ffff,(?: status (?P<errno>-\d+))?'
      title: The subnet manager refuses {device} its broadcast group, error {errno:errno}
      example: "ib0.8002: multicast join failed for ff12:401b:8002:0000:0000:0000:ffff:ffff, status -22"
    - name: other-group
      pattern: '<ipoib>: multicast join failed for '
      severity: warning
      confidence: possible
      title: "{device} could not join a multicast group; if IP over it works, NFS is not affected"
      priority: -1
      example: "ib0: multicast join failed for ff12:601b:ffff:0000:0000:0000:0000:0016, status -22"
    - name: opensm
      pattern: 'ERR 1B1[0-3]: .*(?:MGID: ?\S+ffff:ffff|[Vv]alidate|__validate|Provided Join State|unrealizable)'
      title: opensm refuses a port's request to join a multicast group
      priority: -1
      example: "mcmr_rcv_join_mgrp: ERR 1B12: validate_more_comp_fields, validate_port_caps, or JoinState = 0 failed from port 0x0002c90300000001"
    - name: opensm-other
      pattern: 'mcmr_rcv_\w+: ERR 1B1[0-3]'
      severity: warning
      confidence: possible
      title: opensm refuses a join of a multicast group; that matters if it is the broadcast group (MGID ending in ffff:ffff)
      priority: -5
      example: "0x01 -> mcmr_rcv_join_mgrp: ERR 1B11: method = SubnAdmSet, scope_state = 0x1"

- code: port.pkey
  messages:
    - name: missing
      pattern: '<ipoib>: P_Key (?P<key>0x\w+) is not found'
      title: The port of {device} is no member of the partition {key}
      recovered_by: port.routine/link-up
      example: "ib0.8005: P_Key 0x8005 is not found"
    - name: differs
      pattern: "got different BTH P_Key|Couldn't find index for default PKey|Couldn't retrieve pkey for incoming request|Bad P_Key|num:25[79] "
      severity: warning
      title: Packets arrive with a P_Key that does not match this port's partition
      example: "RDMA CMA: got different BTH P_Key (0xffff) and primary path P_Key (0x8001)"

- code: port.subnet-manager-error
  messages:
    - name: cannot-bind
      pattern: 'Error from osm_opensm_bind|ERR 5424: Unable to open port|Perhaps another instance of OpenSM is already running|No local ports detected|Could not get port guid|osm_sm_mad_ctrl_bind: ERR 3118'
      title: opensm cannot open its port
      variant: own-port
      example: "Error from osm_opensm_bind (0x2A)"
    - name: port-down
      pattern: 'SM port is down'
      title: The port that opensm runs on has no link
      recovered_by: port.routine/subnet-up
      variant: own-port
      example: "SM port is down"
    - name: no-answer
      pattern: 'ERR (?:3113: MAD completed in error|5409: send completed with error|5411: DR SMP Send completed with error)|Errors during initialization'
      severity: warning
      title: A node does not answer opensm, so a link or a device on the way is failing
      recovered_by: port.routine/subnet-up
      detail: opensm's log shows the path to the last node that answers.
      example: "sm_mad_ctrl_send_err_cb: ERR 3113: MAD completed in error (IB_TIMEOUT): SubnGet(NodeInfo), attr_mod 0x0, TID 0x1245"
    - name: link-errors
      pattern: 'num:(?:129|130|131) \('
      severity: warning
      title: A switch reports link errors to opensm
      example: "Received Generic Notice type:1 num:129 (Local Link integrity threshold reached) Producer:2 (Switch) from LID:3 Port 17"
    - name: duplicate
      pattern: 'ERR 0D\w\w: .*[Dd]uplicate|Found duplicated (?:node|port)|duplicated guids'
      title: opensm finds one GUID on two ports
      variant: duplicate-guid
      example: "0x01 -> report_duplicated_guid: ERR 0D01: Found duplicated node GUID"
    - name: key
      pattern: "sm_key that doesn't match our local key|ERR 2F18: Got SM"
      title: Two subnet managers with different keys run on this fabric
      variant: keys-differ
      example: "0x01 -> smi_rcv_process_get_response: ERR 2F18: Got SM 0x0002c90300000001 with sm_key that doesn't match our local key"
    - name: subnet-manager-complains
      variant: unknown
      severity: warning
      confidence: possible
      pattern: '0x01 -> (?P<detail>\w+: ERR [0-9A-F]{4}.{0,60})'
      title: "opensm logged an error: {detail}"
      priority: -8
      example: "0x01 -> pr_rcv_get_path_parms: ERR 1F07: Dead end on path to LID 12"

- code: port.routine
  priority: -2
  messages:
    - name: link-up
      pattern: '(?:mlx5_core|mlx4_en|bnxt_en|qede|cxgb4|i40e|ice 0)\S*(?: \S+)? (?P<device>[a-z][\w.-]*): (?:NIC )?[Ll]ink (?:is )?[Uu]p|infiniband (?P<device>\w+): set active|rdma_rxe: set (?P<device>\w+) active|(?P<device>\w+): Port: \d Link ACTIVE|<ipoib>\)?: link (?:becomes ready|status definitely up)|link status definitely up for interface <ipoib>|(?P<device>hfi1_\d+): .*logical state changed to PORT_ACTIVE'
      title: The link of {device} came up
      example: "mlx4_en: eth2: Link Up"
    - name: plugged
      pattern: 'Port module event: module \d+, Cable plugged'
      title: A cable is plugged into {device|the adapter}
      example: "mlx5_core 0000:41:00.0: Port module event: module 0, Cable plugged"
    - name: subnet-up
      pattern: 'SUBNET UP|Entering (?:MASTER|STANDBY) state'
      title: The subnet manager is running
      example: "0x02 -> SUBNET UP"
    - name: no-errors
      pattern: 'ports checked, 0 ports have errors beyond threshold'
      title: No port of the fabric has counted errors
      example: "##          148 ports checked, 0 ports have errors beyond threshold"
    - name: send-only-join
      pattern: 'sendonly multicast join failed|ERR 1B11: .*MGID: ?ff1\w:[46]01b:\w+::(?:\w{1,3}|1:\w+:\w+)\b'
      title: A multicast group that nobody listens to does not exist, which is harmless
      example: "ib0: sendonly multicast join failed for ff12:601b:ffff:0000:0000:0000:0000:0002, status -22"
    - name: notices
      pattern: 'Generic Notice type:\d num:(?:6[4-7]|144)\b|tables configured on all switches|did not enable P_Key index support'
      title: The subnet manager logged routine notices
      example: "0x02 -> log_notice: Reporting Generic Notice type:3 num:66 (New mcast group created) from LID:1"
