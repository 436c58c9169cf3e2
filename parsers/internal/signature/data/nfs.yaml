# Mounting, exports, versions, state and NFS errors. docs/analyze.md describes the format.

- code: nfs.not-responding
  summary: The server does not answer
  symptom: true
  confidence: possible
  side: unknown
  meaning: >-
    Calls went unanswered for a minute or more. The message names no layer: the server may be down or stuck on its
    storage, its RDMA listener may be gone after a restart, or the path may drop packets, large ones only if the MTUs differ.
  fix:
    - "Tell these apart from the client:  nfsrdma-doctor diagnose"
    - "On the server:  dmesg | tail -50; cat /proc/fs/nfsd/portlist"
  caused_by: [adapter.*, modules.*, port.*, network.*, traffic.*, rpc.*, data.*]
  role: client
  messages:
    - name: timeout
      pattern: '(?:nfs\w*|NFS|lockd):? +server (?P<server>\S+) not responding'
      unless: 'lockd: server localhost'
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
  summary: A program got an I/O error
  symptom: true
  confidence: possible
  side: unknown
  meaning: >-
    On an NFS mount an I/O error comes from the server's storage, from an RPC-over-RDMA error, from a soft mount's
    timeout, or from a reply that the client could not use. If only large files fail, suspect the transport's chunks.
  fix:
    - "Read the file three ways to tell these apart:  nfsrdma-doctor diagnose --file {file}"
    - Read dmesg on the client and on the server.
  caused_by: [adapter.*, port.*, network.*, traffic.*, rpc.*, data.*, nfs.not-responding]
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

- code: nfs.mount-failed
  summary: The mount failed
  symptom: true
  confidence: possible
  meaning: mount.nfs passes on only the kernel's error number, which does not name the layer.
  fix:
    - "Find the layer:  nfsrdma-doctor diagnose SERVER:/EXPORT"
    - Read dmesg on both hosts, and try the same mount with proto=tcp.
  caused_by: [adapter.*, modules.*, port.*, network.*, traffic.*, rpc.*, nfs.*]
  role: client
  messages:
    - name: option
      pattern: "an incorrect mount option was specified|NFS: (?:Bad mount option value|Unrecognized transport protocol|bad mount option value|unrecognized mount option|Value for '\\w+' out of range)|nfs4?: Bad value for '|mount\\.nfs4?: (?:parsing error on|invalid value for|Unsupported nfs mount option|Bad nfs mount parameter)|nfs4?: Unknown parameter '"
      title: The kernel refused a mount option
      meaning: An option is misspelt or unknown to this kernel. With proto=rdma the same error also means that the rpcrdma module cannot be loaded.
      fix:
        - "See which:  dmesg | tail; modprobe rpcrdma"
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
      meaning: Without its helper, mount cannot resolve the server or negotiate a version.
      fix:
        - Install nfs-common (Debian, Ubuntu) or nfs-utils.
      example: "mount: /mnt: bad option; for several filesystems (e.g. nfs, cifs) you might need a /sbin/mount.<type> helper program."
    - name: family
      pattern: '[Ss]erver address does not match (?:mount)?proto='
      confidence: likely
      title: The server's address and proto= are of different IP versions
      meaning: proto=rdma means IPv4, and proto=rdma6 IPv6.
      fix:
        - Mount with proto=rdma6 for an IPv6 address, or name the server by its IPv4 address.
      example: "NFS: Server address does not match proto= option"
    - name: old-helper
      pattern: "Failed to find 'rdma6?' protocol|Unsupported nfs mount option: rdma"
      confidence: likely
      priority: 1
      title: This mount.nfs does not know RDMA
      meaning: nfs-utils passes RDMA options on from release 1.1.2, and some later releases still refuse proto=rdma.
      fix:
        - Write -o rdma,port=20049 in place of proto=rdma, or upgrade nfs-utils.
      example: "mount.nfs: Failed to find 'rdma' protocol"
    - name: arguments
      pattern: "mount\\.nfs4?: (?P<reason>mount point \\S+ (?:does not exist|is not a directory)|remote share not in 'host:dir' format|\\S+ is busy or already mounted|failed to apply fstab options)"
      confidence: certain
      title: "mount.nfs stopped before it tried the server: {reason}"
      meaning: The command's own arguments are at fault, or it was not run as root.
      fix:
        - Mount as root, on an existing and unused directory, and name the export as SERVER:/PATH.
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
      meaning: NFSv3 locking needs rpc.statd and rpcbind on the client.
      fix:
        - "Start it, or mount with nolock:  systemctl start rpc-statd"
      example: "mount.nfs: rpc.statd is not running but is required for remote locking."
    - name: other
      pattern: '(?:mount\.nfs4?|nfsmount): (?:mount\(2\): )?(?P<reason>Input/output error|mount system call failed|Cannot allocate memory|Operation not permitted|Stale (?:NFS )?file handle|No such device|Remote I/O error|Protocol error|Connection reset by peer|Software caused connection abort|Transport endpoint is not connected|Broken pipe|Resource temporarily unavailable|Unknown error \d+|internal error|Address family not supported|Cannot assign requested address|mount to NFS server .* failed.*)'
      title: The mount failed with "{reason}"
      priority: -2
      example: "mount.nfs: mount system call failed"

