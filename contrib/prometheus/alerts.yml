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

  # These need the samples of "nfsrdma-doctor watch", with --listen or --textfile.
  - name: nfsrdma-doctor-watch
    rules:
      - alert: NFSRDMAProgramsAreBlocked
        expr: nfsrdma_doctor_blocked_tasks > 0 and on (job, instance) nfsrdma_doctor_blocked_longest_seconds > 60
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }}: {{ $value }} tasks are blocked on NFS"
          description: "Run: nfsrdma-doctor diagnose"

      - alert: NFSRDMAFaultComesAndGoes
        expr: increase(nfsrdma_doctor_watch_incidents_total[1h]) >= 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }}: three or more incidents in an hour"
          description: "The lines that watch printed name each one's cause"

      - alert: NFSRDMAReadsOrWritesAreSlow
        expr: |
          rate(nfsrdma_doctor_operation_round_trip_seconds_total{operation=~"READ|WRITE"}[5m])
            / (rate(nfsrdma_doctor_operation_calls_total[5m]) > 1) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }}: {{ $labels.operation }} on {{ $labels.server }} takes over half a second"
          description: "Run: nfsrdma-doctor diagnose"

      - alert: NFSRDMALinkDamagesPackets
        expr: rate(nfsrdma_doctor_port_errors_total{kind="damage"}[10m]) > 0.01
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }}: {{ $labels.device }} port {{ $labels.port }} keeps receiving damaged packets"
          description: "Run: nfsrdma-doctor diagnose"

      - alert: NFSRDMAServerThreadsAreBusy
        expr: |
          sum without (state) (avg_over_time(nfsrdma_doctor_server_busy_threads[10m]))
            / nfsrdma_doctor_server_threads > 0.9
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }}: nearly all nfsd threads are busy"
          description: "Run: nfsrdma-doctor top"
