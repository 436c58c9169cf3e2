# Kernel modules. docs/site.md describes the format.

- code: modules.mixed-stacks
  title: "{module} cannot load: the symbol {detail} does not match the loaded modules"
  messages:
    - name: rdma-module
      pattern: '\b(?P<module>rpcrdma|svcrdma|xprtrdma|mlx\w+|ib_\w+|rdma_\w+|iw_\w+|bnxt_re|irdma|hfi1|qedr|siw|rdmavt|sunrpc|nfsd?|nfsv[34]): (?:Unknown symbol|disagrees about version of symbol|no symbol version for|exports duplicate symbol) (?P<detail>\w+)'
      priority: 1
      example: "rpcrdma: disagrees about version of symbol ib_create_qp"
    - name: rdma-symbol
      pattern: '\b(?P<module>\w+): (?:Unknown symbol|disagrees about version of symbol|no symbol version for) (?P<detail>_*(?:ib|rdma|mlx[45]?|backport)_\w+)'
      offline_only: true
      example: "nvme_rdma: Unknown symbol rdma_connect_locked (err -22)"
    - name: gpu-module
      pattern: '\b(?P<module>nvidia_peermem|nv_peer_mem|amdgpu|amdp2p|habanalabs\w*): (?:Unknown symbol|disagrees about version of symbol|no symbol version for) (?P<detail>_*(?:ib|rdma)_\w+)'
      severity: info
      title: "{module} cannot load for lack of the symbol {detail}; it serves a GPU, and NFS does not use it"
      offline_only: true
      priority: 1
      example: "nv_peer_mem: Unknown symbol ib_unregister_peer_memory_client (err -2)"
    - name: modprobe
      pattern: "(?:could not insert(?: module \\S*/)?|Error inserting|Failed to insert(?: module)?) ?'?(?P<module>\\w*rdma\\w*|mlx\\w+|ib_\\w+|irdma|bnxt_re|siw)\\b.*(?:Invalid argument|Unknown symbol|Exec format error|Invalid module format|Invalid parameters)"
      title: "{module} does not fit the running kernel or the loaded RDMA stack"
      example: "modprobe: ERROR: could not insert 'rpcrdma': Invalid argument"
    - name: magic
      pattern: '\b(?P<module>\w*rdma\w*|mlx\w+|ib_\w+): version magic .* should be'
      title: "{module} was built for another kernel"
      example: "rpcrdma: version magic '5.15.0-91-generic SMP mod_unload' should be '5.15.0-94-generic SMP mod_unload'"
    - name: depmod
      pattern: '/(?P<module>\w*rdma\w*|mlx\w+|ib_\w+)\.ko\S* needs unknown symbol (?P<detail>\w+)'
      example: "depmod: WARNING: /lib/modules/6.8.0/kernel/net/sunrpc/xprtrdma/rpcrdma.ko needs unknown symbol ib_drain_rq"
    - name: openibd
      pattern: 'Module (?P<module>rpcrdma|mlx[45]_\w+|ib_\w+|rdma_\w+) belong to \S+ which is not a part of (?:MLNX_?)?OFED'
      severity: warning
      title: "openibd will not load {module}, which is not the vendor's build for this kernel"
      example: "Module mlx5_ib belong to kernel-modules which is not a part of MLNX_OFED, skipping... [FAILED]"
    - name: types
      pattern: 'failed to validate module \[(?P<module>\w*rdma\w*|mlx\w+|ib_\w+)\] BTF'
      title: "{module} comes from another build of the kernel"
      example: "failed to validate module [rpcrdma] BTF: -22"

- code: modules.not-installed
  pattern: 'Module (?P<module>(?:rpc|svc|xprt|i)rdma|rdma[_-](?:cm|ucm|rxe)|mlx[45]_(?:core|ib|en)|ib_(?:core|uverbs|umad|ipoib|cm)|siw|bnxt_re|hfi1|qedr) not found|(?:Failed to find module|could not find module by name=) ?.(?P<module>\w*rdma\w*|ib_(?:uverbs|ipoib))'
  title: The module {module} is not installed for this kernel
  example: "modprobe: FATAL: Module svcrdma not found in directory /lib/modules/5.15.0-94-generic"

- code: modules.rpcrdma-stub
  name: vendor-build
  title: "The vendor's NFS/RDMA module is missing or does not build"
  pattern: '(?:rpcrdma|svcrdma|xprtrdma) dummy kernel module|(?:[Ff]ailed to (?:build|install)|[Ee]rror (?:building|processing package)) mlnx-nfsrdma|mlnx-nfsrdma\S*/build/make\.log|NFSoRDMA (?:is )?not supported'
  example: "description:    rpcrdma dummy kernel module"
  messages:
    - name: stack
      pattern: '/var/lib/dkms/mlnx-(?:ofed-kernel|en)/\S+/make\.log|[Ff]ailed to (?:build|install) (?:MLNX_OFED_LINUX|mlnx-ofed-kernel|mlnx-ofa_kernel)|MLNX_OFED\w* does not have drivers available for this kernel'
      title: The vendor's RDMA modules are not built for this kernel
      variant: stack-not-built
      example: "Consult /var/lib/dkms/mlnx-ofed-kernel/23.10/build/make.log for more information."

