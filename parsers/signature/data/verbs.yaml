# User-space access: libibverbs, librdmacm and the libraries on top of them. docs/site.md describes the format.

- code: verbs.memlock
  severity: fault
  confidence: likely
  messages:
    - name: libibverbs
      pattern: 'RLIMIT_MEMLOCK is (?P<bytes>\d+) bytes'
      title: Programs may lock only {bytes} bytes of memory
      example: "libibverbs: Warning: RLIMIT_MEMLOCK is 65536 bytes."
    - name: libraries
      pattern: "[Pp]lease set max locked memory|(?:ibv_reg_mr|ibv_create_cq|ibv_create_qp)\\S*.* failed.*Cannot allocate memory|[Mm]emlock limit: +\\d|The OpenFabrics \\(openib\\) BTL failed to (?:register memory|initialize while trying to)"
      title: A program could not lock memory for RDMA
      example: "NCCL WARN Call to ibv_reg_mr failed with error Cannot allocate memory"
    - name: kernel
      pattern: 'Unable to pin memory region err = -12|err -12 from rxe_umem_get|umem get failed \(-12\)'
      title: The kernel would not lock a program's memory for RDMA
      offline_only: true
      example: "rdma_rxe: rxe_mr_init_user: Unable to pin memory region err = -12"

- code: verbs.no-provider
  messages:
    - name: none
      pattern: 'no userspace device-specific driver found'
      title: libibverbs has no provider for a device that the kernel shows
      example: "libibverbs: Warning: no userspace device-specific driver found for /sys/class/infiniband_verbs/uverbs0"
    - name: no-config
      pattern: "couldn't open config directory"
      title: libibverbs finds no list of providers, so it can load none
      example: "libibverbs: Warning: couldn't open config directory '/usr/local/etc/libibverbs.d'."
    - name: unloadable
      pattern: "Warning: couldn't load driver '(?P<detail>[^']+)'"
      severity: warning
      title: libibverbs cannot load the provider {detail}, which matters if it is this adapter's
      example: "libibverbs: Warning: couldn't load driver 'libmlx5-rdmav34.so': libmlx5-rdmav34.so: cannot open shared object file"
    - name: abi
      pattern: "does not support the kernel ABI of|kernel ABI version \\d+ doesn't match|version [`'](?:IBVERBS|MLX5|RDMACM)_\\w[\\w.]*. not found"
      title: The RDMA libraries do not match each other or the kernel's driver
      variant: releases-differ
      example: "libibverbs: Warning: Driver bnxt_re does not support the kernel ABI of 6 (supports 1 to 1) for device /sys/class/infiniband/bnxt_re0"
    - name: library
      pattern: 'lib(?:ibverbs|rdmacm|ibumad)\.so\S*: cannot open shared object|Failed to open libibverbs\.so'
      title: The RDMA libraries of rdma-core are not installed
      priority: -1
      example: "rping: error while loading shared libraries: librdmacm.so.1: cannot open shared object file: No such file or directory"

- code: verbs.no-device-node
  severity: fault
  confidence: likely
  title: "Programs cannot reach the RDMA devices"
  pattern: "couldn't read uverbs ABI version|(?:librdmacm|CMA): .*(?:couldn't read ABI version|unable to (?:get RDMA device list|open (?:RDMA device|/dev/infiniband)))|/dev/infiniband/\\w+.?:? (?:No such file|Permission denied|Operation not permitted)|Failed to open device \\w+\\. Errno: (?:1|2|13),"
  example: "librdmacm: Fatal: unable to open /dev/infiniband/rdma_cm"
  messages:
    - name: sriov-plugin
      pattern: 'RDMA resources for (?P<detail>\S+) not found'
      severity: warning
      title: Kubernetes' SR-IOV device plugin finds no RDMA device on {detail}
      variant: kubernetes
      offline_only: true
      example: "RDMA resources for 0000:3b:00.2 not found. Are RDMA modules loaded?"
    - name: scheduler
      pattern: 'Insufficient (?P<resource>rdma/[\w-]+|nvidia\.com/rdma[\w-]*)'
      severity: warning
      confidence: possible
      title: A pod cannot be scheduled, since no node has a free {resource}
      variant: kubernetes
      offline_only: true
      example: "0/3 nodes are available: 3 Insufficient rdma/hca_shared_devices_a."

- code: verbs.registration-limit
  pattern: 'registering part of your physical memory|mlx4_core.*Failed to (?:allocate|reserve) MTT'
  example: "registering part of your physical memory.  This can cause MPI jobs to"
