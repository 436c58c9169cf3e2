# The RPC-over-RDMA transport of the client and the server. docs/site.md describes the format.

- code: rpc.no-listener
  role: client
  messages:
    - name: rdma
      pattern: '<mount>Connection refused'
      where: {transport: "rdma|"}
      title: The server refused the mount's connection, so it has no RDMA listener on that port
      example: "mount.nfs: mount(2): Connection refused"
    - name: kernel
      pattern: 'rpcrdma: connection to (?P<server>\S+):(?P<port>\d+) (?:closed \(-111\)|rejected(?:: (?P<reason>[\w -]+))?)|_upcall: rejected: (?P<server>\S+):(?P<port>\d+)'
      title: "{server} rejected the RDMA connection to port {port} ({reason|connection refused})"
      recovered_by: rpc.routine/connected
      priority: 1
      example: "rpcrdma: connection to 192.0.2.1:20049 rejected: invalid service ID"

- code: rpc.nfsd-down
  role: client
  messages:
    - name: tcp
      pattern: '<mount>Connection refused|mount\.nfs4?: .*RPC: Program not registered'
      title: The server refused the mount's connection, so nfsd is not listening
      detail: A firewall that rejects the client gives the same message.
      priority: -1
      example: "mount.nfs: portmap query failed: RPC: Program not registered"
    - name: showmount
      pattern: 'clnt_create: RPC: Program not registered'
      severity: warning
      confidence: possible
      title: The server runs no mountd, so its NFS service is stopped or offers NFSv4 only
      detail: showmount and NFSv3 mounts need mountd. An NFSv4 mount does not.
      example: "clnt_create: RPC: Program not registered"

- code: rpc.listener-failed
  role: server
  messages:
    - name: port-name
      pattern: 'unable to interpret port name (?P<name>\S+)'
      title: rpc.nfsd cannot turn "{name}" into the RDMA port, and starts no RDMA listener
      example: "rpc.nfsd: unable to interpret port name nfsrdma"
    - name: request
      pattern: 'Unable to request RDMA services(?:: (?P<reason>.+))?'
      title: "The kernel refused rpc.nfsd its RDMA listener: {reason|no reason is shown}"
      variant: refused
      priority: -1
      example: "rpc.nfsd: Unable to request RDMA services: Address already in use"
    - name: portlist
      pattern: '(?:echo: write error|/proc/fs/nfsd/portlist.?): (?P<reason>(?:Cannot|Invalid|No such dev|Address fam|Operation|Input|Device).+)'
      where: {command: ".*portlist.*|"}
      title: "nfsd refused the new listener: {reason}"
      variant: refused
      priority: -1
      example: |
        # echo rdma 20049 > /proc/fs/nfsd/portlist
        bash: echo: write error: Cannot assign requested address
    - name: kernel
      pattern: 'Listener dead, address change failed|svcrdma: rdma_(?:create_id|bind_addr|listen) failed'
      title: The server's RDMA listener failed
      variant: refused
      example: "Listener dead, address change failed for device mlx5_0"
    - name: ganesha
      pattern: 'Cannot (?:allocate|create) RPC/(?:NFS_)?RDMA|Create_RDMA :\w+ :(?:FATAL|CRIT)|(?:rpc_rdma|svc_rdma)_\w+(?:\(\))?:? .*(?:bind|listen|event_channel|create_id).*(?:failed|[Ee]rror)|NFS/RDMA.* (?:failed|not (?:supported|enabled))'
      title: NFS-Ganesha could not start its RDMA listener
      variant: ganesha
      example: "ganesha.nfsd-812[main] Create_RDMA :DISP :FATAL :Cannot allocate RPC/RDMA SVCXPRT"
    - name: port-taken
      pattern: '(?:echo: write error|/proc/fs/nfsd/portlist.?): Address already in use'
      where: {command: ".*portlist.*"}
      severity: warning
      confidence: possible
      title: nfsd refused the new listener, since the port is taken
      variant: port-taken
      example: |
        # echo rdma 20049 > /proc/fs/nfsd/portlist
        bash: echo: write error: Address already in use
    - name: translated
      pattern: 'sh: echo: (?P<reason>.+)'
      where: {command: ".*portlist.*"}
      title: "nfsd refused the new listener: {reason}"
      variant: refused
      detail: If that says "Protocol not supported", the rpcrdma module is not loaded or does not fit the RDMA stack.
      priority: -3
      example: |
        # echo rdma 20049 > /proc/fs/nfsd/portlist
        bash: echo: erreur d'écriture : Protocole non supporté
    - name: not-root
      pattern: '/proc/fs/nfsd/portlist.?: Permission denied'
      title: The listener was not added, since only root may write to the portlist
      variant: not-root
      example: "bash: /proc/fs/nfsd/portlist: Permission denied"
    - name: no-nfsd
      pattern: '/proc/fs/nfsd/portlist.?: No such file'
      where: {command: ".*(?:echo|tee) .*|"}
      title: The listener was not added, since the kernel's NFS server is not running
      variant: refused
      example: "bash: /proc/fs/nfsd/portlist: No such file or directory"
    - name: old-utilities
      pattern: "nfsd: (?:unrecognized option .--rdma|invalid option -- .?r)"
      title: This rpc.nfsd is too old to start an RDMA listener (nfs-utils before 1.3.0)
      variant: old-nfs-utils
      example: "rpc.nfsd: unrecognized option '--rdma=20049'"
    - name: nfsdctl
      pattern: 'cannot create rdma listener|nfsdctl: Error: (?:Cannot assign requested address|No such device)'
      title: The kernel refused nfsdctl a listener
      variant: refused
      example: "nfsdctl: Error: cannot create rdma listener"
    - name: ganesha-build
      pattern: 'Unknown (?:token|parameter) \((?:NFS_?|RPC)?(?:RDMA|rdma)\w*\)'
      title: NFS-Ganesha does not know its RDMA settings, so it was built without RDMA
      variant: ganesha
      priority: 1
      example: "config_errs_to_log :CONFIG :WARN :Config File (/etc/ganesha/ganesha.conf:4): Unknown token (NFSRDMA)"