- code: modules.in-use
  pattern: 'Module (?P<module>\w*rdma\w*|mlx\w+|ib_\w+) is in use|Unloading (?P<module>\w*rdma\w*|mlx\w+|ib_\w+) +\[FAILED\]'
  title: "{module} is in use and cannot be unloaded"
  example: "rmmod: ERROR: Module rdma_cm is in use by: rpcrdma"
  messages:
    - name: sunrpc
      pattern: 'rmmod: ERROR: Module sunrpc is in use|Unloading sunrpc +\[FAILED\]'
      title: sunrpc is in use and cannot be unloaded, which stops openibd from loading the RDMA stack
      variant: sunrpc
      recovered_by: modules.routine/stack-loaded
      routine: true
      offline_only: true
      example: "rmmod: ERROR: Module sunrpc is in use by: nfs lockd"
    - name: openibd
      pattern: "Please make sure module '(?P<module>\\w+)' is not in use|Cannot unload the Infini[Bb]and driver stack"
      title: openibd cannot unload {module|the RDMA stack}, which is in use
      recovered_by: modules.routine/stack-loaded
      routine: true
      offline_only: true
      example: "Please make sure module 'rpcrdma' is not in use and unload it."

- code: modules.stack-failed
  pattern: 'Loading (?:HCA driver and Access Layer|Mellanox \w+(?: HCA)? driver): *\[FAILED\]|Failed to start (?:openibd|Load RDMA modules|Initialize the iWARP)'
  example: "Loading HCA driver and Access Layer:                       [FAILED]"
  messages:
    - name: service
      pattern: 'openibd\.service: Failed with result|Unit openibd\.service entered failed state'
      severity: warning
      confidence: possible
      title: openibd, which loads and unloads the vendor's RDMA stack, failed
      recovered_by: modules.routine/stack-loaded
      routine: true
      offline_only: true
      example: "openibd.service: Failed with result 'exit-code'."
    - name: status
      pattern: 'HCA driver is not loaded|Host Driver Initialization \.+ FAIL'
      title: The vendor's adapter driver is not loaded
      recovered_by: modules.routine/stack-loaded
      routine: true
      offline_only: true
      example: "Host Driver Initialization ............. FAIL"
    - name: no-core
      pattern: 'Failed to open NETLINK_RDMA socket'
      title: The kernel's RDMA core is not loaded
      variant: no-core
      example: "Failed to open NETLINK_RDMA socket"
    - name: no-ipoib
      pattern: 'Device <ipoib> does not seem to be present|Cannot find device "<ipoib>"|<ipoib>: (?:ERROR while getting interface flags|error fetching interface information)'
      confidence: possible
      title: There is no interface {device}, as when ib_ipoib is not loaded
      variant: no-ipoib
      offline_only: true
      example: 'Cannot find device "ib0"'

- code: modules.unsigned
  pattern: "could not insert '?(?P<module>\\w*rdma\\w*|mlx\\w+|ib_\\w+)\\b.*(?:Key was rejected|Required key not available)"
  title: The kernel refuses the signature of {module}
  example: "modprobe: ERROR: could not insert 'mlx5_ib': Key was rejected by service"
  messages:
    - name: not-permitted
      pattern: "could not insert '?(?P<module>\\w*rdma\\w*|mlx\\w+|ib_\\w+)\\b.*Operation not permitted"
      confidence: possible
      title: The kernel does not permit loading {module}
      detail: Only root on the host, outside any container, may load a module.
      example: "modprobe: ERROR: could not insert 'rpcrdma': Operation not permitted"

- code: modules.option-ignored
  offline_only: true
  pattern: "\\b(?P<module>\\w*rdma\\w*|mlx\\w+|ib_\\w+): [Uu]nknown parameter .(?P<option>\\w+)"
  title: "{module} does not know the option {option}"
  example: "mlx4_core: unknown parameter 'log_num_mtt' ignored"

