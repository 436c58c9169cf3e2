# Mounting, exports, versions, state and NFS errors. docs/site.md describes the format.

- code: nfs.not-responding
  role: client
  messages:
    - name: timeout
      pattern: '(?:nfs\w*|NFS):? +server (?P<server>\S+) not responding'
      title: The server {server} stopped answering
      recovered_by: nfs.routine/responding
      example: "nfs: server 192.0.2.1 not responding, still trying"
    - name: hung-task
      frames: '\b(?P<function>rpc_wait_bit_killable|__rpc_execute|nfs4?_\w+) '
      where: {kind: hung task}
      title: A task has waited minutes for the NFS server, in {function}
      priority: -3
      example: |
        INFO: task dd:4021 blocked for more than 120 seconds.
         nfs_wait_on_request+0x33/0x40 [nfs]

- code: nfs.io-error
  pattern: '^(?:-?\w*sh: )?(?P<program>cat|dd|md5sum|sha\d+sum|cp|mv|ls|tar|rsync|head|tail|cmp|diff|gzip|touch|fio|wc|stat)(?:: (?:(?:error |failed to |cannot )?(?:read|writ|clos|open|access|fsync|extend)\w*(?: directory| input file| output file| to| error)?:? )?.??(?P<file>[^\s''"`]+).?:|: .*) Input/output error'
  unless: '\W/(?:dev|sys|proc)/\w+\W*: '
  title: "{program} got an I/O error on {file|a file}"
  example: "dd: error reading '/mnt/ib/big': Input/output error"
  messages:
    - name: other-program
      pattern: '(?:^[\w./-]+: .*|Errno \d+\] |io_u error on file (?P<file>\S+): |^(?:read|write|fsync|close): )(?:Input/output|Remote I/O) error'
      # In a system's log, such a line is about anything but NFS.
      where: {program: ""}
      unless: 'mount|ibv_|rdma|RDMA|modprobe|RTNETLINK|netlink|SIOC|echo|/sys/|/dev/'
      title: A program got an I/O error on {file|a file}
      priority: -4
      example: "OSError: [Errno 5] Input/output error"
    - name: call-failed
      severity: warning
      role: client
      pattern: 'nfs\w*: RPC call returned error (?P<errno>\d+)'
      title: An NFS call failed with error {errno:errno}
      example: "nfs: RPC call returned error 22"

- code: nfs.mount-failed
  role: client
  messages:
    - name: option
      pattern: "an incorrect mount option was specified|NFS: (?:Bad mount option value|Unrecognized transport protocol|bad mount option value|unrecognized mount option|Value for '\\w+' out of range)|nfs4?: Bad value for '|mount\\.nfs4?: (?:parsing error on|invalid value for|Unsupported nfs mount option|Bad nfs mount parameter)|nfs4?: Unknown parameter '"
      title: The kernel refused a mount option
      variant: bad-option
      example: "mount.nfs: an incorrect mount option was specified for /mnt"
    - name: attempt
      pattern: 'mount\.nfs4?: mount\(2\): (?P<reason>Invalid argument|Operation not permitted)'
      title: One try at the mount failed with "{reason}"
      recovered_by: nfs.routine/mounted
      routine: true
      example: "mount.nfs: mount(2): Operation not permitted"
    - name: helper
      pattern: 'you might need a /sbin/mount\.<type> helper|mount program didn.t pass remote address|bad superblock on \S+:/'
      confidence: likely
      title: mount.nfs is not installed
      variant: no-helper
      example: "mount: /mnt: bad option; for several filesystems (e.g. nfs, cifs) you might need a /sbin/mount.<type> helper program."
    - name: family
      pattern: '[Ss]erver address does not match (?:mount)?proto='
      confidence: likely
      title: The server's address and proto= are of different IP versions
      variant: address-family
      example: "NFS: Server address does not match proto= option"
    - name: old-helper
      pattern: "Failed to find 'rdma6?' protocol|Unsupported nfs mount option: rdma"
      confidence: likely
      priority: 1
      title: This mount.nfs does not know RDMA
      variant: old-helper
      example: "mount.nfs: Failed to find 'rdma' protocol"
    - name: arguments
      pattern: "mount\\.nfs4?: (?P<reason>mount point \\S+ (?:does not exist|is not a directory)|remote share not in 'host:dir' format|\\S+ is busy or already mounted|failed to apply fstab options)"
      confidence: certain
      title: "mount.nfs stopped before it tried the server: {reason}"
      variant: bad-arguments
      example: "mount.nfs: mount point /mnt/ib does not exist"
    - name: trunking
      pattern: 'nfs4_discover_server_trunking unhandled error (?P<errno>-\d+)'
      severity: warning
      title: An NFSv4 mount gave up its first calls with error {errno:errno}
      example: "NFS: nfs4_discover_server_trunking unhandled error -512. Exiting with error EIO"
    - name: statd
      pattern: 'rpc\.statd is not running but is required'
      confidence: likely
      title: The NFSv3 mount needs rpc.statd
      variant: no-statd
      example: "mount.nfs: rpc.statd is not running but is required for remote locking."
    - name: other
      pattern: '(?:mount\.nfs4?|nfsmount): (?:mount\(2\): )?(?P<reason>Input/output error|mount system call failed|Cannot allocate memory|Operation not permitted|Stale (?:NFS )?file handle|No such device|Remote I/O error|Protocol error|Connection reset by peer|Software caused connection abort|Transport endpoint is not connected|Broken pipe|Resource temporarily unavailable|Unknown error \d+|internal error|Address family not supported|Cannot assign requested address|mount to NFS server .* failed.*)'
      title: The mount failed with "{reason}"
      priority: -2
      example: "mount.nfs: mount system call failed"

