# The adapter: firmware, PCIe, IOMMU, heat and power. docs/site.md describes the format.

- code: adapter.firmware-failure
  recovered_by: adapter.routine/recovered
  messages:
    - name: mlx5-heartbeat
      pattern: "device's health compromised"
      title: The firmware of {device|the adapter} stopped its heartbeat
      example: "mlx5_core 0000:41:00.0: poll_health:819:(pid 0): device's health compromised - reached miss count"
    - name: mlx5-syndrome
      pattern: '\bsynd (?P<syndrome>0x[1-9a-f][0-9a-f]?): '
      title: The firmware of {device|the adapter} reports syndrome {syndrome:health}
      priority: 1
      example: "mlx5_core 0000:41:00.0: print_health_info:497:(pid 0): synd 0x7: irisc not responding"
    - name: mlx5-report
      pattern: 'Health issue observed, (?P<reason>[^,]+), severity\(\d\) (?:EMERGENCY|ALERT|CRITICAL|ERROR)'
      title: "The firmware of {device|the adapter} reports: {reason}"
      example: "mlx5_core 0000:41:00.0: print_health_info:423:(pid 0): Health issue observed, firmware internal error, severity(3) ERROR:"
    - name: mlx5-assert
      pattern: 'assert_(?:exit_ptr|callra) 0x|assert_var\[\d\] 0x'
      title: The firmware of {device|the adapter} hit an assertion
      priority: -1
      example: "mlx5_core 0000:41:00.0: print_health_info:430:(pid 0): assert_exit_ptr 0x00806d1c"
    - name: mlx5-fatal
      pattern: 'Fatal error (?P<reason>[345]) detected'
      title: "{device|The adapter} is in fatal error {reason} (3: disabled, 4: being reset, 5: its firmware asks for a reset)"
      example: "mlx5_core 0000:41:00.0: poll_health:803:(pid 0): Fatal error 3 detected"
    - name: mlx5-recovery
      pattern: 'health recovery (?:failed|flow aborted)|handling bad device here|Driver is in error state|NIC IFC still \d'
      title: The driver has taken {device|the adapter} out of service after a firmware error
      example: "mlx5_core 0000:41:00.0: mlx5_health_try_recover:343:(pid 88): health recovery failed"
    - name: mlx5-timeout
      pattern: '(?P<detail>\w+)\(0x[0-9a-f]+\) (?:(?:Async, )?timeout\. Will cause a leak|No done completion|canceled on out of queue timeout|timed out while waiting for a slot)'
      title: The firmware of {device|the adapter} did not answer the command {detail}
      example: "mlx5_core 0000:41:00.0: wait_func:1137:(pid 912): CREATE_MKEY(0x200) timeout. Will cause a leak of a command resource"
    - name: mlx5-never-ready
      pattern: 'Firmware over \d+ MS in \S+ state|Firmware is not responsive'
      title: The firmware of {device|the adapter} does not finish starting
      example: "mlx5_core 0000:41:00.0: wait_fw_init:204:(pid 9): Firmware over 120000 MS in pre-initializing state, aborting"
    - name: mlx5-slow-start
      pattern: 'Waiting for FW (?:pre-)?initiali[sz]\w+, timeout abort'
      title: The driver had to wait for the firmware of {device|the adapter} to start
      recovered_by: adapter.routine/running
      priority: -1
      example: "mlx5_core 0000:41:00.0: wait_fw_init:195:(pid 9): Waiting for FW initialization, timeout abort in 100s"
    - name: mlx4-internal
      pattern: 'Internal error (?:mark was )?detected|Catastrophic error detected'
      title: The firmware of {device|the adapter} reported an internal error
      example: "mlx4_core 0000:05:00.0: Internal error detected:"
    - name: mlx4-reset
      pattern: 'device is going to be reset|Fail(?:ed)? to reset HCA|PCI device did not come back after reset'
      title: The driver had to reset {device|the adapter} after a firmware error
      example: "mlx4_core 0000:05:00.0: device is going to be reset"
    - name: mlx4-timeout
      pattern: 'command (?P<detail>0x[0-9a-f]+) timed out|go bit not cleared|communication channel command 0x\w+ .*timed out'
      title: The firmware of {device|the adapter} did not answer a command in time
      example: "mlx4_core 0000:05:00.0: command 0x24 timed out (go bit not cleared)"
    - name: bnxt
      pattern: 'FW STALL Detected|cmdq\[0x\w+\]=0x\w+ (?:timedout|send failed)|RCFW (?:not initialized|Timed out)|rcfw timedout|Unres?ponsive rcfw channel|bnxt_\w+ .*Firmware (?:not responding|fatal|reset aborted)'
      title: The firmware of {device|the adapter} does not answer RoCE commands
      variant: broadcom-roce
      example: "bnxt_en 0000:21:00.0: QPLIB: bnxt_re_is_fw_stalled: FW STALL Detected. cmdq[0x10]=0x3 waited (40211 > 40000) msec active 1"
    - name: intel
      pattern: 'critical PE Error|HMC Error|(?:irdma|i40iw).*(?:Requesting a reset|CQP.*[Tt]imeout|cqp command .*timed out)'
      title: The RDMA engine of {device|the adapter} failed
      example: "infiniband irdma0: critical PE Error, GLPE_CRITERR=0x00011424"
    - name: hfi1
      pattern: '8051 (?:start timeout|host command \d+ timeout|error)|timeout (?:read|writ)ing 8051 data|hardware mutex stuck|firmware security (?:time out|bad idle state)|(?:hfi1|qib).*Fatal Hardware Error'
      title: The controller of {device|the adapter} does not respond
      example: "hfi1 0000:18:00.0: hfi1_0: 8051 start timeout, current state 0x20"
    - name: others
      pattern: '(?:cxgb4|qed[er_]|ocrdma|hns3|hns_roce).*(?:Fatal Error|encountered fatal error|Firmware reports adapter error|MFW failed to respond|FW assertion|[Ff]atal attention|mailbox timeout)'
      title: "{device|The adapter} reported a fatal error"
      example: "cxgb4 0000:07:00.4: encountered fatal error, adapter stopped"