- code: modules.rpcrdma-missing
  confidence: likely
  title: "The kernel has no RPC-over-RDMA transport"
  messages:
    - name: nfsd
      pattern: 'Unable to request RDMA services: (?:Protocol not supported|Invalid argument|No such file)'
      title: nfsd cannot listen for RDMA, since its kernel has no such transport loaded
      role: server
      example: "rpc.nfsd: Unable to request RDMA services: Protocol not supported"
    - name: portlist
      pattern: '(?:echo: write error|portlist.?|echo): Protocol not supported'
      title: nfsd refuses "rdma" in its portlist, since its kernel has no such transport loaded
      role: server
      example: "bash: echo: write error: Protocol not supported"
    - name: kernel
      pattern: 'svc: transport rdma not found|RPC: +transport \(256\) not supported'
      example: "svc: transport rdma not found, err 93"
    - name: mount
      pattern: 'an incorrect mount option was specified'
      where: {transport: rdma}
      confidence: possible
      role: client
      title: The kernel refused the options of an RDMA mount, as it does when rpcrdma cannot be loaded
      detail: If rpcrdma does load, an option is misspelt or too new for this kernel.
      priority: 1
      example: |
        $ mount -o rdma,port=20049 192.0.2.1:/export /mnt
        mount.nfs: an incorrect mount option was specified
    - name: mount-attempt
      pattern: 'mount\(2\): Invalid argument'
      where: {transport: rdma}
      severity: warning
      confidence: possible
      role: client
      title: The kernel refused one try at an RDMA mount, as it does when it lacks rpcrdma or that NFS version
      recovered_by: nfs.routine/mounted
      routine: true
      priority: 1
      example: |
        $ mount -v -o rdma,port=20049 192.0.2.1:/export /mnt
        mount.nfs: mount(2): Invalid argument
    - name: not-built
      pattern: 'CONFIG_SUNRPC_XPRT_RDMA(?:_CLIENT|_SERVER)? is not set'
      title: This kernel was built without the RPC-over-RDMA transport
      variant: not-built
      example: "# CONFIG_SUNRPC_XPRT_RDMA is not set"
    - name: netid
      pattern: 'NFS: Unrecognized transport protocol|[Bb]ad mount option value specified: proto=rdma'
      where: {transport: "rdma|"}
      role: client
      title: The kernel does not know proto=rdma, since it cannot load rpcrdma
      priority: 1
      example: "NFS: Unrecognized transport protocol"
    - name: nfsdctl
      pattern: 'nfsdctl: Error: (?:Protocol not supported|unsupported transport name)'
      role: server
      title: nfsd refuses a listener, since its kernel has no such transport loaded
      example: "nfsdctl: Error: Protocol not supported"

- code: modules.gpudirect
  messages:
    - name: symbol
      pattern: 'symbol_get of non-GPLONLY symbol (?P<detail>\w*(?:rdma|nvfs)\w*)'
      title: nvidia_fs may not bind to {detail}, which is not exported for GPL use
      example: "failing symbol_get of non-GPLONLY symbol rpcrdma_unregister_nvfs_dma_ops."
    - name: gdscheck
      pattern: '^\s*NFS +(?:: Unsupported|: compat\s*$)'
      severity: warning
      title: gdscheck finds no GPUDirect Storage for NFS
      offline_only: true
      example: " NFS                : Unsupported"
    - name: refused
      pattern: 'GPUDirect Storage not supported on current file'
      severity: warning
      confidence: possible
      title: GPUDirect Storage refuses the file; the mount must use RDMA and the vendor's rpcrdma
      example: "cuFile error: GPUDirect Storage not supported on current file"

- code: modules.soft-device
  pattern: 'Failed to create IPv4 UDP tunnel|rxe creation allowed on top of a real device only|SoftIWARP attach failed|siw: device registration error|rdma_rxe: (?:rxe_newlink: )?failed to add'
  offline_only: true
  example: "rdma_rxe: rxe creation allowed on top of a real device only"
  messages:
    - name: link-add
      pattern: '^error: (?P<reason>Invalid argument|No such file or directory|Operation not supported)'
      where: {command: ".*rdma link add.*"}
      title: 'rdma link add failed with "{reason}", as it does when the kernel lacks rdma_rxe or siw'
      example: |
        # rdma link add rxe0 type rxe netdev eth0
        error: Invalid argument

- code: modules.routine
  priority: -2
  messages:
    - name: transport
      pattern: '(?:Registered|Unregistered) rdma (?:backchannel )?transport module|(?:SVCRDMA|RPCRDMA) Module (?:Init|Removed)'
      title: The RPC-over-RDMA transport module was loaded
      example: "RPC: Registered rdma transport module."
    - name: soft-device
      pattern: 'rdma_rxe: (?:loaded|unloaded|already configured)|SoftiWARP (?:at|de)tached|infiniband \w+: added \w'
      title: A software RDMA device was set up
      example: "rdma_rxe: loaded"
    - name: stack-loaded
      pattern: 'Loading HCA driver and Access Layer: *\[ *OK *\]|HCA driver loaded|(?:Started|Finished) openibd|Host Driver Initialization \.+ PASS'
      title: The vendor's RDMA stack was loaded
      example: "Loading HCA driver and Access Layer:                       [  OK  ]"
    - name: gdscheck
      pattern: '^\s*NFS +(?:: Supported|: nvfs)'
      title: gdscheck finds GPUDirect Storage ready for NFS; its lines on other storage do not matter to NFS
      offline_only: true
      example: " NFS                : Supported"
    - name: taint
      pattern: '(?:compat|rpcrdma|ib_core|irdma|bnxt_re|bnxt_en|hfi1|rdmavt|qedr|mlx[45]_core): (?:loading out-of-tree module|module verification failed)|Compat-mlnx-ofed backport release'
      title: A vendor's RDMA modules are in use; that they taint the kernel is harmless
      example: "mlx_compat: loading out-of-tree module taints kernel."