- code: nfs.export-denied
  messages:
    - name: mount
      pattern: 'access denied by server while mounting (?P<export>\S*:/[^\s"]*(?: [\pL\d][\pL\d/._-]*)*|\S+)|failed, reason given by server: Permission denied'
      title: The server denied access to {export|the export}
      role: client
      example: "mount.nfs: access denied by server while mounting 192.0.2.1:/export"
    - name: attempt
      pattern: 'mount\.nfs4?: mount\(2\): Permission denied'
      title: The server denied access to the export
      role: client
      recovered_by: nfs.routine/mounted
      routine: true
      priority: -1
      example: "mount.nfs: mount(2): Permission denied"
    - name: mountd
      pattern: 'refused mount request from (?P<client>\S+) for (?P<export>\S.*?)(?: \(.*\))?: (?P<reason>unmatched host|no export entry|not exported|illegal port)'
      title: "mountd refused {client} the path {export}: {reason}"
      role: server
      example: "rpc.mountd: refused mount request from 192.0.2.2 for /export (/export): unmatched host"
    - name: insecure-port
      pattern: 'nfsd: request from insecure port'
      title: nfsd refused a request from an unprivileged port, as RDMA clients use
      variant: privileged-port
      role: server
      example: "nfsd: request from insecure port 192.0.2.2, port=41872!"
    - name: security
      pattern: 'server (?P<server>\S+) requires stronger authentication'
      title: "{server} wants another security flavour than the mount's sec="
      role: client
      example: "RPC: server 192.0.2.1 requires stronger authentication."
    - name: no-gssd
      pattern: 'AUTH_GSS upcall (?:failed|timed out)'
      severity: warning
      side: client
      role: client
      title: Kerberos is asked for, but rpc.gssd does not answer
      variant: no-gssd
      example: "RPC: AUTH_GSS upcall timed out."

- code: nfs.export-missing
  role: client
  pattern: 'mounting (?P<export>\S*:/.*?|\S+) failed, reason given by server:(?: No such file or directory|$)'
  title: The server has no path {export|of that name}
  example: "mount.nfs: mounting 192.0.2.1:/srv/data failed, reason given by server: No such file or directory"
  messages:
    - name: attempt
      pattern: 'mount\.nfs4?: mount\(2\): No such file or directory'
      recovered_by: nfs.routine/mounted
      routine: true
      priority: -1
      example: "mount.nfs: mount(2): No such file or directory"

- code: nfs.export-invalid
  role: server
  pattern: '(?P<detail>\S+ (?:does not support NFS export|requires fsid= for NFS export))|exportfs: (?P<detail>Failed to stat .*|Invalid export syntax.*|.*(?:unknown keyword|syntax error|bad option list).*)'
  title: "exportfs says: {detail}"
  example: "exportfs: /dev/shm requires fsid= for NFS export"
  messages:
    - name: ganesha
      pattern: 'Could not create export for \((?P<export>[^)]*)\)|No export entries found in configuration file'
      title: NFS-Ganesha could not set up {export|any export}
      variant: ganesha
      example: "ganesha.nfsd-812[main] fsal_cfg_commit :CONFIG :CRIT :Could not create export for (/data) to (/data)"

- code: nfs.read-only
  pattern: '^(?P<program>dd|cp|mv|tar|rsync|touch|mkdir|fio): .*Read-only file system'
  unless: '\W/(?:dev|sys|proc|etc|usr|boot)/'
  title: '{program} got "Read-only file system"'
  example: "touch: cannot touch '/mnt/ib/new': Read-only file system"

