---
# promtool test rules alerts_test.yml
rule_files: [alerts.yml]
tests:
  - name: three hosts share a fault, and a fourth has it for one run
    interval: 1m
    input_series:
      - {series: 'nfsrdma_doctor_status{instance="a"}', values: 2x20}
      - {series: 'nfsrdma_doctor_status{instance="b"}', values: 2x20}
      - {series: 'nfsrdma_doctor_status{instance="c"}', values: 2x20}
      - {series: 'nfsrdma_doctor_status{instance="d"}', values: 2x10 0x10}
      - {series: 'nfsrdma_doctor_verdict_info{instance="a",layer="rpc",side="server",code="rpc.no-listener"}', values: 1x20}
      - {series: 'nfsrdma_doctor_verdict_info{instance="b",layer="rpc",side="server",code="rpc.no-listener"}', values: 1x20}
      - {series: 'nfsrdma_doctor_verdict_info{instance="c",layer="rpc",side="server",code="rpc.no-listener"}', values: 1x20}
      - {series: 'nfsrdma_doctor_verdict_info{instance="d",layer="rpc",side="server",code="rpc.no-listener"}', values: 1x10 stale}
      - {series: 'nfsrdma_doctor_verdict_info{instance="d",side="unknown"}', values: _x11 1x10}
    promql_expr_test:
      - expr: count by (instance) (max_over_time(ALERTS{alertname="NFSRDMAFault",alertstate="firing"}[20m]))
        eval_time: 20m
        exp_samples:
          - {labels: '{instance="a"}', value: 1}
          - {labels: '{instance="b"}', value: 1}
          - {labels: '{instance="c"}', value: 1}
    alert_rule_test:
      - alertname: NFSRDMAFaultOnManyHosts
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, code: rpc.no-listener}
            exp_annotations:
              summary: 3 hosts have the fault rpc.no-listener
              description: "Look for a server or a switch that they share: nfsrdma-doctor fleet"

  - name: one host has a warning, one cannot tell, and one has stopped reporting
    interval: 1m
    input_series:
      - {series: 'nfsrdma_doctor_status{instance="a"}', values: 1x70}
      - {series: 'nfsrdma_doctor_verdict_info{instance="a",layer="port",code="port.errors"}', values: 1x70}
      - {series: 'nfsrdma_doctor_finding{instance="a",layer="port",code="port.errors",severity="warning"}', values: 1x70}
      - {series: 'nfsrdma_doctor_finding{instance="a",layer="port",code="port.down",severity="info"}', values: 1x70}
      - {series: 'nfsrdma_doctor_last_run_timestamp_seconds{instance="a"}', values: 0+60x70}
      - {series: 'nfsrdma_doctor_status{instance="b"}', values: 3x70}
      - {series: 'nfsrdma_doctor_last_run_timestamp_seconds{instance="c"}', values: 0x70}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 65m
        exp_samples:
          - {labels: '{alertname="NFSRDMAWarning",instance="a"}', value: 1}
          - {labels: '{alertname="NFSRDMACannotTell",instance="b"}', value: 1}
          - {labels: '{alertname="NFSRDMAReportIsStale",instance="c"}', value: 1}

  - name: each rule of a watch fires on host a, and not on host b, which is only busy
    interval: 1m
    input_series:
      - {series: 'nfsrdma_doctor_blocked_tasks{instance="a"}', values: 2x30}
      - {series: 'nfsrdma_doctor_blocked_longest_seconds{instance="a"}', values: 0+60x30}
      - {series: 'nfsrdma_doctor_blocked_tasks{instance="b"}', values: 2x30}
      - {series: 'nfsrdma_doctor_blocked_longest_seconds{instance="b"}', values: 3x30}
      - {series: 'nfsrdma_doctor_watch_incidents_total{instance="a"}', values: 0+1x30}
      - {series: 'nfsrdma_doctor_watch_incidents_total{instance="b"}', values: 7x30}
      - {series: 'nfsrdma_doctor_operation_calls_total{instance="a",operation="READ"}', values: 0+600x30}
      - {series: 'nfsrdma_doctor_operation_round_trip_seconds_total{instance="a",operation="READ"}', values: 0+600x30}
      - {series: 'nfsrdma_doctor_operation_calls_total{instance="b",operation="READ"}', values: 0+60000x30}
      - {series: 'nfsrdma_doctor_operation_round_trip_seconds_total{instance="b",operation="READ"}', values: 0+600x30}
      - {series: 'nfsrdma_doctor_port_errors_total{instance="a",kind="damage"}', values: 0+5x30}
      - {series: 'nfsrdma_doctor_port_errors_total{instance="b",kind="damage"}', values: 900x30}
      - {series: 'nfsrdma_doctor_server_threads{instance="a"}', values: 8x30}
      - {series: 'nfsrdma_doctor_server_busy_threads{instance="a",state="running"}', values: 1x30}
      - {series: 'nfsrdma_doctor_server_busy_threads{instance="a",state="blocked"}', values: 7x30}
      - {series: 'nfsrdma_doctor_server_threads{instance="b"}', values: 8x30}
      - {series: 'nfsrdma_doctor_server_busy_threads{instance="b",state="running"}', values: 4x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="NFSRDMAProgramsAreBlocked",instance="a"}', value: 1}
          - {labels: '{alertname="NFSRDMAFaultComesAndGoes",instance="a"}', value: 1}
          - {labels: '{alertname="NFSRDMAReadsOrWritesAreSlow",instance="a"}', value: 1}
          - {labels: '{alertname="NFSRDMALinkDamagesPackets",instance="a"}', value: 1}
          - {labels: '{alertname="NFSRDMAServerThreadsAreBusy",instance="a"}', value: 1}
