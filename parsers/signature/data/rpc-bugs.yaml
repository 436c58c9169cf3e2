# Kernel bugs that are known by their symptom and version. Each title quotes the fixing commit.
# One that is known by a stack trace asks for its own marks: the function alone fits many bugs.

- code: rpc.known-bug
  messages:
    - name: large-reads
      from: [nfs.io-error, rpc.protocol-error/short-read]
      kernels: {from: "3.7", fixed: ["3.15"], vendors: {el7: false}}
      role: client
      side: client
      title: 'The client''s kernel {kernel} fails all but the smallest reads; 3.15 has "SUNRPC: Fix large reads on NFS/RDMA"'
      example: |
        Linux version 3.13.0-24-generic
        cat: big: Input/output error
    - name: readdir
      from: [nfs.kernel-crash]
      where: {top: nfs4_decode_dirent|decode_getfattr_attrs|xdr_inline_decode, kind: crash|stack trace}
      kernels:
        from: "3.11"
        fixed: ["3.15"]
        commit: "NFS: Clean up: revert increase in READDIR RPC buffer max size"
      side: client
      title: 'The client''s kernel {kernel} crashes on NFSv4 directory listings; 3.15 has "NFS: Clean up: revert increase in READDIR RPC buffer max size"'
      example: |
        BUG: unable to handle kernel paging request at ffff880100001000
        CPU: 0 PID: 71 Comm: ls Not tainted 3.12.4 #1
        RIP: 0010:[<ffffffffa0000010>] nfs4_decode_dirent+0x10/0x1c0 [nfsv4]
    - name: server-pages
      from: [rpc.kernel-crash/server]
      where: {function: rdma_read_xdr|svc_rdma_(recvfrom|sendto)|send_reply, kind: crash|stack trace}
      kernels:
        from: "3.8"
        fixed: ["3.15"]
        vendors: {el7: false}
        commit: "Fix regression in NFSRDMA server"
      side: server
      title: 'The server''s kernel {kernel} miscounts its pages and crashes; 3.15 has "Fix regression in NFSRDMA server"'
      example: |
        BUG: unable to handle kernel paging request at ffff880100001ff8
        Pid: 90, comm: nfsd Not tainted 3.9.2 #1
        RIP: 0010:[<ffffffffa0000010>] rdma_read_xdr+0x10/0xd40 [svcrdma]
    - name: unaligned-reads
      from: [data.checksums-differ]
      kernels: {from: "2.6.25", fixed: ["3.15"], vendors: {el7: false}}
      role: server
      side: server
      confidence: possible
      severity: warning
      title: 'A server with kernel {kernel} corrupts unaligned reads; 3.15 has "svcrdma: fix offset calculation for non-page aligned sge entries"'
      example: |
        Linux version 3.6.11
        /mnt/a and /mnt/b differ: byte 513, line 2
    - name: readv
      from: [data.checksums-differ]
      kernels: {from: "3.16", fixed: ["5.4.58", "5.9"], vendors: {el8: false}}
      role: server
      side: server
      confidence: possible
      severity: warning
      title: 'A server with kernel {kernel} corrupts NFSv4 reads from file systems without splice; 5.4.58 has "nfsd: Fix NFSv4 READ on RDMA when using readv"'
      example: |
        Linux version 4.9.30
        /mnt/a and /mnt/b differ: byte 1, line 1
    - name: bounce-buffers
      from: [data.checksums-differ]
      kernels: {from: "5.0", fixed: ["5.4.73", "5.9.2"], vendors: {el7: true}}
      role: server
      side: server
      confidence: possible
      severity: warning
      title: 'A server with kernel {kernel} corrupts small unaligned reads; 5.4.73 and 5.9.2 have "svcrdma: fix bounce buffers for unaligned offsets and multiple pages"'
      example: |
        Linux version 5.4.60
        /mnt/a and /mnt/b differ: byte 4097, line 9
    - name: disconnects
      from: [rpc.idle-close, rpc.connection-lost]
      rapid: 2
      kernels: {from: "4.18", fixed: ["4.18.6"], vendors: {el8: false}}
      side: client
      title: 'The client''s kernel {kernel} disconnects in bursts; 4.18.6 has "xprtrdma: Fix disconnect regression"'
      example: |
        Linux version 4.18.3
        [10.0] rpcrdma: connection to 192.0.2.1:20049 closed (-107)
        [11.0] rpcrdma: connection to 192.0.2.1:20049 closed (-107)
        [12.0] rpcrdma: connection to 192.0.2.1:20049 closed (-107)
    - name: credits
      from: [rpc.credit-overrun]
      kernels: {from: "4.20", fixed: ["5.4.13"]}
      role: client
      side: client
      title: 'The client''s kernel {kernel} overruns its credits after a reconnect; 5.4.13 has "xprtrdma: Connection becomes unstable after a reconnect"'
      example: |
        Linux version 5.3.18
        rpcrdma: Send: RNR retry counter exceeded (13/0x87)
    - name: deferral
      from: [rpc.kernel-crash/server]
      where: {top: svc_rdma_sendto, kind: crash|stack trace, fault: null pointer|}
      kernels:
        from: "4.18"
        fixed: ["5.15.35", "5.17.4"]
        commit: "SUNRPC: Fix NFSD's request deferral on RDMA transports"
      side: server
      confidence: possible
      title: 'The server''s kernel {kernel} crashes on a deferred request; 5.15.35 and 5.17.4 have "SUNRPC: Fix NFSD''s request deferral on RDMA transports"'
      example: |
        BUG: kernel NULL pointer dereference, address: 0000000000000048
        CPU: 3 PID: 90 Comm: nfsd Not tainted 5.15.12 #1
        RIP: 0010:svc_rdma_sendto+0x37/0x2f0 [rpcrdma]
    - name: false-callback
      from: [rpc.kernel-crash/client]
      where: {function: rpcrdma_bc_receive_call, kind: crash|stack trace, fault: null pointer|}
      kernels:
        from: "4.4"
        fixed: ["4.19.247", "5.4.198", "5.10.122", "5.15.47", "5.18.4"]
        commit: "xprtrdma: treat all calls not a bcall when bc_serv is NULL"
      side: client
      title: 'The client''s kernel {kernel} takes a bad reply for a callback (CVE-2022-49321); 5.18.4 has "xprtrdma: treat all calls not a bcall when bc_serv is NULL"'
      example: |
        BUG: kernel NULL pointer dereference, address: 00000000000000c8
        CPU: 3 PID: 90 Comm: kworker/3:1H Not tainted 5.10.90 #1
        RIP: 0010:rpcrdma_bc_receive_call+0x7c/0x110 [rpcrdma]
    - name: remap
      from: [traffic.completion-error]
      where: {status: "4"}
      kernels: {from: "5.4.13", fixed: ["5.15.129", "6.1.50", "6.4.13"]}
      role: client
      side: client
      confidence: possible
      title: 'The client''s kernel {kernel} hits protection errors after a reconnect; 5.15.129 and 6.1.50 have "xprtrdma: Remap Receive buffers after a reconnect"'
      example: |
        Linux version 5.15.90
        infiniband mlx5_0: dump_cqe:273:(pid 0): WC error: 4, Message: local protection error
    - name: bond-removal
      from: [adapter.removed]
      kernels: {from: "5.7.9", fixed: ["5.15.161", "6.1.93", "6.10"]}
      side: client
      confidence: possible
      severity: warning
      title: 'The client''s kernel {kernel} can leave a mount stuck when a bonded port goes down; 5.15.161 and 6.1.93 have "rpcrdma: fix handling for RDMA_CM_EVENT_DEVICE_REMOVAL"'
      example: |
        Linux version 5.15.90
        rpcrdma: removing device mlx5_bond_0 for 192.0.2.1:20049
    - name: reset
      from: [traffic.completion-error]
      where: {status: "6"}
      kernels: {from: "5.8.11", fixed: ["5.15.165", "6.1.103", "6.11"]}
      role: client
      side: client
      confidence: possible
      title: 'The client''s kernel {kernel} fails to register memory after a reconnect; 5.15.165 and 6.1.103 have "xprtrdma: Fix rpcrdma_reqs_reset()"'
      example: |
        Linux version 6.1.60
        infiniband mlx5_0: dump_cqe:273:(pid 0): WC error: 6, Message: memory bind operation error
    - name: drain
      from: [rpc.transport-hangs/client]
      where: {function: rpcrdma_xprt_(drain|disconnect), callee: '\w*wait_for_co\w+|'}
      kernels:
        from: "5.13"
        fixed: ["5.15.203", "6.1.167", "6.6.130", "6.12.78", "6.18.19", "6.19.9"]
        commit: "xprtrdma: Decrement re_receiving on the early exit paths"
      side: client
      title: 'The client''s kernel {kernel} can hang in a disconnect under memory pressure (CVE-2026-43469); 6.1.167 and 6.12.78 have "xprtrdma: Decrement re_receiving on the early exit paths"'
      example: |
        INFO: task kworker/u8:2:310 blocked for more than 122 seconds.
              Not tainted 6.6.30 #1
         rpcrdma_xprt_drain+0x3c/0x90 [rpcrdma]
    - name: address-change
      from: [rpc.kernel-crash]
      where: {function: rpcrdma_(ep_put|ep_destroy|cm_event_handler), fault: use after free}
      kernels:
        from: "5.8"
        fixed: ["6.12.97", "6.18.40"]
        commit: "xprtrdma: Fix ep kref imbalance on ADDR_CHANGE"
      side: client
      confidence: possible
      title: 'The client''s kernel {kernel} frees a connection twice when its address changes (CVE-2026-72469); 6.12.97 has "xprtrdma: Fix ep kref imbalance on ADDR_CHANGE"'
      example: |
        BUG: KASAN: slab-use-after-free in rpcrdma_ep_put+0x1a/0x120 [rpcrdma]
        CPU: 3 PID: 90 Comm: kworker/u8:1 Not tainted 6.12.40 #1
    - name: krb5-head
      from: [data.checksums-differ]
      kernels: {from: "4.8", fixed: ["6.1.193", "6.12.117"], vendors: {el7: true}}
      role: client
      side: client
      confidence: possible
      severity: warning
      title: 'With sec=krb5, a client with kernel {kernel} corrupts its first large reads; 6.1.193 and 6.12.117 have "xprtrdma: trim head iovec when the payload arrives via a Write chunk"'
      example: |
        Linux version 6.1.100
        /mnt/a and /mnt/b differ: byte 1, line 1