- code: nfs.callback-lost
  role: server
  pattern: 'receive_cb_reply: Got unrecognized reply'
  example: "receive_cb_reply: Got unrecognized reply: calldir 0x1 xpt_bc_xprt 00000000c1a2b3d4 xid 5e3a11f0"

- code: nfs.version-or-transport
  role: client
  pattern: 'requested NFS version or transport protocol is not supported|mount\.nfs4?: Protocol (?:family )?not supported|NFS: (?:Version unavailable|Unsupported NFS version|NFSv4 is not compiled into kernel)'
  example: "mount.nfs: requested NFS version or transport protocol is not supported"

- code: nfs.version-unsupported
  role: server
  priority: 1
  variant: tcp-only
  messages:
    - name: ganesha
      pattern: 'NFS over RDMA transport is not supported for NFSv(?P<version>3|4\.0),'
      title: NFS-Ganesha refused a call of NFSv{version} over RDMA
      severity: warning
      confidence: likely
      example: "ganesha.nfsd-812[svc_4] nfs_rpc_valid_NFS_RDMA :DISP :CRIT :NFS over RDMA transport is not supported for NFSv3, failing the request !!!"
    - name: ganesha-minor
      pattern: 'NFS over RDMA transport is not supported for NFSv(?P<version>4\.[12]),'
      title: NFS-Ganesha refused a call of NFSv{version} over RDMA
      detail: Each mount that names no version causes this line, and goes on with 4.0. One that asks for {version} fails.
      severity: info
      example: "ganesha.nfsd-812[svc_4] nfs4_Compound :NFS4 :CRIT :NFS over RDMA transport is not supported for NFSv4.1, failing the request !!!"

- code: nfs.tls-over-rdma
  name: tls-refused
  title: "RDMA cannot be encrypted with TLS"
  role: client
  pattern: 'Transport does not support xprtsec'
  example: "NFS: Transport does not support xprtsec"

- code: nfs.service-name
  role: server
  pattern: '(?:unable to resolve \S+|getaddrinfo of .* failed): Servname not supported'
  example: "rpc.nfsd: unable to resolve ANYADDR:nfs: Servname not supported for ai_socktype"

- code: nfs.stale-handle
  confidence: likely
  messages:
    - name: program
      pattern: '^\S+: .*Stale (?:NFS )?file handle'
      title: A program got "Stale file handle"
      example: "ls: cannot access '/mnt/ib': Stale file handle"
    - name: file-id
      pattern: 'NFS: server (?P<server>\S+) error: fileid changed'
      severity: warning
      title: "{server} gave another file for a known handle"
      example: "NFS: server 192.0.2.1 error: fileid changed"

- code: nfs.state-lost
  role: client
  messages:
    - name: manager
      pattern: 'state manager.* failed on NFSv4 server (?P<server>\S+) with error (?P<errno>-?\d+)'
      title: Recovering the state on {server} failed with error {errno:errno}
      example: "NFS: state manager: check lease failed on NFSv4 server 192.0.2.1 with error 110"
    - name: locks
      pattern: 'NFS: (?P<server>\S+): lost \d+ locks|Lock reclaim failed|state recovery failed for open file|returned a bad sequence-id error'
      example: "NFS: 192.0.2.1: lost 3 locks"
    - name: revoked
      # Of the SEQUENCE reply's flags, 0x08, 0x10, 0x20 and 0x40 say that state was revoked.
      pattern: 'nfs41_handle_sequence_flag_errors: "(?P<server>[^"]+)" .*flags=0x[0-9a-f]{6}(?:[1-79a-f][0-9a-f]|[08][89a-f])\b|[sS]tate revoked on server (?P<server>[^\s!]+)'
      title: "{server} has revoked state of this client"
      variant: revoked
      priority: 1
      example: 'nfs41_handle_sequence_flag_errors: "192.0.2.1" (client ID 5f3c0a1b00000002) flags=0x00000040'
    - name: identity
      pattern: 'Server (?P<server>\S+) reports our clientid is in use'
      severity: fault
      title: Another client has this one's identity on {server}
      variant: same-identity
      example: "NFS: Server 192.0.2.1 reports our clientid is in use"

