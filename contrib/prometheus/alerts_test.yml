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
