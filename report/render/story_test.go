package render

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// withNights adds an outage of a server and its clients at 02:10 on each of some nights up to March 20.
func withNights(r *diagnosis.Report, name string, nights, clients int) *diagnosis.Report {
	hosts := []string{name}
	for i := range clients {
		hosts = append(hosts, fmt.Sprintf("node%04d", i+1))
	}
	r.Host = ""
	for night := range nights {
		at := func(seconds int) facts.Moment {
			return facts.Moment{Wall: time.Date(2026, 3, 21-nights+night, 2, 10, seconds, 0, time.UTC)}
		}
		r.Incidents = append(r.Incidents, diagnosis.Incident{
			Code: "port.down", Title: name + " is down", Severity: diagnosis.Fault, Host: name, Hosts: hosts,
			Start: at(0), End: at(245), Over: true, Verdict: night == nights-1, Recurs: "every night near 02:10",
			Timeline: []diagnosis.TimelineEntry{
				{At: at(0), Host: name, Kind: diagnosis.EntryCause, Text: name + " went down"},
				{At: at(60), Host: hosts[1], Kind: diagnosis.EntryEffect, Text: "no answer"},
				{At: at(60), Host: hosts[2], Kind: diagnosis.EntryEffect, Text: "no answer", MoreHosts: clients - 2},
				{At: at(245), Host: hosts[1], Kind: diagnosis.EntryRecovery, Text: "answers again"},
			},
		})
	}
	return r
}

func wantAll(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestTheStoryOfManyHostsAndNightsStaysShort(t *testing.T) {
	r := withNights(sampleReport("eth0"), "nfs1", 20, 4000)
	for _, format := range Formats() {
		longest, tells := map[string]int{"text": 3 << 10, "markdown": 3 << 10, "html": 64 << 10}[format.Name]
		if !tells {
			continue
		}
		var out bytes.Buffer
		if err := format.Write(&out, r, Options{}); err != nil || out.Len() > longest {
			t.Errorf("%s has %d bytes: %v", format.Name, out.Len(), err)
		}
		wantAll(t, strings.ReplaceAll(out.String(), `\`, ""), "2026-03-20 02:10:00", "4 min 5 s", "02:14:05",
			"4,001 hosts", "node[0001-4000]", "02:11:00", "node[0001-0002]: no answer", "3,998",
			"every night near 02:10", "Earlier", "2026-03-19 02:10:00", "19 since 2026-03-01")
	}
	if lanes := drawIncident(r).Lanes; len(lanes) != mostLanes || lanes[mostLanes-1].Result != "3,990 hosts" {
		t.Errorf("the incident's lanes are %+v", lanes)
	}
	lanes := drawHistory(r).Lanes
	if last := lanes[len(lanes)-1]; len(lanes) != mostLanes || last.Label != "node[0011-4000]" || len(last.Marks) != 20 {
		t.Errorf("the last of %d lanes is %+v", len(lanes), last)
	}
}

func TestAFewIncidentsAreEachListed(t *testing.T) {
	s := tellStory(withNights(sampleReport("eth0"), "nfs1", 3, 2), Options{}, timelineOnScreen)
	if len(s.Others) != 2 || s.Others[0].When != "2026-03-18 02:10:00" || s.Others[1].When != "2026-03-19 02:10:00" {
		t.Errorf("got %+v", s.Others)
	}
}

func TestTheCourseSaysOnlyWhatIsKnown(t *testing.T) {
	noYear := func(day, hour int) facts.Moment {
		return facts.Moment{Wall: time.Date(facts.NoYear, 3, day, hour, 0, 0, 0, time.UTC)}
	}
	wantAll(t, describeCourse(&diagnosis.Incident{Start: noYear(3, 23), End: noYear(4, 2)}),
		"at Mar 3 23:00:00", "3 h later", "at Mar 4 02:00:00", "Nothing shows")
	wantAll(t, describeCourse(&diagnosis.Incident{Start: facts.Moment{Uptime: new(12.5)}, Over: true}),
		"12.500 s after boot, and is over")
}

func TestIdenticalLinesFoldAndEqualValuesDoNot(t *testing.T) {
	got := foldEvidence([]facts.Source{
		{Name: "a.log", Line: 1, Text: "timed out"}, {Name: "ports/1/state", Text: "DOWN"},
		{Name: "a.log", Line: 9, Text: "timed out"}, {Name: "ports/2/state", Text: "DOWN"},
		{Name: "b.log", Line: 2, Text: "timed out"}, {Name: "ports/2/state", Text: "DOWN"},
	})
	want := []facts.Source{
		{Name: "a.log", Line: 1, Text: "timed out (and 2 identical lines)"},
		{Name: "ports/1/state", Text: "DOWN"}, {Name: "ports/2/state", Text: "DOWN"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestLinesThatDifferOnlyInTheirTimeFold(t *testing.T) {
	for _, times := range [][2]string{
		{"[  99.5] ", "[ 100.5] "}, {"Mar  3 10:00:01 n1 kernel: [ 1.0] ", "Mar 13 10:00:02 n1 kernel: [ 2.0] "},
		{"2026-03-03T10:00:01+01:00 n1 ", "2026-03-03T10:00:09+01:00 n1 "}, {"4,7,100,-;", "4,8,200,-;"},
		{"[Tue Mar  3 10:00:01 2026] ", "[Tue Mar  3 10:00:02 2026] "},
	} {
		got := foldEvidence([]facts.Source{{Text: times[0] + "down"}, {Text: times[0] + "up"}, {Text: times[1] + "down"}})
		if len(got) != 2 || !strings.HasPrefix(got[0].Text, times[0]+"down (and 1 ") {
			t.Errorf("%q became %+v", times, got)
		}
	}
}

func TestATicketHasTheTimelineThatAScreenCuts(t *testing.T) {
	r := withNights(sampleReport("eth0"), "nfs1", 3, 2)
	in := verdictIncident(r)
	in.Timeline = nil
	for i := range 20 {
		text := fmt.Sprintf("event %d happened", i)
		in.Timeline = append(in.Timeline, diagnosis.TimelineEntry{At: in.Start, Text: text})
	}
	var screen, ticket strings.Builder
	if err := errors.Join(Text(&screen, r, Options{}), Markdown(&ticket, r, Options{})); err != nil {
		t.Fatal(err)
	}
	if strings.Count(screen.String(), " happened\n") > timelineOnScreen+1 ||
		strings.Count(ticket.String(), " happened |") != 20 {
		t.Errorf("got\n%s\n%s", &screen, &ticket)
	}
}