- code: rpc.server-start-failed
  role: server
  pattern: 'unable to set any sockets for nfsd|error starting threads: errno|writing fd to kernel failed|Unable to access /proc/fs/nfsd|nfsd: unable to bind \S+ TCP socket|No active listeners added|Failed to start (?:nfs-server\S* - )?NFS server'
  example: "rpc.nfsd: error starting threads: errno 12 (Cannot allocate memory)"

- code: rpc.accept-failed
  role: server
  pattern: 'svcrdma: (?:failed to (?:create QP|accept)|rdma_(?:create_qp|accept) failed|error creating (?:PD|SQ CQ|RQ CQ)|could not query device|failure (?:posting receive buffers|accepting new connection))'
  example: "svcrdma: failed to create QP, ret=-12"

- code: rpc.reply-too-large
  pattern: '(?:rpcrdma|svcrdma|RPC): .*(?:local length error|remote invalid request error|invalid request error \(9|QP request error|WC status [19]\b)'
  title: An RPC message was larger than the receive buffer that was posted for it
  priority: 1
  example: "svcrdma: Send: remote invalid request error (9/0x8a)"

- code: rpc.credit-overrun
  pattern: '(?:rpcrdma|svcrdma|RPC): .*(?:RNR retry counter exceeded|WC status (?:13|D)\b)'
  priority: 2
  example: "rpcrdma: Send: RNR retry counter exceeded (13/0x87)"