- code: adapter.command-refused
  messages:
    - name: mlx5-optional
      pattern: '(?:ACCESS_REG|QUERY_\w+|SET_DRIVER_VERSION|MODIFY_CONG_\w+)\(0x\w+\) op_mod\(0x\w+\) failed'
      severity: info
      title: The firmware of {device|the adapter} lacks an optional query or register
      priority: 1
      example: "mlx5_core 0000:41:00.0: mlx5_cmd_check:772:(pid 5): ACCESS_REG(0x805) op_mod(0x1) failed, status bad parameter(0x3), syndrome (0x305684)"
    - name: mlx5
      pattern: '(?P<command>\w+)\(0x\w+\) op_mod\(0x\w+\) failed, status (?P<reason>[\w ]+)\(0x\w+\), syndrome \((?P<detail>0x\w+)\)'
      title: "The firmware of {device|the adapter} refused {command}: {reason}, syndrome {detail}"
      example: "mlx5_core 0000:41:00.0: mlx5_cmd_out_err:808:(pid 77): CREATE_QP(0x500) op_mod(0x0) failed, status bad parameter(0x3), syndrome (0x65b500), err(-22)"
    - name: mlx4
      pattern: 'command (?P<command>0x\w+) failed: fw status = (?P<detail>0x\w+)|cmdq\[0x\w+\]=(?P<command>0x\w+) status (?P<detail>0x\w+)|Error\]\[op_code=(?P<command>\d+)\] status=(?P<detail>-?\d+)'
      title: The firmware of {device|the adapter} refused command {command} with status {detail}
      example: "mlx4_core 0000:05:00.0: command 0x19 failed: fw status = 0x3"
    - name: queue-pair
      pattern: 'Create QP type \d+ failed|(?:create|modify) qp: failed|Failed to create HW QP'
      title: "{device|The adapter} could not make a queue pair as it was asked to"
      example: "infiniband mlx5_0: create_qp:3192:(pid 812): Create QP type 2 failed"