- code: nfs.export-denied
  summary: The server does not export this path to this client
  meaning: The transport works, since the server answered. Over RDMA the client has another address than over Ethernet, and the export must list that one.
  fix:
    - "On the server, compare the export's clients with the client's RDMA address:  exportfs -v"
    - Add that address or network in /etc/exports, with 'insecure' if the server is older than 3.16, and run exportfs -ra.
  side: server
  explains: [nfs.mount-failed]
  messages:
    - name: mount
      pattern: 'access denied by server while mounting (?P<export>\S+)|failed, reason given by server: Permission denied'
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
      pattern: 'refused mount request from (?P<client>\S+) for (?P<export>\S+) .*: (?P<reason>unmatched host|no export entry|not exported|illegal port)'
      title: "mountd refused {client} the path {export}: {reason}"
      role: server
      example: "rpc.mountd: refused mount request from 192.0.2.2 for /export (/export): unmatched host"
    - name: insecure-port
      pattern: 'nfsd: request from insecure port'
      title: nfsd refused a request from an unprivileged port, as RDMA clients use
      fix:
        - Add 'insecure' to the export's options, and run exportfs -ra.
      role: server
      example: "nfsd: request from insecure port 192.0.2.2, port=41872!"
    - name: security
      pattern: 'server (?P<server>\S+) requires stronger authentication'
      title: "{server} wants another security flavour than the mount's sec="
      fix:
        - "Mount with a sec= that the export lists. On the server:  exportfs -v"
      role: client
      example: "RPC: server 192.0.2.1 requires stronger authentication."
    - name: no-gssd
      pattern: 'AUTH_GSS upcall (?:failed|timed out)'
      severity: warning
      side: client
      role: client
      title: Kerberos is asked for, but rpc.gssd does not answer
      meaning: sec=krb5 needs rpc.gssd and a keytab on the client. Old kernels also try it for every NFSv4 mount, which then only starts slowly.
      fix:
        - "Start it, or mount with sec=sys:  systemctl start rpc-gssd"
      example: "RPC: AUTH_GSS upcall timed out."

