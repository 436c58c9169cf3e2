package watch

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/kmsg"
)

func (r *rig) wantIncidents(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, in := range r.conclusion().Incidents {
		line := fmt.Sprint(in.Start.Wall.Format("04:05-"), in.End.Wall.Format("04:05 "), in.Code)
		if !in.Over {
			line += " open"
		}
		if in.Verdict {
			line += " verdict"
		}
		got = append(got, line)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("incidents (-want +got):\n%s", diff)
	}
}

var (
	noListener = finding("rpc.no-listener", diagnosis.Fault, "")
	portErrors = finding("port.errors", diagnosis.Warning, "")
)

func TestEachOutageIsKeptAndTheVerdictIsOnTheLatestFault(t *testing.T) {
	r := newRig().during(9, well).during(5, portDown).during(15, well).during(8, silent).during(62, well).
		during(2, silent).during(4, noListener, silent).during(14, well).during(3, portErrors)
	r.wantIncidents(t, "00:10-00:15 port.down", "00:30-00:38 rpc.pings-lost",
		"01:40-01:46 rpc.no-listener verdict", "02:00-02:02 port.errors open")
	if want := []string{"00:10 30s", "00:30 15s", "01:40 30s", "02:00 14s"}; !slices.Equal(r.traced, want) {
		t.Errorf("traced %q, want %q, which never reaches into the outage before", r.traced, want)
	}

	report := r.conclusion()
	var timeline []string
	for _, entry := range report.Incidents[0].Timeline {
		timeline = append(timeline, entry.At.Wall.Format("04:05 ")+string(entry.Kind))
	}
	if want := []string{"00:10 effect", "00:10 cause", "00:15 effect", "00:15 recovery"}; !slices.Equal(timeline, want) {
		t.Errorf("the first timeline is %q, want %q", timeline, want)
	}
	past := report.Findings[len(report.Findings)-1]
	if past.Code != "port.down" || past.Severity != diagnosis.Warning || !past.Suspicion {
		t.Errorf("the first outage's finding is %+v", past)
	}
}

func TestAWarningThatStaysDoesNotJoinTwoOutages(t *testing.T) {
	newRig().during(2, portDown, portErrors).during(17, portErrors).during(2, noListener, portErrors).
		during(20, portErrors).wantIncidents(t, "00:01-00:03 port.down", "00:20-00:22 rpc.no-listener verdict")
}

func logged(uptime float64) moment {
	return func(_ *facts.Host, all *[]diagnosis.Finding) {
		*all = append(*all, diagnosis.Finding{
			Code: "traffic.transfer-failed", Severity: diagnosis.Fault,
			Last: facts.Moment{Uptime: &uptime}, Evidence: []facts.Source{{Name: kmsg.Name}},
		})
	}
}

func TestLinesThatStayInTheLogDoNotProlongAnOutage(t *testing.T) {
	newRig().during(4, portDown, logged(1)).during(25, logged(1)).during(2, noListener, logged(1)).
		during(18, logged(1)).during(20, logged(50)).during(20, well).wantIncidents(t,
		"00:01-00:05 port.down", "00:30-00:32 rpc.no-listener", "00:50-01:10 traffic.transfer-failed verdict")
}

func TestTwoWatchesOfOneHostKeepTheirOwnIncidents(t *testing.T) {
	first, second := newRig().during(2, portDown).during(20, well), newRig().during(60, well).during(2, noListener)
	maps.Copy(second.reports, first.reports)
	hosts := []*facts.Host{second.Facts(), first.Facts()}
	hosts[0].Name, hosts[1].Name = "node1", "node1"
	report := second.judge(hosts[0])
	report.Facts = hosts
	Tell(report, second.judge)
	got := report.Incidents
	if len(got) != 2 || got[0].Code != "port.down" || got[0].Verdict || got[1].Code != "rpc.no-listener" || !got[1].Verdict {
		t.Errorf("got %+v", got)
	}
}

func TestAnOldWarningDoesNotDateAFault(t *testing.T) {
	newRig().during(599, portErrors).during(2, portDown, portErrors).
		wantIncidents(t, "10:00-10:01 port.down open verdict")
}

func TestAnIncidentIsNotNamedAfterAStandingWarning(t *testing.T) {
	standing := finding("nfs.small-rsize", diagnosis.Warning, "")
	newRig(standing).during(2, standing, portErrors).during(20, standing).wantIncidents(t, "00:01-00:03 port.errors")
}

func TestEachIncidentKeepsItsOwnTrace(t *testing.T) {
	first, second := &facts.Trace{}, &facts.Trace{}
	r := newRig().during(1, silent)
	r.AddTrace(first)
	r.during(1, noListener, silent).during(20, well).during(1, portDown)
	r.AddTrace(second)
	if host := r.Facts(); host.Trace != second || host.Watch.Incidents[0].Sample.Trace != first {
		t.Errorf("got %+v", host.Watch.Incidents)
	}
}

func TestIncidentsAreBoundedAndTheWorstStays(t *testing.T) {
	r := newRig().during(1, portDown)
	for range 3 * keptIncidents {
		r.during(11, well).during(1, portErrors)
	}
	kept := r.during(11, well).Facts().Watch
	samples := 0
	for _, in := range kept.Incidents {
		if in.Sample != nil {
			samples++
		}
	}
	last := kept.Incidents[len(kept.Incidents)-1]
	if len(kept.Incidents) != keptIncidents || samples != keptSamples || kept.IncidentCount != 3*keptIncidents+1 ||
		!kept.Incidents[0].Shown || last.Sample == nil || kept.Ended.Sub(last.Start) != 11*time.Second {
		t.Errorf("%d of %d incidents are kept, with %d samples", len(kept.Incidents), kept.IncidentCount, samples)
	}
}
