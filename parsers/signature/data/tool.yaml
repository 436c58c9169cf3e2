# Faults of test programs that show in the kernel's log. docs/site.md describes the format.

- code: tool.queue-overrun
  pattern: 'CQ overrun on CQN|CQ error on CQN 0x\w+, syndrome 0x1\b'
  title: A completion queue on {device|the adapter} overran
  example: "mlx4_core 0000:05:00.0: CQ overrun on CQN 00008c"
