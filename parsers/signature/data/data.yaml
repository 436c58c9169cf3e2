# File content and the server's storage. docs/site.md describes the format.

- code: data.checksums-differ
  messages:
    - name: sums
      pattern: '^two checksums differ for (?P<file>\S+)'
      title: The checksums of {file} differ between two readings
      example: |
        $ md5sum /mnt/ib/image /mnt/tcp/image
        0123456789abcdef0123456789abcdef  /mnt/ib/image
        fedcba9876543210fedcba9876543210  /mnt/tcp/image
    - name: compared
      pattern: '(?P<file>\S+) differ: (?:byte|char) \d+|Binary files \S+ and (?P<file>\S+) differ|computed checksums? did NOT match|verify: bad (?:magic )?header|\w+: verify failed at file (?P<file>\S+)|READ BAD DATA|Error in file: (?:Found|Position) '
      unless: ' /(?:etc|boot|usr)/'
      title: "{file|A file} does not have the content that it should"
      example: "md5sum: WARNING: 1 computed checksum did NOT match"
    - name: archive
      pattern: 'invalid compressed data--(?:crc|length) error'
      severity: warning
      confidence: possible
      title: An archive is damaged; that is the mount's doing if it unpacks on the server
      example: "gzip: stdin: invalid compressed data--crc error"

- code: data.server-io-error
  severity: warning
  confidence: possible
  offline_only: true
  if_serving: true
  messages:
    - name: disk
      pattern: '(?:I/O|critical (?:medium|target)) error,? (?:on )?dev(?:ice)? (?P<device>(?:sd|vd|nvme|dm-|md)\w+)'
      title: The disk {device} returns I/O errors
      example: "blk_update_request: I/O error, dev sdb, sector 20480 op 0x0:(READ)"
    - name: file-system
      pattern: 'EXT4-fs error \(device (?P<device>[\w-]+)|XFS \((?P<device>[\w-]+)\): .*(?:Corruption|I/O [Ee]rror|[Ss]hutting down)|BTRFS (?:error|warning) \(device (?P<device>[\w-]+)\): csum failed'
      title: The file system on {device} is damaged or has shut down
      example: "XFS (dm-3): Corruption of in-memory data detected.  Shutting down filesystem"
    - name: zfs
      pattern: "Pool '(?P<device>[^']+)' has encountered an uncorrectable I/O failure"
      title: The ZFS pool {device} is suspended after I/O errors
      example: "WARNING: Pool 'tank' has encountered an uncorrectable I/O failure and has been suspended."
    - name: nfsd
      pattern: 'nfsd: non-standard errno: (?P<errno>-(?:52|61|74|117))\b'
      title: An exported file system gave nfsd the error {errno:errno}
      detail: File systems and disks report damaged or unreadable data with this error.
      role: server
      severity: fault
      confidence: likely
      priority: 1
      example: "nfsd: non-standard errno: -117"

- code: data.frozen
  name: server-blocked
  role: server
  frames: '\b(?P<function>(?:xfs|xlog|ext4|jbd2|btrfs|zfs|zil|txg|md|raid5|blk|fuse)_\w+|io_schedule|__sb_start_write|percpu_rwsem_wait) .*\[nfsd\]'
  where: {kind: hung task}
  title: An nfsd thread hangs in {function}
  example: |
    INFO: task nfsd:911 blocked for more than 120 seconds.
     xfs_log_force_seq+0x8a/0x120 [xfs]
     nfsd_commit+0xd2/0x180 [nfsd]

- code: data.full
  confidence: likely
  pattern: '^(?P<program>cat|dd|cp|mv|tar|rsync|touch|mkdir|fio): .*(?P<reason>No space left on device|Disk quota exceeded)'
  unless: '\W/dev/\w+\W*: ' # dd ends so when it has filled a device.
  title: '{program} got "{reason}"'
  example: "dd: error writing '/mnt/ib/out': No space left on device"
