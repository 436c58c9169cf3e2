---
# Alerts on the metrics of "nfsrdma-doctor diagnose -o prometheus". The times suit the systemd timer, which
# runs at least every 10 minutes: an alert needs two runs that agree.
groups:
  - name: nfsrdma-doctor
    rules:
      - alert: NFSRDMAFault
        expr: nfsrdma_doctor_verdict_info and on (job, instance) nfsrdma_doctor_status == 2
        for: 12m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }}: fault in the {{ $labels.layer }} layer (side {{ $labels.side }})"
          description: "Run: nfsrdma-doctor explain {{ $labels.code }}"

      - alert: NFSRDMAFaultOnManyHosts
        expr: count by (job, code) (nfsrdma_doctor_verdict_info and on (job, instance) nfsrdma_doctor_status == 2) >= 3
        for: 12m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} hosts have the fault {{ $labels.code }}"
          description: "Look for a server or a switch that they share: nfsrdma-doctor fleet"

      - alert: NFSRDMAWarning
        expr: nfsrdma_doctor_finding{severity="warning"}
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }}: warning in the {{ $labels.layer }} layer"
          description: "Run: nfsrdma-doctor explain {{ $labels.code }}"

      - alert: NFSRDMACannotTell
        expr: nfsrdma_doctor_status == 3
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }}: nfsrdma-doctor cannot tell whether NFS over RDMA works"

      - alert: NFSRDMAReportIsStale
        expr: time() - nfsrdma_doctor_last_run_timestamp_seconds > 30 * 60
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }}: nfsrdma-doctor has not reported for 30 minutes"
          description: "Run: systemctl status nfsrdma-doctor.timer nfsrdma-doctor.service"