- code: adapter.firmware-mismatch
  messages:
    - name: old
      pattern: 'please upgrade to later FW|FW version \S+ is old|Please update (?:the )?(?:FW|firmware)|If you have problems, try updating your HCA FW'
      severity: warning
      title: The firmware of {device|the adapter} is too old for its driver
      example: "mlx4_en 0000:05:00.0: LSO not supported, please upgrade to later FW version to enable LSO"
    - name: interface
      pattern: "Installed FW has unsupported command interface|Driver cmdif rev\\(\\d+\\) differs|slave driver version is not supported|<driver>.*[Ff]irmware (?:version )?(?:mismatch|too old|not supported)"
      title: The driver cannot speak to the firmware of {device|the adapter}
      example: "mlx4_core 0000:05:00.0: Installed FW has unsupported command interface revision 1"
    - name: recovery-mode
      pattern: 'Mellanox.* Flash Recovery\]'
      title: The adapter is in flash recovery mode, and has no working firmware
      variant: recovery-mode
      example: "41:00.0 Memory controller: Mellanox Technologies MT27700 Family [ConnectX-4 Flash Recovery]"
    - name: capabilities
      pattern: 'handle_hca_cap\w* failed|set_hca_cap failed|failed to set issi'
      title: The firmware of {device|the adapter} refused the driver's settings, so the adapter did not start
      detail: This mismatch is most often an old kernel with newer firmware.
      example: "mlx5_core 0000:41:00.0: handle_hca_cap failed"
    - name: file
      pattern: '(?:hfi1|qed|cxgb4|ib_qib).*(?:Direct firmware load for \S+ failed|cannot find firmware|unable to obtain working firmware|[Ff]ailed to (?:find fw|load) \S*(?:file|\.bin|\.fw))|DDP package file was not found'
      unless: '-config\.txt' # Chelsio's settings file is optional.
      title: The driver of {device|the adapter} cannot load its firmware file
      variant: file-missing
      example: "hfi1 0000:18:00.0: Direct firmware load for hfi1_dc8051.fw failed with error -2"

- code: adapter.start-failed
  messages:
    - name: probe
      pattern: '(?:<driver>|bnxt_en).*probe (?:of \S+|with driver \S+) failed with error (?P<errno>-\d+)'
      title: The driver gave up on {device|the adapter} with error {errno:errno}
      priority: 1
      example: "mlx5_core 0000:41:00.0: probe with driver mlx5_core failed with error -110"
    - name: step
      pattern: '(?:mlx5_load_one|mlx5_init_one|mlx5_pci_init) failed with error code|<driver>.*, aborting|IRDMA hardware initialization FAILED|HW runtime init FAIL|qedr driver load failed|mlx5_\w+ .*(?:(?:enable|init|query) hca failed|failed to allocate (?:boot|init) pages)'
      title: The driver could not start {device|the adapter}
      example: "mlx4_core 0000:05:00.0: INIT_HCA command failed, aborting"
    - name: register
      pattern: "Failed to register with IB|Couldn't (?:start port|open port|change QP1 state|create ib_mad|register device with driver model|set up InfiniBand P_Key)|Failed to (?:allocate|enable|initialize) RCFW|<driver>.*Failed to (?:register|add) (?:the )?(?:IB|ib|RDMA|RoCE) ?device"
      title: "{device|The adapter} could not be registered as an RDMA device"
      example: "infiniband bnxt_re1: Couldn't open port 1"
    - name: virtual-function
      pattern: 'PF is not (?:ready - Deferring probe|responsive, skipping)|mlx4_core.*[Cc]ommunication channel is offline|Failed to obtain slave caps'
      title: The virtual function {device|of the adapter} gets no answer from its host's driver
      variant: virtual-function
      priority: 1
      example: "mlx4_core 0000:00:10.0: PF is not ready - Deferring probe"

- code: adapter.resources
  messages:
    - name: bar
      pattern: "<driver>.*(?:Missing (?:registers BAR|UAR|DCS)|Couldn't get PCI resources|error requesting BARs|BAR \\d.*(?:not claimed|not assigned|can't reserve)|bigger than PCI resource)"
      title: "{device|The adapter} has no usable PCI memory window (BAR)"
      priority: 2
      example: "mlx4_core 0000:05:00.0: Missing UAR, aborting"
    - name: interrupts
      pattern: 'NOP command failed to generate (?:MSI-X )?interrupt|RoCE requires minimum 2 MSI-X vectors|<driver>.*Failed to alloc IRQs'
      title: "{device|The adapter} gets no interrupts"
      priority: 2
      variant: no-interrupts
      example: "mlx4_core 0000:05:00.0: NOP command failed to generate interrupt (IRQ 16), aborting"
    - name: sriov
      pattern: '<driver>.*(?:Failed to enable SR-IOV|not enough MMIO resources for SR-IOV|pci_enable_sriov failed)'
      severity: warning
      title: SR-IOV could not be switched on for {device|the adapter}
      example: "mlx4_core 0000:05:00.0: Failed to enable SR-IOV, continuing without SR-IOV (err = -12)"

