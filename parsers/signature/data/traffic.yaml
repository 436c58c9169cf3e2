# Connections and completions. docs/site.md describes the format.

- code: traffic.retry-exceeded
  side: fabric
  messages:
    - name: completion
      pattern: '(?:(?:rpc|svc)?rdma: |RPC: +\w+: |error CQE: ).*\(12/(?P<vendor>0x\w+)\)|(?:WC|wc(?: err)?|[cC]ompletion) status:? (?:12|C)\b|(?:rpcrdma|svcrdma|RPC): .*transport retry counter exceeded'
      title: "A message was never acknowledged: status 12 (RETRY_EXC_ERR), vendor syndrome {vendor:vendor|not shown}"
      priority: 1
      example: "svcrdma: Send: transport retry counter exceeded (12/0x81)"
    - name: soft-device
      pattern: 'non-flush error status = 12\b'
      title: "A Soft-RoCE message was never acknowledged: status 12 (RETRY_EXC_ERR)"
      priority: 1
      offline_only: true
      example: "rxe0: qp#18 make_send_cqe: non-flush error status = 12"
    - name: ipoib
      pattern: '<ipoib>: (?:\w+: )?failed cm send event \(status=12,'
      severity: warning
      title: A peer of {device} did not acknowledge (status 12); once is normal when a host reboots
      priority: 1
      example: "ib0: ipoib_cm_handle_tx_wc: failed cm send event (status=12, wrid=41 vend_err 0x81)"
    - name: libraries
      pattern: 'Transport retry count exceeded on|RETRY EXCEEDED ERROR status number 12|Got completion .*(?:error|status=) ?12\b|status IBV_WC_RETRY_EXC_ERR|for CQE \w+ failed with status transport retry|status=IBV_WC_RETRY_EXC_ERR'
      title: "A program's message was never acknowledged: status 12 (RETRY_EXC_ERR)"
      example: "ib_mlx5_log.c:171  Transport retry count exceeded on mlx5_0:1/RoCE (synd 0x15 vend 0x81 hw_synd 0/0)"

- code: traffic.completion-error
  messages:
    - name: transport
      pattern: '(?:rpcrdma|svcrdma|error CQE): .*\((?P<status>\d+)/(?P<vendor>0x\w+)\)'
      title: An RDMA operation failed with status {status:wc}, vendor syndrome {vendor:vendor}
      priority: -1
      example: "rpcrdma: Send: remote operation error (11/0x89)"
    - name: old-transport
      pattern: '(?:rpcrdma_\w+|svcrdma): .*(?:WC|wc(?: err)?|[cC]ompletion) status:? (?P<status>[1-9]\d?)\b'
      title: An RDMA operation failed with status {status:wc}
      priority: -1
      example: "RPC:       rpcrdma_event_process: send WC status 11, vend_err 89"
    - name: ipoib
      pattern: '<ipoib>: (?:\w+: )?failed (?:cm )?(?:send|recv) event \(status=(?P<status>\d+)'
      severity: warning
      title: An operation of {device} failed with status {status:wc}
      example: "ib0: failed send event (status=4, wrid=12 vend_err 0x51)"
    - name: dump
      pattern: 'dump error cqe|got completion with error|local QP operation err \(QPN'
      confidence: possible
      title: "{device|The adapter} completed an operation with an error"
      detail: The four lines of hex that follow hold the status.
      priority: -3
      example: "infiniband mlx5_0: dump_cqe:277:(pid 0): dump error cqe"
    - name: mlx5-named
      pattern: 'WC error: (?P<status>\d+), [Mm]essage: '
      title: An operation on {device|the adapter} failed with status {status:wc}
      example: "infiniband mlx5_0: dump_cqe:273:(pid 0): WC error: 10, Message: remote access error"
    - name: asynchronous
      pattern: 'AE qpid \w+ opcode \d+ status (?P<detail>0x\w+)|abnormal ae_id = (?P<detail>0x\w+)'
      severity: warning
      title: "{device|The adapter} ended a connection with the vendor's error {detail}"
      example: "infiniband irdma0: abnormal ae_id = 0x50a bool qp=1 qp_id = 12, ae_src=5"
    - name: soft-iwarp
      pattern: 'siw: got TERMINATE\. (?P<detail>layer \d+, type \d+, code \d+)'
      title: The iWARP peer aborted the connection ({detail})
      example: "siw: got TERMINATE. layer 1, type 2, code 5"
    - name: transport-named
      pattern: '(?:rpcrdma|svcrdma|RPC): .*(?P<reason>local QP operation error|bad response error|remote operation error|operation aborted|response timeout error)'
      title: An RDMA operation failed with "{reason}"
      priority: -2
      example: "RPC:       rpcrdma_sendcq_process_wc: SEND: local QP operation error"
    - name: soft-device
      pattern: 'non-flush error status = (?P<status>\d+)'
      title: A Soft-RoCE operation failed with status {status:wc}
      offline_only: true
      example: "rxe0: qp#18 make_send_cqe: non-flush error status = 10"
    - name: soft-iwarp-protocol
      pattern: 'siw: (?P<detail>(?:\[QP \d+\][:,] |fastreg: |received (?:ddp|rdmap|unknown) |short mpa_len).{0,60})'
      severity: warning
      title: "Soft-iWARP ended a connection: {detail}"
      example: "siw: [QP 3]: IRQ exceeded or null, size 16"

