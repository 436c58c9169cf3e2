package watch

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// A moment changes a healthy sample, or the list of its findings.
type moment func(*facts.Host, *[]diagnosis.Finding)

func well(*facts.Host, *[]diagnosis.Finding) {}

func finding(code string, severity diagnosis.Severity, causedBy diagnosis.Code) moment {
	return func(_ *facts.Host, all *[]diagnosis.Finding) {
		*all = append(*all, diagnosis.Finding{Code: code, Title: "Title", Severity: severity, CausedBy: causedBy})
	}
}

func rising(changes facts.Counters) moment {
	return func(h *facts.Host, _ *[]diagnosis.Finding) { h.Devices[0].Ports[0].CounterChanges = changes }
}

func portDown(h *facts.Host, all *[]diagnosis.Finding) {
	h.Devices[0].Ports[0].State, h.Devices[0].Ports[0].PhysicalState = facts.PortDown, "Polling"
	finding("port.down", diagnosis.Fault, "")(h, all)
}

func silent(h *facts.Host, all *[]diagnosis.Finding) {
	h.Targets[0].Probe.Pings.LastLoss = &facts.CallFailure{TimedOut: true}
	var cause diagnosis.Code
	if len(*all) > 0 && (*all)[0].Code == "port.down" {
		cause = "port.down"
	}
	finding("rpc.pings-lost", diagnosis.Fault, cause)(h, all)
}

// rig feeds a watch one sample a second, from 03:00:00 on.
type rig struct {
	*Watch
	now   time.Time
	lines []string
	// kept has the times at which evidence was to be saved.
	kept []string
	// traced has the times at which the kernel's trace was wanted, and for how far back.
	traced  []string
	reports map[*facts.Run]*diagnosis.Report
}

func newRig(first ...moment) *rig {
	r := &rig{Watch: New(), now: time.Date(2026, 1, 1, 3, 0, 0, 0, time.UTC)}
	r.reports = map[*facts.Run]*diagnosis.Report{}
	return r.during(1, first...)
}

// judge gives a sample the report that it came with.
func (r *rig) judge(host *facts.Host) *diagnosis.Report {
	report := *r.reports[host.Run]
	report.Facts = []*facts.Host{host}
	return &report
}

func (r *rig) conclusion() *diagnosis.Report {
	report := r.judge(r.Facts())
	Tell(report, r.judge)
	return report
}

func (r *rig) during(seconds int, moments ...moment) *rig {
	for range seconds {
		host := &facts.Host{
			Run:     &facts.Run{},
			Devices: []facts.Device{{Name: "mlx5_0", Ports: []facts.Port{{Number: 1, State: facts.PortActive, Rate: 100}}}},
			Targets: []facts.Target{{Address: netip.MustParseAddr("192.0.2.1"), Port: 20049, Probe: &facts.Probe{Pings: &facts.Pings{}}}},
		}
		report := &diagnosis.Report{Time: r.now, Facts: []*facts.Host{host}, Verdict: diagnosis.Verdict{Status: diagnosis.StatusOK}}
		for _, change := range moments {
			change(host, &report.Findings)
		}
		if len(report.Findings) > 0 {
			report.Findings[0].Symptom = report.Findings[0].Code == "rpc.pings-lost"
			report.Verdict = diagnosis.Verdict{Status: diagnosis.Status(report.Findings[0].Severity), Code: diagnosis.Code(report.Findings[0].Code)}
		}
		update := r.Add(report)
		for _, c := range update.Changes {
			r.lines = append(r.lines, fmt.Sprintf("%s %s|%s", c.Time.Format("04:05"), c.Status, c.Text))
		}
		if update.Evidence && report.Verdict.Status != diagnosis.StatusOK {
			r.kept = append(r.kept, r.now.Format("04:05"))
		}
		if update.TraceFor > 0 {
			r.traced = append(r.traced, fmt.Sprint(r.now.Format("04:05 "), update.TraceFor))
		}
		r.reports[host.Run] = report
		r.now = r.now.Add(time.Second)
	}
	return r
}

// want checks the lines that follow the two with which every watch begins.
func (r *rig) want(t *testing.T, incidents int, kept string, lines ...string) {
	t.Helper()
	lines = append([]string{"00:00 |192.0.2.1:20049: answers", "00:00 |mlx5_0 port 1: ACTIVE, 100 Gb/s"}, lines...)
	if diff := cmp.Diff(lines, r.lines); diff != "" {
		t.Errorf("lines (-want +got):\n%s", diff)
	}
	if got := strings.Join(r.kept, " "); got != kept || r.incidents.count != incidents {
		t.Errorf("%d incidents with evidence kept at %q, want %d at %q", r.incidents.count, got, incidents, kept)
	}
}