- code: adapter.rdma-disabled
  pattern: 'RDMA (?:is )?not supported on this device|RoCE is not supported on this device|iWARP is disabled over a 100g device|RDMA functionality is not available|(?:ice|irdma).*RDMA.* (?:disabled|not supported).* (?:LAG|bond)'
  title: RDMA is not available on {device|the adapter}
  offline_only: true
  example: "iw_cxgb4: 0000:07:00.4: RDMA not supported on this device"
  messages:
    - name: devlink
      pattern: 'cmode \w+ value false'
      where: {command: ".*devlink .*enable_(?:roce|rdma).*"}
      title: devlink shows RoCE switched off
      example: |
        # devlink dev param show pci/0000:41:00.0 name enable_roce
        cmode driverinit value false

- code: adapter.overheated
  pattern: 'High temperature on sensors|(?:synd 0x10:|Health issue observed,) High temperature|Temperature Threshold was reached|<nic>.*(?:[Cc]ritical temperature|over ?heat|[Tt]hermal (?:shutdown|event))'
  title: "{device|The adapter} is overheating"
  priority: 2
  example: "mlx5_core 0000:41:00.0: temp_warn:170:(pid 0): High temperature on sensors with bit set 0 8000000000000000"

- code: adapter.power
  messages:
    - name: slot
      pattern: 'Detected insufficient power on the PCIe slot \((?P<detail>\d+)W\)'
      title: The slot of {device|the adapter} advertises only {detail} W
      confidence: possible
      example: "mlx5_core 0000:41:00.0: mlx5_pcie_event:301:(pid 8): Detected insufficient power on the PCIe slot (27W)."
    - name: ports-off
      pattern: 'powered down due to insufficient/unadvertised power'
      severity: fault
      priority: 2
      title: "{device|The adapter} has powered its ports down for lack of slot power"
      example: "mlx5_core 0000:41:00.0: Port module event[error]: module 0, Cable error, One or more network ports have been powered down due to insufficient/unadvertised power on the PCIe slot"

- code: adapter.pcie-link
  confidence: certain
  offline_only: true
  messages:
    - name: limited
      pattern: '(?:<nic>|irdma).* (?P<have>[\d.]+) Gb/s available PCIe bandwidth, limited by (?P<link>.+?) link at \S+ \(capable of (?P<could>[\d.]+) Gb/s with (?P<best>.+?) link'
      unless: limited by Unknown # A virtual machine shows no real link.
      title: "{device|The adapter} gets {have} of {could} Gb/s: its link is {link}, and it can do {best}"
      example: "mlx5_core 0000:41:00.0: 31.504 Gb/s available PCIe bandwidth, limited by 8.0 GT/s PCIe x4 link at 0000:40:01.1 (capable of 63.008 Gb/s with 8.0 GT/s PCIe x8 link)"
    - name: older
      pattern: "PCIe BW is different than device's capability|PCIe link speed or width did not match target|<nic>.*(?:PCI-Express bandwidth available for this device may be insufficient|PCIe width \\d+ \\(x\\d+ HCA\\), performance reduced)"
      title: The PCIe link of {device|the adapter} is slower than the card
      example: "mlx4_core 0000:05:00.0: PCIe BW is different than device's capability"
    - name: narrow
      pattern: '<nic>.*PCIe link width is (?:(?P<have>x[124]), device supports (?P<could>x8|x16)|(?P<have>x8), device supports (?P<could>x16))'
      title: "{device|The adapter} runs on {have} PCIe lanes, and can use {could}"
      priority: 1
      example: "mlx4_core 0000:05:00.0: PCIe link width is x4, device supports x8"
    - name: slow
      pattern: '<nic>.*PCIe link speed is (?:(?P<have>2\.5GT/s), device supports (?P<could>[58]\.0GT/s)|(?P<have>5\.0GT/s), device supports (?P<could>8\.0GT/s))'
      title: The PCIe link of {device|the adapter} runs at {have}, and the card can do {could}
      priority: 1
      example: "mlx4_core 0000:05:00.0: PCIe link speed is 5.0GT/s, device supports 8.0GT/s"