- code: nfs.export-missing
  summary: The server does not know this path
  meaning: >-
    The transport works, since the server answered. The path is not exported to this client, or NFSv4 sees it under
    another name: an export with fsid=0 is the pseudo-root, and is mounted as SERVER:/.
  fix:
    - "On the server:  exportfs -v"
    - Leave the directory of the fsid=0 export out of the path.
  side: server
  explains: [nfs.mount-failed]
  role: client
  pattern: 'mounting (?P<export>\S+) failed, reason given by server:(?: No such file or directory|$)'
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
  summary: The server cannot export a directory
  meaning: exportfs rejected an entry of /etc/exports, so clients cannot mount it.
  fix:
    - Correct the entry (tmpfs, FUSE and overlay file systems need fsid=N), and run exportfs -ra.
  side: server
  role: server
  explains: [nfs.export-denied, nfs.export-missing, nfs.mount-failed]
  pattern: '(?P<detail>\S+ (?:does not support NFS export|requires fsid= for NFS export))|exportfs: (?P<detail>Failed to stat .*|Invalid export syntax.*|.*(?:unknown keyword|syntax error|bad option list).*)'
  title: "exportfs says: {detail}"
  example: "exportfs: /dev/shm requires fsid= for NFS export"
  messages:
    - name: ganesha
      pattern: 'Could not create export for \((?P<export>[^)]*)\)|No export entries found in configuration file'
      title: NFS-Ganesha could not set up {export|any export}
      meaning: Ganesha rejected an EXPORT block or could not open its file system, so clients cannot mount it over any transport.
      fix:
        - Read the errors before this one in Ganesha's log, and check the block's Path, Pseudo and FSAL.
      example: "ganesha.nfsd-812[main] fsal_cfg_commit :CONFIG :CRIT :Could not create export for (/data) to (/data)"

- code: nfs.read-only
  summary: The file system takes no writes
  severity: warning
  confidence: possible
  meaning: The mount or the export is read-only, or the server's file system turned so after an error. Over RDMA the client has another address, which may match another line of the exports.
  fix:
    - "On the server, look for rw on the entry for the client's RDMA address:  exportfs -v; dmesg | tail"
  side: server
  caused_by: [data.storage-error]
  pattern: '^(?P<program>dd|cp|mv|tar|rsync|touch|mkdir|fio): .*Read-only file system'
  unless: '\W/(?:dev|sys|proc|etc|usr|boot)/'
  title: '{program} got "Read-only file system"'
  example: "touch: cannot touch '/mnt/ib/new': Read-only file system"

- code: nfs.callback-lost
  summary: The server cannot match a client's answer to its callback
  severity: warning
  confidence: possible
  meaning: An NFSv4.1 callback was answered late or on another connection. Once is harmless; if it repeats and that client hangs, it is a bug in the server's kernel.
  fix:
    - "Upgrade the server's kernel. Until then do without delegations, from the next start of nfsd:  sysctl fs.leases-enable=0"
  side: server
  role: server
  pattern: 'receive_cb_reply: Got unrecognized reply'
  example: "receive_cb_reply: Got unrecognized reply: calldir 0x1 xpt_bc_xprt 00000000c1a2b3d4 xid 5e3a11f0"

- code: nfs.version-or-transport
  summary: The NFS version or the transport is not offered
  confidence: possible
  meaning: The server has this NFS version switched off, or one of the ends has no RDMA transport or listener. mount.nfs gives one message for all of them.
  fix:
    - "On the server, look for the version and for 'rdma 20049':  cat /proc/fs/nfsd/versions /proc/fs/nfsd/portlist"
    - "On the client, load the module, and mount with port=20049 and another vers=:  modprobe rpcrdma"
  caused_by: [modules.*, rpc.*]
  explains: [nfs.mount-failed]
  role: client
  pattern: 'requested NFS version or transport protocol is not supported|mount\.nfs4?: Protocol (?:family )?not supported|NFS: (?:Version unavailable|Unsupported NFS version|NFSv4 is not compiled into kernel)'
  example: "mount.nfs: requested NFS version or transport protocol is not supported"

- code: nfs.tls-refused
  summary: RDMA cannot be encrypted with TLS
  meaning: xprtsec= works over TCP only, and this kernel refuses it together with RDMA.
  fix:
    - Mount with proto=tcp to have TLS, or with sec=krb5p to encrypt over RDMA.
  explains: [nfs.mount-failed, modules.no-transport]
  role: client
  pattern: 'Transport does not support xprtsec'
  example: "NFS: Transport does not support xprtsec"

- code: nfs.service-name
  summary: The server cannot look up the service name "nfs"
  meaning: /etc/services is missing or lacks the entry, so nfsd opens no socket at all. What it says about RDMA after that is a consequence.
  fix:
    - Install the package with /etc/services (netbase or setup), or set port=2049 under [nfsd] in /etc/nfs.conf.
  side: server
  role: server
  explains: [modules.no-transport, rpc.listener-failed, rpc.server-stopped]
  pattern: '(?:unable to resolve \S+|getaddrinfo of .* failed): Servname not supported'
  example: "rpc.nfsd: unable to resolve ANYADDR:nfs: Servname not supported for ai_socktype"

