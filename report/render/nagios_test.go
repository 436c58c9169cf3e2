package render

import (
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

func nagiosLine(t *testing.T, r *diagnosis.Report) string {
	t.Helper()
	var line strings.Builder
	if err := nagios(&line, r, Options{}); err != nil {
		t.Fatal(err)
	}
	return line.String()
}

func TestNagiosGivesTheVerdictAndTheWorstFigures(t *testing.T) {
	got := nagiosLine(t, &diagnosis.Report{
		Verdict: diagnosis.Verdict{Status: diagnosis.StatusFault, Code: "port.down", Summary: "mlx5_0 port 1 is down"},
		Targets: make([]diagnosis.Target, 2),
		Findings: []diagnosis.Finding{
			{Severity: diagnosis.Fault}, {Severity: diagnosis.Fault, CausedBy: "port.down"}, {Severity: diagnosis.Info},
		},
		Measurements: []diagnosis.Measurement{
			{Name: "rpc_round_trip_seconds", Value: 9e-6}, {Name: "rpc_round_trip_seconds", Value: 2.5e-5},
			{Name: "read_bytes_per_second", Value: 2e10}, {Name: "read_bytes_per_second", Value: 1e9},
			{Name: "connection_calls_total", Value: 70}, {Name: "connection_calls_total", Value: 30},
			{Name: "connection_connects_total", Value: 0},
		},
	})
	const want = "NFSRDMA CRITICAL: port.down: mlx5_0 port 1 is down | faults=1;;0;0 warnings=0;0;;0 unseen=0;;;0 " +
		"mounts=2;;;0 round_trip=0.000025s;;;0 read_per_second=1000000000B;;;0 calls=100c;;;0 connects=0c;;;0\n"
	if got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestNagiosStaysOneShortLine(t *testing.T) {
	summary := "/mnt/a|b=1\n<b>" + strings.Repeat("é", 5000)
	got := nagiosLine(t, &diagnosis.Report{Verdict: diagnosis.Verdict{Status: diagnosis.StatusOK, Summary: summary}})
	if !strings.HasPrefix(got, "NFSRDMA OK: ") || len(got) > 1024 ||
		strings.Count(got, "|") != 1 || strings.Count(got, "\n") != 1 || strings.Contains(got, "<") {
		t.Errorf("got %q", got)
	}
}