- code: rpc.memory-registration
  priority: 1
  messages:
    - name: local-protection
      pattern: '(?:rpcrdma|svcrdma|RPC): .*(?:local protection error|WC status 4\b)'
      title: The transport hit a local protection error (status 4)
      example: "rpcrdma: Recv: local protection error (4/0x33)"
    - name: bind
      pattern: '(?:rpcrdma|svcrdma|RPC): .*(?:memory (?:bind|management) operation error|WC status 6\b)'
      title: Registering or invalidating memory failed (status 6)
      example: "rpcrdma: fastreg: memory management operation error (6/0x78)"
    - name: remote-access
      pattern: '(?:rpcrdma|svcrdma|RPC): .*(?:(?:remote|local) access error|WC status (?:8|10|A)\b)'
      title: The peer refused access to its memory (status 10)
      example: "svcrdma: read ctx: remote access error (10/0x88)"
    - name: event
      pattern: 'QP error 3 on device|(?:async_error_upcall|rpcrdma): QP access error|svcrdma: QP (?:ERROR event (?:QP access error \()?3|access error)'
      title: The peer made an access error on this host's memory (event 3, QP_ACCESS_ERR)
      example: "RPC:       rpcrdma_qp_async_error_upcall: QP error 3 on device mlx4_0 ep ffff880100000628"
    - name: mapping
      pattern: '(?:rpcrdma|svcrdma|RPC): .*(?:[Ff]ailed to (?:DMA )?map|DMA mapping (?:error|failed)|ib_map_mr_sg|ib_(?:alloc_(?:fast_reg_)?mr|alloc_fmr|map_phys_fmr|reg_phys_mr|get_dma_mr)\S* (?:failed|status)|failed ib_(?:map_phys_fmr|post_send for (?:register|invalidate))|FRMR reset failed|Error fast registering memory|MR recovery failed|out of MRs)'
      title: The transport could not register or map its buffers
      example: "rpcrdma: failed to map mr 00000000a1b2c3d4 (3/17)"

- code: rpc.post-failed
  messages:
    - name: client
      pattern: '(?:ib_post_(?:send|recv) (?:returned|failed(?: with)?)|rpcrdma: RDMA Send ib_post_send returned) (?P<errno>-?\d+)'
      title: The client could not post a work request, error {errno:errno}
      role: client
      priority: 1
      example: "RPC:       rpcrdma_ep_post: ib_post_send returned -12"
    - name: server
      pattern: 'svcrdma: (?:Error (?P<errno>-\d+) posting|failed to post SQ WR(?: rc=| \()(?P<errno>-\d+)|failed to send (?:write|reply) chunks, rc=(?P<errno>-\d+)|(?:could not|failure) post(?:ing)? a receive buffer)'
      title: The server could not post an RDMA Read, Write or Send, error {errno:errno|not shown}
      role: server
      side: server
      example: "svcrdma: Error -107 posting RDMA_READ"
    - name: overflow
      pattern: 'QP 0x\w+: WQE overflow|(?:SQ|RQ) [0-9a-f]{6} full \('
      title: A send queue overflowed
      example: "ib_mthca 0000:05:00.0: SQ 000406 full (128 head, 0 tail, 128 max, 0 nreq)"

- code: rpc.setup-failed
  role: client
  messages:
    - name: kernel
      pattern: '(?:rpcrdma\w*|RPC): .*(?:rdma_create_qp|ib_create_cq|ib_alloc_pd|ib_alloc_cq)(?:\(\))? failed:? (?P<errno>-\d+)|RPC: .*failed to create (?:send|recv) CQ'
      title: The client could not set up its RDMA connection, error {errno:errno|not shown}
      example: "RPC:       rpcrdma_ep_connect: rdma_create_qp failed -12"
    - name: mount
      pattern: '<mount>Cannot allocate memory'
      where: {transport: rdma}
      title: The RDMA mount failed with "Cannot allocate memory", as when its queues are too large for the adapter
      example: |
        # mount -o rdma 192.0.2.1:/export /mnt
        mount.nfs: Cannot allocate memory

- code: rpc.call-given-up
  name: mount-io-error
  title: "The RDMA mount failed with an I/O error"
  role: client
  pattern: '(?:<mount>|nfsmount: )(?:Input/output error|mount system call failed|internal error)'
  where: {transport: rdma}
  example: |
    # mount -o rdma,port=20049 192.0.2.1:/export /mnt
    mount.nfs: mount system call failed

