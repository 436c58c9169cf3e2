//go:build lab

package labtest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

// rival is a run of perftest, and our measurement of the same thing.
type rival struct {
	name, program string
	size, count   int
	// column is where perftest prints the figure, which scale turns into our unit.
	column      int
	scale       float64
	measurement string
	labels      map[string]string
}

func rivals() []rival {
	const size, mebibyte, microsecond = 64 << 10, 1 << 20, 1e-6
	bandwidth := func(operation, to string) rival {
		return rival{operation + "-bandwidth", "ib_" + operation + "_bw", size, 300, 3, mebibyte,
			"traffic_bytes_per_second", map[string]string{"operation": operation, "to": to}}
	}
	latency := func(size int) rival {
		return rival{fmt.Sprint("latency-", size), "ib_send_lat", size, 100, 4, microsecond, "traffic_latency_median_seconds", nil}
	}
	return []rival{bandwidth("write", "server"), bandwidth("read", "client"), bandwidth("send", "server"), latency(2), latency(size)}
}

func (r rival) theirs(b *testing.B, l *Lab) float64 {
	b.Helper()
	command := fmt.Sprintf("%s -R -F -s %d -n %d", r.program, r.size, r.count)
	output := runPerftest(b, l, command)
	for line := range strings.Lines(output) {
		if fields := strings.Fields(line); len(fields) > r.column && fields[0] == strconv.Itoa(r.size) {
			figure, err := strconv.ParseFloat(fields[r.column], 64)
			check(b, err)
			return figure * r.scale
		}
	}
	b.Fatalf("no result from %s:\n%s", command, output)
	return 0
}

// runPerftest tries again after a reject: with -R the client connects twice, and can be ahead of the second listen.
func runPerftest(b *testing.B, l *Lab, command string) string {
	b.Helper()
	for tries := 1; ; tries++ {
		server := l.Server.Start("exec " + command)
		l.Server.Eventually(b, "rdma resource show cm_id | grep -q 'LISTEN.*:18515'")
		client := l.Client.Run(b, command+" "+lab.ServerIP)
		if client.Status != 0 {
			server.Signal(syscall.SIGKILL)
		}
		server.Wait(b)
		if client.Status == 0 || tries == 5 {
			return client.Stdout + client.Stderr
		}
	}
}

func (r rival) ours(b *testing.B, o Outcome) float64 {
	b.Helper()
	for _, m := range o.Measurements {
		if m.Name == r.measurement && m.Labels["size"] == strconv.Itoa(r.size) &&
			m.Labels["operation"] == r.labels["operation"] && m.Labels["to"] == r.labels["to"] {
			return m.Value
		}
	}
	b.Fatalf("%s was not measured:\n%s", r.name, o)
	return 0
}

// BenchmarkTrafficAgainstPerftest reports ours divided by perftest's, as the median over interleaved
// pairs: above 1 is better for bandwidth, and below 1 for latency. Use -benchtime=5x or more.
func BenchmarkTrafficAgainstPerftest(b *testing.B) {
	l := Start(b)
	serveTraffic(b, l, "--stay")
	ratios := map[string][]float64{}
	for b.Loop() {
		o := l.Client.Doctor(b, "traffic", "run", lab.ServerIP, "--max-size=64K", "--duration=700ms").Want(b, diagnosis.StatusOK, "")
		for _, r := range rivals() {
			ratios[r.name] = append(ratios[r.name], r.ours(b, o)/r.theirs(b, l))
		}
	}
	b.ReportMetric(0, "ns/op")
	for _, r := range rivals() {
		sorted := slices.Sorted(slices.Values(ratios[r.name]))
		median := (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
		b.ReportMetric(median, r.name+"-ratio")
		b.Logf("%-16s median %.2f, from %.2f to %.2f, in %d pairs", r.name, median, sorted[0], sorted[len(sorted)-1], len(sorted))
	}
}