- code: adapter.pci-error
  recovered_by: adapter.routine/recovered
  messages:
    - name: lost
      pattern: "Fatal error [12] detected|<nic>.*(?:PCI slot is unavailable|PCI channel offline|PCI reads still not working|PCI can't be accessed|pci_err_detected|PCI I/O error detected|pci_slot_reset was called|State (?:Frozen|Permanent Failure), |device inaccessible|[Uu]nable to change power state from D3)"
      title: "{device|The adapter} no longer answers on PCIe"
      priority: 1
      example: "mlx5_core 0000:41:00.0: poll_health:803:(pid 0): Fatal error 1 detected"
    - name: uncorrected
      pattern: '<nic>.*PCIe Bus Error: severity=Uncorrect'
      title: PCIe reported an uncorrected error on {device|the adapter}
      example: "mlx5_core 0000:41:00.0: PCIe Bus Error: severity=Uncorrected (Fatal), type=Transaction Layer, (Receiver ID)"
    - name: corrected
      pattern: '<nic>.*(?:PCIe Bus Error: severity=Correct|\] (?:RxErr|BadTLP|BadDLLP)\b)'
      severity: warning
      title: PCIe is correcting errors on {device|the adapter}
      variant: corrected
      example: "mlx5_core 0000:41:00.0: PCIe Bus Error: severity=Corrected, type=Physical Layer, (Receiver ID)"

- code: adapter.iommu-fault
  title: The IOMMU refused a DMA access by {device|a device}
  messages:
    - name: intel
      any_device: true
      pattern: '\[DMA (?:Read|Write)[^]]*\] Request device \[(?:0x)?(?P<device>[0-9a-f:.]+)\]'
      example: "DMAR: [DMA Write NO_PASID] Request device [41:00.0] fault addr 0xfe2a1000 [fault reason 0x05] PTE Write access is not set"
    - name: amd
      pattern: 'Event logged \[IO_PAGE_FAULT device=(?P<device>[0-9a-f:.]+)|(?:vfio-pci |^AMD-Vi).*Event logged \[IO_PAGE_FAULT domain'
      any_device: true
      example: "AMD-Vi: Event logged [IO_PAGE_FAULT device=41:00.0 domain=0x0031 address=0xfd3c0000 flags=0x0020]"
    - name: amd-with-driver
      pattern: '(?:<nic>|irdma).*Event logged \[IO_PAGE_FAULT domain'
      example: "mlx5_core 0000:41:00.0: AMD-Vi: Event logged [IO_PAGE_FAULT domain=0x0031 address=0xfd3c0000 flags=0x0020]"
    - name: arm-unnamed
      pattern: 'arm-smmu\S* \S+ (?:event 0x1[03] received|Unhandled context fault)'
      severity: info
      title: The IOMMU (SMMU) refused a DMA access by a device that it does not name
      example: "arm-smmu-v3 arm-smmu-v3.0.auto: event 0x10 received:"
    - name: arm
      from: [adapter.iommu-fault/arm-unnamed]
      along_with: [adapter.driver-error, adapter.firmware-failure, traffic.completion-error, rpc.memory-registration]
      confidence: possible
      title: The IOMMU (SMMU) refused a DMA access when RDMA failed
      example: |
        [100.000000] arm-smmu 5000000.iommu: Unhandled context fault: fsr=0x402, iova=0xfe2a1000
        [100.100000] rpcrdma: Send: local protection error (4/0x51)
    - name: bounce-buffers
      pattern: '<nic>.*swiotlb buffer is full'
      title: "{device|The adapter} ran out of DMA bounce buffers"
      variant: bounce-buffers
      example: "mlx5_core 0000:41:00.0: swiotlb buffer is full (sz: 262144 bytes), total 32768 (slots), used 32704 (slots)"

- code: adapter.iommu-contention
  frames: '^(?:\S+ ){0,12}?(?P<function>\w*_iova\w*|iova_\w+|qi_submit_sync|\w*iommu_\w*(?:map|flush)\w*|intel_(?:un)?map\w*) .*\[(?:rpcrdma|svcrdma|xprtrdma|ib_core|mlx\w+)\]'
  where: {kind: lockup|stack trace}
  title: A CPU locked up in the IOMMU code ({function}) while it mapped buffers for RDMA
  priority: 2
  example: |
    watchdog: BUG: soft lockup - CPU#12 stuck for 26s! [nfsd:3301]
    Call Trace:
     _raw_spin_lock_irqsave+0x3d/0x50
     alloc_iova+0x8f/0x280
     rdma_rw_ctx_init+0x6c/0x820 [ib_core]