- code: rpc.protocol-error
  messages:
    - name: header
      pattern: 'server reports (?:header decoding|version|unrecognized) error|rpcrdma_reply_handler: (?:invalid|short/invalid|bad|no match found|duplicate)|invalid rpcrdma reply|svcrdma: (?:bad|invalid|failed to parse|dropping RDMA_ERROR|header too short)|svcrdma: .*(?:ERR_CHUNK|ERR_VERS|too (?:many|large|small))|rpcrdma_\w+: .*too (?:many|much|large for inline)'
      example: "RPC:    12 rpcrdma_decode_error: server reports header decoding error"
    - name: backchannel
      pattern: 'RPC/RDMA backchannel overflow|Could not send backchannel reply'
      severity: warning
      title: An NFSv4.1 callback from the server was lost
      variant: callback-dropped
      example: "RPC/RDMA backchannel overflow"
    - name: reserved
      pattern: 'RPC request reserved (?P<detail>\d+ but used \d+)'
      severity: warning
      role: server
      title: A reply was larger than nfsd had reserved ({detail})
      example: "RPC request reserved 164 but used 220"
    - name: short-read
      pattern: 'server cheating in read (?:reply|result): count (?P<detail>\d+) > recvd (?P<received>\d+)'
      role: client
      title: A READ reply announced {detail} bytes and the client's decoder saw {received}
      detail: Over RDMA, "recvd 0" means that the client lost track of data that the server had placed. Clients from 3.7 to 3.14 do that; 3.15 has the fix.
      example: "NFS: server cheating in read reply: count 8192 > recvd 0"
    - name: garbled
      pattern: 'Server returned operation \d+ but we issued a request for|(?:READ|READDIR|READLINK) reply header overflowed|readdir reply truncated|prematurely hit end of (?:our )?receive buffer|reply buffer overflowed in line'
      role: client
      confidence: possible
      title: The client could not decode a reply
      example: "nfs: Server returned operation 0 but we issued a request for 9"

- code: rpc.connection-lost
  messages:
    - name: closed
      pattern: 'rpcrdma: connection to (?P<server>\S+):\d+ closed \((?P<errno>-\d+)\)'
      title: The connection to {server} closed with error {errno:errno}
      role: client
      recovered_by: rpc.routine/connected
      priority: -1
      example: "rpcrdma: connection to 192.0.2.1:20049 closed (-107)"
    - name: event
      pattern: '(?:QP|CQ) error (?P<event>\d+) on device|(?:_upcall|rpcrdma): (?:QP fatal|CQ|device fatal) error on device|svcrdma: QP ERROR event (?:[\w ]+ \()?(?P<event>\d+)'
      severity: fault
      title: The connection failed with event {event:async|QP_FATAL or CQ_ERR}
      example: "svcrdma: QP ERROR event 1 received for QP=ffff880100000400, closing transport"
    - name: server
      pattern: 'nfsd: non-standard errno: (?P<errno>-10[347])'
      title: A client's connection ended under nfsd with error {errno:errno}
      role: server
      example: "nfsd: non-standard errno: -103"

- code: rpc.reconnects
  from: [rpc.idle-close]
  rapid: 2
  title: The connection to {server} closes and is made again in quick succession
  example: |
    [100.000000] rpcrdma: connection to 192.0.2.1:20049 closed (-103)
    [105.000000] rpcrdma: connection to 192.0.2.1:20049 closed (-103)
    [115.000000] rpcrdma: connection to 192.0.2.1:20049 closed (-103)
  messages:
    - name: busy
      from: [rpc.idle-close]
      along_with:
        [nfs.not-responding, nfs.io-error, adapter.firmware-failure, traffic.retry-exceeded, traffic.completion-error,
         rpc.credit-overrun, rpc.memory-registration, rpc.post-failed, rpc.reply-too-large]
      confidence: possible
      priority: -1
      title: The connection to {server} closed while calls failed or waited
      detail: The server or the path dropped it, or the client did after a timeout.
      example: |
        [100.000000] rpcrdma: connection to 192.0.2.1:20049 closed (-103)
        [160.000000] nfs: server 192.0.2.1 not responding, still trying