- code: traffic.flushed
  severity: warning
  title: "Waiting operations were flushed (status 5)"
  offline_only: true
  pattern: '(?:rpcrdma|svcrdma|error CQE): .*\(5/0x\w+\)|(?:rpcrdma_\w+|svcrdma): .*(?:WC|wc(?: err)?|[cC]ompletion) status:? 5\b|(?:rpcrdma|svcrdma|RPC): .*WR flushed|WC error: 5,'
  priority: 1
  example: "svcrdma: write ctx: WR flushed (5/0xf9)"

- code: traffic.damaged-packets
  pattern: 'bad ICRC from|siw: crc error'
  example: "rdma_rxe: bad ICRC from 192.0.2.1"

- code: traffic.no-answer
  messages:
    - name: teardown
      severity: warning
      side: fabric
      pattern: 'cm_id=\w+ timed out\. state'
      title: Closing an RDMA connection timed out
      offline_only: true
      example: "cm_destroy_id_wait_timeout: cm_id=00000000c1a2b3d4 timed out. state 11 -> 0, refcnt=1"
    - name: lustre
      severity: warning
      side: fabric
      pattern: 'Timed out RDMA with (?P<detail>[^\s@]+)'
      title: Lustre's RDMA to {detail} timed out, so the fabric or that peer fails for others too
      offline_only: true
      example: "LNetError: 912:0:(o2iblnd_cb.c:3350:kiblnd_check_conns()) Timed out RDMA with 192.0.2.9@o2ib (52): c: 0, oc: 0, rc: 8"
    - name: unreachable
      pattern: 'rpcrdma: connection to (?P<server>\S+):\d+ closed \(-(?:100|101|110|113)\)|_upcall: unreachable: (?P<server>\S+):\d+'
      side: fabric
      role: client
      title: "{server} never answered the RDMA connect request"
      priority: 1
      example: "rpcrdma: connection to 192.0.2.1:20049 closed (-100)"
    - name: mount-timeout
      variant: mount-timed-out
      confidence: possible
      role: client
      pattern: '<mount>Connection timed out'
      title: The mount timed out
      example: "mount.nfs: Connection timed out"

- code: traffic.routine
  pattern: 'no qp matches qpn|rdma_rxe: .*moved to error state'
  title: The software device dropped a late packet, as it does when a connection closes
  example: "rdma_rxe: no qp matches qpn 0x13"
