package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/netip"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/watch"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// watchedMetrics returns a function that gives a watch its next sample, and scrapes it.
func watchedMetrics(t *testing.T) func(*facts.Host) string {
	w, metrics := watch.New(), &presentMetrics{}
	return func(host *facts.Host) string {
		w.Add(doctor.Judge(host))
		metrics.set(w.Present())
		if problems, err := promlint.New(bytes.NewReader(metrics.get())).Lint(); err != nil || len(problems) > 0 {
			t.Error(problems, err)
		}
		return string(metrics.get())
	}
}

func TestTheDashboardAndTheAlertsUseOnlyMetricsThatExist(t *testing.T) {
	host := secondOfANight(t, 10)
	m := host.Targets[0].Mount
	m.Counters["READ.queue_ms"] = 1
	host.Devices[0].Ports[0].Counters = facts.Counters{"symbol_error": 0, "rx_prio3_pause": 1}
	host.Processes = &facts.Processes{Waiting: []facts.WaitingTask{{DeviceNumber: m.DeviceNumber, Waited: time.Hour, Asleep: time.Hour}}}
	host.Server = &facts.Server{Threads: new(8), Counters: facts.Counters{"read_bytes": 1, "written_bytes": 1}}
	host.Load.Server = &facts.ServerLoad{Looks: []facts.ThreadStates{{}}}
	written := watchedMetrics(t)(host)

	selector := regexp.MustCompile(`(nfsrdma_doctor_\w+)(?:\{([^}]*)\})?`)
	matcher := regexp.MustCompile(`(\w+)[=!~]+\\?"`)
	for _, name := range []string{"../../contrib/prometheus/alerts.yml", "../../contrib/grafana/dashboard.json"} {
		text, err := os.ReadFile(name)
		used := selector.FindAllStringSubmatch(string(text), -1)
		if err != nil || used == nil || strings.HasSuffix(name, ".json") && !json.Valid(text) {
			t.Fatalf("%s is unreadable, or uses no metric: %v", name, err)
		}
		for _, use := range used {
			series := strings.Join(regexp.MustCompile(`(?m)^`+use[1]+`[{ ].*`).FindAllString(written, -1), "\n")
			if series == "" {
				t.Errorf("%s uses %s, which a watch does not write", name, use[1])
			}
			for _, label := range matcher.FindAllStringSubmatch(use[2], -1) {
				if label[1] != "instance" && !strings.Contains(series, label[1]+`="`) {
					t.Errorf("%s selects %s by %s, which is no label of it", name, use[1], label[1])
				}
			}
		}
	}
}

// withMounts has mounts from first up to end, each of which has made 10 calls.
func withMounts(t *testing.T, first, end int, adjust func(m *facts.Mount, i int)) *facts.Host {
	host := secondOfANight(t, 10)
	model := host.Targets[0]
	host.Targets = nil
	for i := first; i < end; i++ {
		target := model
		target.Name, target.Mount = fmt.Sprint("/var/lib/kubelet/pods/", i), new(*model.Mount)
		target.Mount.MountPoint, target.Mount.Counters = target.Name, facts.Counters{"READ.ops": 10, "READ.rtt_ms": 1500}
		adjust(target.Mount, i)
		host.Targets = append(host.Targets, target)
	}
	return host
}

func TestMetricsStayFewAndCountEachCallOnce(t *testing.T) {
	const calls = "nfsrdma_doctor_operation_calls_total"
	for name, test := range map[string]struct {
		adjust              func(m *facts.Mount, i int)
		series, most, total int
	}{
		"folders of one file system": {func(m *facts.Mount, i int) { m.Export = fmt.Sprint("/export/pvc-", i) }, 1, 100, 10},
		"one export, unshared":       {func(m *facts.Mount, i int) { m.DeviceNumber = fmt.Sprint("0:", i) }, 1, 500, 2000},
		"as many exports": {func(m *facts.Mount, i int) {
			m.DeviceNumber, m.Export = fmt.Sprint("0:", i), fmt.Sprint("/home/", i)
		}, 33, 600, 2000},
	} {
		scrape := watchedMetrics(t)
		for _, first := range []int{0, 20} { // The first pods end, and no counter may fall for that.
			text := scrape(withMounts(t, first, 200, test.adjust))
			series, total := 0, 0
			for _, match := range regexp.MustCompile(`(?m)^`+calls+`\{.*\} (\d+)`).FindAllStringSubmatch(text, -1) {
				value, _ := strconv.Atoi(match[1])
				series, total = series+1, total+value
			}
			ended := (test.series - series) * 10 // An export that is gone takes its series along.
			if all := strings.Count(text, "\nnfsrdma"); series > test.series || total+ended != test.total || all > test.most {
				t.Errorf("%s, from %d: %d calls in %d series, of %d in all", name, first, total, series, all)
			}
		}
	}
}

func TestMetricsOfAServerNameNoClient(t *testing.T) {
	host := secondOfANight(t, 0)
	host.Server = &facts.Server{Threads: new(8), ClientsComplete: true}
	for i := range 3000 {
		host.Server.Clients = append(host.Server.Clients, facts.ServerClient{Address: netip.AddrFrom4([4]byte{10, 9, byte(i >> 8), byte(i)})})
	}
	if text := watchedMetrics(t)(host); strings.Contains(text, "10.9.") || !strings.Contains(text, "server_clients 3000\n") {
		t.Errorf("got %s", text)
	}
}