- code: rpc.idle-close
  role: client
  pattern: 'rpcrdma: connection to (?P<server>\S+):\d+ closed \(-103\)'
  title: The connection to {server} closed, as it does when idle
  example: "rpcrdma: connection to 192.0.2.1:20049 closed (-103)"

- code: rpc.kernel-crash
  messages:
    - name: server
      frames: &transport '\b(?P<function>_*(?:svc_rdma|rdma_read|rpcrdma|xprt_rdma|frwr|fmr_op)_\w+) |(?P<function>\w+) \[(?:rpc|svc|xprt)rdma\]'
      where: {kind: crash|lockup|stack trace, innermost: nfs, side: server}
      title: Kernel {kind} in the server's RDMA transport, in {function}
      role: server
      priority: 1
      example: |
        general protection fault: 0000 [#1] SMP
        RIP: 0010:svc_rdma_xb_write+0x41/0xb0 [rpcrdma]
    - name: client
      frames: *transport
      where: {kind: crash|lockup|stack trace, innermost: nfs}
      title: Kernel {kind} in the client's RDMA transport, in {function}
      role: client
      example: |
        BUG: kernel NULL pointer dereference, address: 0000000000000000
        RIP: 0010:frwr_unmap_async+0x2c/0x110 [rpcrdma]
    - name: warning
      frames: *transport
      where: {kind: warning, innermost: nfs}
      variant: warning
      severity: warning
      title: Kernel warning from the RDMA transport, in {function}
      example: |
        WARNING: CPU: 1 PID: 77 at net/sunrpc/xprtrdma/verbs.c:1012 rpcrdma_reqs_reset+0x60/0x90 [rpcrdma]
    - name: headline
      pattern: '[Kk]ernel BUG at \S*net/sunrpc/xprtrdma/(?P<file>\w+\.c)'
      title: Kernel crash in the RDMA transport, in {file}
      priority: -1
      example: "kernel BUG at net/sunrpc/xprtrdma/verbs.c:1021!"

- code: rpc.kernel-leak
  title: The kernel leaks memory that {function} allocates
  messages:
    - name: transport
      frames: *transport
      where: {kind: leak, innermost: nfs}
      example: |
        unreferenced object 0xffff888100a41200 (size 512):
          backtrace:
            [<00000000a1b2c3d4>] rpcrdma_req_create+0x2c/0xd0 [rpcrdma]
    - name: nfs
      frames: '(?P<function>\w+) \[(?:nfsd?|nfsv[34]|sunrpc|lockd|auth_rpcgss)\]'
      where: {kind: leak, innermost: nfs}
      confidence: possible
      example: |
        unreferenced object 0xffff888100a41200 (size 512):
          backtrace:
            [<00000000a1b2c3d4>] xprt_switch_alloc+0x2c/0xd0 [sunrpc]

- code: rpc.transport-hangs
  title: A task hangs in {function}
  messages:
    - name: drain
      frames: 'ib_drain_\w+ (?:\[ib_core\] )?(?P<function>_*(?:svc_rdma|rpcrdma|xprt_rdma)_\w+) '
      where: {kind: hung task, innermost: nfs}
      title: A task hangs in {function}, and waits for the adapter's queue to drain
      variant: drain
      example: |
        INFO: task kworker/3:1:88 blocked for more than 122 seconds.
         __ib_drain_sq+0x14c/0x190 [ib_core]
         svc_rdma_free+0x2c/0x110 [rpcrdma]
    - name: server
      frames: *transport
      where: {kind: hung task, innermost: nfs, side: server}
      role: server
      example: |
        INFO: task nfsd:911 blocked for more than 120 seconds.
         svc_rdma_send+0x1a0/0x2c0 [rpcrdma]
    - name: client
      frames: *transport
      where: {kind: hung task, innermost: nfs}
      role: client
      example: |
        INFO: task kworker/u8:2:310 blocked for more than 122 seconds.
         rpcrdma_xprt_disconnect+0x4c/0x290 [rpcrdma]

- code: rpc.out-of-memory
  frames: '(?P<function>\w+) \[(?:rpcrdma|xprtrdma|svcrdma)\]'
  where: {kind: failed allocation}
  title: A memory allocation failed under {function}
  example: |
    kworker/2:1: page allocation failure: order:7, mode:0x40dc0(GFP_KERNEL|__GFP_COMP|__GFP_ZERO)
     rpcrdma_ep_create+0x1d1/0x3a0 [rpcrdma]

- code: rpc.server-few-threads
  name: server-overloaded
  severity: warning
  title: "nfsd drops connections, since it has too few threads for them"
  role: server
  pattern: 'nfsd: too many open (?:connections|TCP sockets)'
  example: "nfsd: too many open connections, consider increasing the number of threads"

- code: rpc.transport-error
  priority: -8
  messages:
    - name: kernel
      pattern: '^(?P<detail>(?:rpcrdma|svcrdma|xprtrdma): .*\b(?:[Ff]ail(?:ed|ure)|[Ee]rror|ERROR|[Uu]nable|[Cc]ould not|[Cc]annot|[Uu]nexpected|[Uu]nrecognized)\b.*)'
      title: "The transport logged: {detail}"
      example: "rpcrdma: Unrecognized address family"
    - name: ganesha-fatal
      pattern: ':FATAL :(?P<detail>.*(?:rdma|RDMA).*)'
      title: "NFS-Ganesha ended with: {detail}"
      severity: fault
      confidence: likely
      role: server
      variant: ganesha
      example: "ganesha.nfsd-812[main] nfs_Init_svc :DISP :FATAL :No memory for RDMA buffers"
    - name: ganesha
      pattern: ':(?:CRIT|MAJ|FATAL|WARN) :(?P<detail>.*(?:rdma|RDMA).*)|:TIRPC :\w+ :(?P<detail>\w*rdma\w*.*\b(?:failed|[Ee]rror|ERROR)\b.*)'
      title: "NFS-Ganesha logged: {detail}"
      role: server
      variant: ganesha
      example: "ganesha.nfsd-812[svc_4] rpc :TIRPC :CRIT :rpc_rdma_cq_event_handler() completion failed"

- code: rpc.routine
  priority: -2
  messages:
    - name: connected
      pattern: 'rpcrdma: connection to (?P<server>\S+):\d+ on (?P<detail>\w+)'
      title: The client connected to {server} over {detail}
      role: client
      example: "rpcrdma: connection to 192.0.2.1:20049 on mlx4_0, memreg 'frwr', 128 credits, 16 responders"
    - name: accepted
      pattern: 'svcrdma: (?:new connection \w+ accepted|Connection completed on DTO)'
      title: The server accepted an RDMA connection
      role: server
      example: "svcrdma: new connection 00000000f1e2d3c4 accepted with the following attributes:"
    - name: limits
      pattern: 'svcrdma: reducing (?:receive|send) depth'
      title: The server fitted its queues to the adapter, which is harmless
      role: server
      example: "svcrdma: reducing receive depth to 351"
    - name: rpcbind
      pattern: 'svc: failed to register (?:nfs|lockd)\w* RPC service'
      title: nfsd could not register with rpcbind, which the RDMA listener does not need
      detail: RDMA listeners are never registered. Only NFSv3 over TCP needs rpcbind.
      example: "svc: failed to register nfsaclv2 RPC service (errno 97)."
    - name: ganesha
      pattern: ':TIRPC :(?:EVENT|INFO|DEBUG|F_DBG) :\w*rdma'
      title: NFS-Ganesha logged routine RDMA messages
      detail: Ganesha reports each buffer and connection at the EVENT level. A lower log level for TIRPC stops that.
      role: server
      priority: -9
      example: "ganesha.nfsd-812[svc_4] rpc :TIRPC :EVENT :xdr_rdma_add_outbufs_data() buffer_total 1048576"
    - name: trunking
      pattern: 'SUNRPC: reached max allowed number \(\d+\) did not add transport'
      title: The client keeps to one connection, though the server has more addresses
      detail: That is the default. The mount option max_connect allows more.
      example: "SUNRPC: reached max allowed number (1) did not add transport to server: 192.0.2.11"