- code: adapter.driver-crash
  title: Kernel {kind} in {function} of the {module} driver
  priority: -1
  messages:
    - name: crash
      frames: &driver '(?P<function>\w+) \[(?P<module><driver-module>|ib_(?:core|cm|ipoib|uverbs|umad)|rdma_u?cm|iw_\w+)\]'
      where: {kind: crash|lockup, innermost: driver|}
      example: |
        BUG: kernel NULL pointer dereference, address: 0000000000000018
        RIP: 0010:mlx5_ib_poll_cq+0x1b2/0xd10 [mlx5_ib]
    - name: hang
      frames: *driver
      where: {kind: hung task, innermost: driver|}
      title: A task hangs in {function} of the {module} driver
      variant: hang
      example: |
        INFO: task kworker/u8:2:310 blocked for more than 122 seconds.
         cmd_exec+0x6a1/0xb10 [mlx5_core]
    - name: untitled
      frames: *driver
      where: {kind: stack trace, innermost: driver, side: client|server}
      example: |
        siw_post_send+0x1a/0x490 [siw]
        svc_rdma_send+0x5c/0x1c0 [rpcrdma]
    - name: warning
      frames: *driver
      severity: warning
      confidence: possible
      variant: warning
      where: {kind: warning|stack trace|failed allocation, innermost: driver|}
      example: |
        WARNING: CPU: 2 PID: 431 at drivers/infiniband/core/verbs.c:347 ib_dealloc_pd_user+0x70/0x80 [ib_core]

- code: adapter.driver-leak
  frames: *driver
  where: {kind: leak, innermost: driver|}
  title: The {module} driver leaks memory that {function} allocates
  example: |
    unreferenced object 0xffff888100a41200 (size 64):
      backtrace (crc 5a1c09e2):
        kmalloc_trace+0x26/0x90
        siw_create_listen+0x9c/0x3a0 [siw]

- code: adapter.removed
  role: client
  pattern: 'rpcrdma: removing device (?P<device>\S+)|rpcrdma: connection to \S+ closed \(-19\)'
  title: "{device|The RDMA device} was removed while a mount used it"
  example: "rpcrdma: removing device mlx5_0 for 192.0.2.1:20049"

- code: adapter.unsupported
  name: unfit
  confidence: likely
  pattern: "'?(?:frwr|fmr)'? mode is not supported by device|does not support memreg mode|HCA provides only \\d+ send SGEs|too few Send SGEs available|Unsupported memory registration mode|insufficient (?:wqe|sge)'s available"
  title: "{device|The RDMA device} lacks a feature that NFS/RDMA needs"
  example: "rpcrdma: 'frwr' mode is not supported by device mthca0"

- code: adapter.transmit-timeout
  pattern: 'NETDEV WATCHDOG: \S+ \((?:mlx|ib_ipoib|bnxt|hfi1|qede|cxgb4)|<ipoib>: transmit timeout: latency|(?:mlx[45]_|bnxt_en).*TX timeout'
  title: A send queue of {device|the adapter} stalled
  example: "ib0: transmit timeout: latency 1840 msecs"

- code: adapter.driver-error
  pattern: '^(?:[<[]|ib_|iw_|bnxt_en \S+ |ice \S+ )?<driver>.*\b(?:[Ff]ailed|[Ff]ailure|FAILED|[Ff]atal|[Ee]rror|[Tt]imeout|timed out|[Uu]nable to|Could ?no?.?t|Can.t|[Cc]annot|EQ overrun)\b'
  unless: '(?i)error buffer|error_state was|vport|\bVPPs?\b|bridge|offload|\bTC\b|_tc_|flow (?:table|group|rule)|ipsec|macsec|tls|xdp|xsk|ptp|devlink|vdpa|hairpin|vxlan|geneve|ethtool|eeprom|i2c|debugfs|Low latency|affinity|netlink|nlmsg|fib work|\brate\b'
  title: The driver of {device|the adapter} logged an error
  priority: -9
  example: "bnxt_en 0000:21:00.0 bnxt_re0: Failed to create HW AH"