func TestHealthyHostSaysNothingMore(t *testing.T) {
	r := newRig().during(100, rising(facts.Counters{"port_rcv_data": 1 << 30, "np_cnp_sent": 40}))
	r.want(t, 0, "")
	if report := r.conclusion(); report.Notice != "Watched for 100 s; incidents: 0." || !report.Time.Equal(r.latest.Time) {
		t.Errorf("concluded with %q at %v", report.Notice, report.Time)
	}
}

func TestLinkDropIsOneIncident(t *testing.T) {
	r := newRig().during(9, well).during(2, portDown).during(3, portDown, silent).during(1, silent).during(20, well)
	r.want(t, 1, "00:10",
		"00:10 |mlx5_0 port 1: DOWN, Polling",
		"00:10 fault|Title [port.down]",
		"00:12 |192.0.2.1:20049: does not answer",
		"00:15 |mlx5_0 port 1: ACTIVE, 100 Gb/s",
		"00:16 |192.0.2.1:20049: answers",
		"00:24 ok|Over at 03:00:15, after 5 s: port.down")
	if r.conclusion().Verdict.Code != "port.down" || r.Present().Verdict.Status != diagnosis.StatusOK {
		t.Errorf("concluded %+v, and at present %+v", r.conclusion().Verdict, r.Present().Verdict)
	}
}

func TestConsequenceThatOutlastsItsCauseIsNews(t *testing.T) {
	newRig().during(1, portDown, silent).during(10, silent).want(t, 1, "00:01",
		"00:01 |192.0.2.1:20049: does not answer",
		"00:01 |mlx5_0 port 1: DOWN, Polling",
		"00:01 fault|Title [port.down]",
		"00:02 |mlx5_0 port 1: ACTIVE, 100 Gb/s",
		"00:11 fault|Title [rpc.pings-lost]",
		"00:11 ok|Over at 03:00:02, after 1 s: port.down")
}

func TestCauseReplacesTheEvidenceOfItsSymptom(t *testing.T) {
	newRig().during(2, silent).during(2, finding("rpc.no-listener", diagnosis.Fault, ""), silent).want(t, 1, "00:01 00:03",
		"00:01 |192.0.2.1:20049: does not answer",
		"00:01 fault|Title [rpc.pings-lost]",
		"00:03 fault|Title [rpc.no-listener]")
}

func TestStandingWarningIsNoIncidentAndHidesNone(t *testing.T) {
	standing := finding("nfs.small-rsize", diagnosis.Warning, "")
	newRig(standing).during(4, standing).during(1, standing, finding("port.errors", diagnosis.Warning, "")).want(t, 1, "00:00 00:05",
		"00:00 warning|Title [nfs.small-rsize]",
		"00:05 warning|Title [port.errors]")
}

func TestFlickeringCountersAreSummed(t *testing.T) {
	r := newRig()
	for range 5 {
		r.during(1, rising(facts.Counters{"symbol_error": 3})).during(3, well)
	}
	r.during(20, well).during(1, rising(facts.Counters{"symbol_error": 1})).during(20, well).want(t, 0, "",
		"00:01 |mlx5_0 port 1: symbol_error +3",
		"00:27 ok|Over at 03:00:18, after 17 s: errors on mlx5_0 port 1 (symbol_error +15)",
		"00:41 |mlx5_0 port 1: symbol_error +1")
}

func TestStallIsNotTakenForVanishedPorts(t *testing.T) {
	newRig().during(3, func(h *facts.Host, _ *[]diagnosis.Finding) { *h = facts.Host{Run: &facts.Run{Stalled: "why"}} }).during(1, well).
		want(t, 1, "", "00:01 unknown|The watch has stalled: why")
}

func TestMemoryDoesNotGrow(t *testing.T) {
	r := newRig()
	for i := range 1000 {
		r.during(1, finding(fmt.Sprint("port.code", i), diagnosis.Warning, "")).during(11, well)
	}
	rows := r.conclusion().Tables[0].Rows
	if len(r.episodes) > 0 || len(rows) != 2*keptChanges || r.incidents.count != 1000 ||
		!strings.Contains(rows[2][2], "port.code0") || !strings.Contains(rows[len(rows)-1][2], "port.code999") {
		t.Errorf("%d open episodes, %d incidents, and %d rows from %v to %v", len(r.episodes), r.incidents.count, len(rows), rows[2], rows[len(rows)-1])
	}
}