- code: nfs.stale-handle
  summary: A file handle is stale
  meaning: The file was deleted or replaced on the server, or the export was removed or came back with another fsid. The transport works.
  fix:
    - Open the file again. If the whole mount is stale, check exportfs -v on the server, give the export a fixed fsid=, and mount again.
  side: server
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
  summary: The client lost its NFSv4 state on the server
  severity: warning
  meaning: The lease ran out during an outage, or the server restarted. Locks may be gone, and programs that held them get I/O errors.
  fix:
    - Find the outage or the restart before it, and restart programs that held locks.
  caused_by: [adapter.*, port.*, network.*, traffic.*, rpc.*, nfs.not-responding]
  explains: [nfs.io-error]
  role: client
  messages:
    - name: manager
      pattern: 'state manager.* failed on NFSv4 server (?P<server>\S+) with error (?P<errno>-?\d+)'
      title: Recovering the state on {server} failed with error {errno:errno}
      example: "NFS: state manager: check lease failed on NFSv4 server 192.0.2.1 with error 110"
    - name: locks
      pattern: 'NFS: (?P<server>\S+): lost \d+ locks|Lock reclaim failed|state recovery failed for open file|returned a bad sequence-id error'
      example: "NFS: 192.0.2.1: lost 3 locks"
    - name: identity
      pattern: 'Server (?P<server>\S+) reports our clientid is in use'
      severity: fault
      title: Another client has this one's identity on {server}
      meaning: Two clients with one host name take each other's lease away.
      fix:
        - Give each client its own host name, or its own nfs.nfs4_unique_id.
      example: "NFS: Server 192.0.2.1 reports our clientid is in use"

- code: nfs.call-failed
  summary: An RPC call failed
  symptom: true
  severity: warning
  confidence: possible
  meaning: The RPC layer gave a call up with this error.
  fix:
    - Look for the transport's errors before it, on both hosts.
  caused_by: [adapter.*, port.*, network.*, traffic.*, rpc.*]
  role: client
  pattern: 'nfs\w*: RPC call returned error (?P<errno>\d+)'
  title: An NFS call failed with error {errno:errno}
  example: "nfs: RPC call returned error 22"

- code: nfs.kernel-crash
  summary: The kernel failed inside its NFS code
  meaning: The stack trace runs through NFS or the RPC layer, and not through RDMA code. That is a kernel bug, though memory that the transport damaged earlier can cause it.
  fix:
    - Reboot, and upgrade to a newer kernel. See whether it also happens with proto=tcp.
    - If a current kernel does it too, send the whole trace to linux-nfs@vger.kernel.org.
  explains: [nfs.not-responding, nfs.io-error]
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
      severity: warning
      confidence: possible
      example: |
        WARNING: CPU: 0 PID: 88 at net/sunrpc/xdr.c:990 xdr_truncate_encode+0x1c/0x1a0 [sunrpc]

- code: nfs.server-hangs
  summary: An nfsd thread is stuck
  meaning: The thread waits inside the NFS server itself, and not in its transport or a file system. That is mostly a kernel bug in the handling of NFSv4 sessions, callbacks or delegations.
  fix:
    - Upgrade the server's kernel. Only a reboot frees the thread.
    - "Until then do without delegations, from the next start of nfsd:  sysctl fs.leases-enable=0"
  side: server
  role: server
  confidence: possible
  caused_by: [adapter.*, rpc.*, data.server-blocked]
  explains: [nfs.not-responding]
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
  summary: NFS logged only routine messages
  severity: info
  meaning: These lines are normal.
  priority: -2
  messages:
    - name: responding
      pattern: '(?:nfs|lockd): server (?P<server>\S+) OK'
      title: "{server} answers again"
      example: "nfs: server 192.0.2.1 OK"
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