- code: adapter.routine
  priority: -2
  messages:
    - name: recovered
      pattern: 'health recovery succeeded|mlx4_restart_one was ended, ret=0|AER: [Dd]evice recovery successful'
      title: "{device|The adapter} was reset and works again"
      example: "mlx5_core 0000:41:00.0: mlx5_health_try_recover:348:(pid 88): health recovery succeeded"
    - name: firmware
      pattern: '<driver>.*(?:firmware version:|FW version) (?P<detail>\d+\.\d+\.\d+)'
      title: "{device|The adapter} started with firmware {detail}"
      example: "mlx5_core 0000:41:00.0: firmware version: 22.39.2048"
    - name: running
      pattern: 'Rate limit: \d+ rates are supported|E-Switch: Total vports|MLX5E: StrdRq'
      title: The driver of {device|the adapter} finished starting
      example: "mlx5_core 0000:41:00.0: Rate limit: 127 rates are supported, range: 0Mbps to 97656Mbps"
    - name: stopping
      pattern: 'mlx5_enter_error_state|mlx5_core .*Shutdown was called'
      title: The driver stopped {device|the adapter}, as it does at shutdown and after a failure that it logs first
      example: "mlx5_core 0000:41:00.0: mlx5_enter_error_state:121:(pid 1): start"
    - name: starting
      pattern: 'mlx4_core: Initializing|ib_mthca: Initializing|Broadcom NetXtreme-C/E RoCE Driver|Mellanox Connect\S+ (?:InfiniBand|Infiniband|core) driver|bnxt_re\d+: Device registered|qedr: discovered and registered|i40iw_open completed|Chelsio T\S+ RDMA Driver'
      title: The driver of {device|the adapter} started
      example: "mlx4_core: Initializing 0000:05:00.0"
    - name: pcie
      pattern: '<nic>.* (?P<detail>[\d.]+) Gb/s available PCIe bandwidth \('
      title: "{device|The adapter} has its full PCIe bandwidth, {detail} Gb/s"
      example: "mlx5_core 0000:41:00.0: 126.016 Gb/s available PCIe bandwidth (8.0 GT/s PCIe x16 link)"
    - name: slot-power
      pattern: 'PCIe slot (?:power capability was not advertised|advertised sufficient power)'
      title: The note on slot power is harmless
      detail: Many slots advertise nothing. A real shortage reads "insufficient power".
      example: "mlx5_core 0000:41:00.0: mlx5_pcie_event:294:(pid 8): PCIe slot power capability was not advertised."
    - name: optional-features
      pattern: "<driver>.*(?:FW ?[Tt]racer|Resource dump|crdump|hwmon|PTM is not|[Tt]imestamping is not|internal clock|RSS is not supported|Rate limit|E-Switch|MLX5E: |log_max_qp value|devcom|IPSec|IPsec|TC offload|tc ct offload|recovered after timeout|port level mtu|Unable to determine PCI|64B EQEs|reducing to|VPD|irq_update_affinity|MCIA|query_mcia|module eeprom|Failed to get module|Only same port types|DMFS high rate|[Ff]low counters|Old device ETS|Consider upgrading device FW|global atomics|limited by Unknown|-config\\.txt)"
      title: An optional feature of {device|the adapter} is off or limited, which does not affect RDMA
      example: "mlx5_core 0000:41:00.0: mlx5_fw_tracer_start:830:(pid 6): FWTracer: Ownership granted and active"
    - name: storage-target
      pattern: 'ib_srpt (?:MAD registration failed|srpt_add_one\S* failed|disabling MAD processing)'
      title: The SCSI target ib_srpt cannot use a device, which does not affect NFS
      example: "ib_srpt MAD registration failed for mlx5_0-1."
    - name: setting-up
      pattern: '(?:<nic>|irdma|qedr|ocrdma).*(?:enabling device \(|: renamed from |setting latency timer|irq \d+ for MSI|PCI INT [A-D] -> |PCIe link (?:speed|width) is|Using \d+ [TR]X rings|Initializing port|[Aa]ctivating port|registered PHC clock|counter index \d+ for port|Enabling SR-IOV with|Running in master mode|running in slave mode|Detected virtual function|multi-function enabled|operating in qp1 tunnel mode|error buffer at|lag map|shared_fdb:|Ethernet found at mem|firmware version|Low latency framework)'
      title: The driver of {device|the adapter} set it up as usual
      priority: -3
      example: "mlx5_core 0000:41:00.0 ens2f0np0: renamed from eth0"