- code: nfs.callback-down
  role: client
  title: "{server|The server} cannot call this client back: the callback path is down"
  messages:
    - name: binding-loop
      pattern: BIND_CONN_TO_SESSION repeats at once
      title: The client binds its connection to the NFSv4.1 session again and again
      confidence: possible
      example: |
        [  310.204100] <-- nfs4_proc_bind_conn_to_session status= 0
        [  310.204390] --> nfs4_proc_bind_conn_to_session
    - name: flags
      # 0x001 is CB_PATH_DOWN, 0x200 CB_PATH_DOWN_SESSION and 0x400 BACKCHANNEL_FAULT.
      pattern: 'nfs41_handle_sequence_flag_errors: "(?P<server>[^"]+)" .*flags=0x[0-9a-f]{5}(?:[0-9a-f]{2}[13579bdf]|[2-7a-f][0-9a-f]{2})\b'
      example: 'nfs41_handle_sequence_flag_errors: "192.0.2.1" (client ID 5f3c0a1b00000002) flags=0x00000200'
    - name: recovery
      pattern: 'handling CB_PATHDOWN recovery for server (?P<server>\S+)|server (?P<server>\S+) declared a backchannel fault'
      example: "nfs41_handle_backchannel_fault: server 192.0.2.1 declared a backchannel fault"

- code: nfs.lock-service
  messages:
    - name: lockd
      pattern: 'lockd: server (?P<server>\S+) not responding'
      unless: 'lockd: server localhost'
      role: client
      title: lockd of {server} stopped answering, so locks hang
      recovered_by: nfs.routine/lockd-responding
      example: "lockd: server 192.0.2.1 not responding, still trying"
    - name: statd
      pattern: 'lockd: cannot monitor (?P<peer>\S+)'
      side: unknown
      title: The rpc.statd of the host that logged this did not register {peer}, so its locks fail
      variant: statd-down
      example: "lockd: cannot monitor nfs1"

- code: nfs.id-mapping
  pattern: "name '[^'@]+@(?P<domain>[^']+)' does not map into domain '(?P<local>[^']*)'"
  unless: "name '(?:nobody|nogroup|nfsnobody)@"
  title: "Owners show as nobody: the other end's id-mapping domain is {domain}, and this host's is {local}"
  example: "nfsidmap[812]: nss_getpwnam: name 'user@example.org' does not map into domain 'localdomain'"

- code: nfs.kernel-crash
  title: Kernel {kind} in {function} of the {module} module
  priority: -2
  messages:
    - name: crash
      frames: &nfs '(?P<function>\w+) \[(?P<module>nfsd?|nfsv[34]|sunrpc|lockd|auth_rpcgss|nfs_layout\w+)\]'
      where: {kind: crash|lockup}
      example: |
        kernel BUG at fs/nfs/write.c:321!
        RIP: 0010:nfs_page_async_flush+0x1d0/0x2a0 [nfs]
    - name: warning
      frames: *nfs
      where: {kind: warning|stack trace}
      variant: warning
      severity: warning
      confidence: possible
      example: |
        WARNING: CPU: 0 PID: 88 at net/sunrpc/xdr.c:990 xdr_truncate_encode+0x1c/0x1a0 [sunrpc]

- code: nfs.server-hangs
  role: server
  frames: '(?P<function>\w+) \[nfsd\]'
  where: {kind: hung task}
  unless: svc_recv # An idle thread waits there.
  title: An nfsd thread hangs in {function}
  priority: -2
  example: |
    INFO: task nfsd:911 blocked for more than 120 seconds.
     __flush_workqueue+0x13c/0x3e0
     nfsd4_destroy_session+0x186/0x260 [nfsd]

- code: nfs.routine
  priority: -2
  messages:
    - name: responding
      pattern: 'nfs: server (?P<server>\S+) OK'
      title: "{server} answers again"
      example: "nfs: server 192.0.2.1 OK"
    - name: lockd-responding
      pattern: 'lockd: server (?P<server>\S+) OK'
      title: lockd of {server} answers again
      example: "lockd: server 192.0.2.1 OK"
    - name: mounted
      pattern: 'nfs\w*\s\(r[ow]\b\S*(?:proto=rdma|,rdma)|proto=rdma6?,\S*\baddr=\S+\s0\s0' # fstab has no addr=.
      title: An export is mounted over RDMA
      example: "192.0.2.1:/export on /mnt type nfs4 (rw,relatime,vers=4.1,hard,proto=rdma,port=20049,addr=192.0.2.1)"
    - name: grace
      pattern: 'NFSD: (?:starting \d+-second grace period|no clients to reclaim|all clients done reclaiming)'
      title: The NFS server started
      example: "NFSD: starting 90-second grace period (net f0000000)"
    - name: stopped
      pattern: 'nfsd: last server has exited'
      title: The NFS server was stopped, which forgets an RDMA listener that was added by hand
      example: "nfsd: last server has exited, flushing export cache"
