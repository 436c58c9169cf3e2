# Faults of test programs that show in the kernel's log. docs/analyze.md describes the format.

- code: tool.queue-overrun
  summary: A program overran its completion queue
  severity: warning
  meaning: >-
    More completions arrived than the program's completion queue holds, which ends its connections and can upset old
    firmware. Old perftest releases size the queue too small, above all when the two ends run with different options.
  fix:
    - Run both ends with the same options, and update the program and the adapter's firmware.
  caused_by: [tool.ends-differ]
  pattern: 'CQ overrun on CQN|CQ error on CQN 0x\w+, syndrome 0x1\b'
  title: A completion queue on {device|the adapter} overran
  example: "mlx4_core 0000:05:00.0: CQ overrun on CQN 00008c"
