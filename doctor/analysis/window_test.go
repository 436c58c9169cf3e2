package analysis

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/input"
)

const twoBoots = `Mar  1 10:00:00 n1 kernel: mlx5_core 0000:3b:00.0: device's health compromised - reached miss count
Mar  1 11:00:00 n1 kernel: Linux version 6.1.0-18-amd64 (builder@example.org) #1 SMP
Mar  4 02:10:00 n1 kernel: nfs: server nfs1 not responding, still trying
Mar  5 12:00:00 n1 cron[7]: the end
`

func TestWindow(t *testing.T) {
	const first, second, nothing = "fault adapter.firmware-failure", "fault nfs.not-responding", "unknown "
	for flags, want := range map[[3]string]string{
		{"", "", "all"}:                        second,
		{"", "", "0"}:                          second,
		{"", "", "-1"}:                         first,
		{"", "", "1"}:                          first,
		{"", "", "-2"}:                         nothing,
		{"yesterday", "", ""}:                  second,
		{"today", "", ""}:                      nothing,
		{"-1d 10h", "", ""}:                    second,
		{"33 hours ago", "", ""}:               nothing,
		{"", "2026-03-01 10:30", ""}:           first,
		{"", "Mon 2026-03-02", ""}:             "warning adapter.firmware-failure",
		{"2026-03-02", "2026-03-03", ""}:       nothing,
		{"2026-03-04T02:00:00Z", "11:00", "0"}: second,
	} {
		a := New(doctor.Site{}, strings.NewReader(twoBoots))
		var err error
		a.Window, err = NewWindow(flags[0], flags[1], flags[2])
		if err != nil {
			t.Fatal(err)
		}
		hosts, err := a.Read(t.Context(), []string{input.Stdin})
		if err != nil {
			t.Fatal(err)
		}
		v := a.Judge(hosts...).Verdict
		if got := fmt.Sprint(v.Status, " ", v.Code); got != want {
			t.Errorf("%q: got %s, want %s", flags, got, want)
		}
	}
}

func TestWindowRefusesWhatJournalctlWould(t *testing.T) {
	for _, flags := range [][3]string{{"last night"}, {"-"}, {"", "2026-13-01"}, {"-3 parsecs"}, {"", "", "last"}} {
		if _, err := NewWindow(flags[0], flags[1], flags[2]); err == nil {
			t.Errorf("%q was taken", flags)
		}
	}
}

func TestSosArchiveTellsOfTheBootBefore(t *testing.T) {
	const top = "sosreport-n1-2026-03-05-abcdefg/"
	archive := tarOf(
		top+"proc/sys/kernel/hostname=n1\n",
		top+"sos_commands/kernel/dmesg=[ 0.000000] Linux version 6.1.0-18-amd64 #1 SMP\n"+
			"[ 60.000000] nfs: server nfs1 not responding, still trying\n",
		top+"var/log/messages-20260302="+strings.SplitN(twoBoots, "Mar  4", 2)[0],
		top+"var/log/messages=Mar  1 11:01:00 n1 kernel: nfs: server nfs1 not responding, still trying\n",
	)
	var got []string
	for _, in := range mustAnalyze(t, archive, input.Stdin).Incidents {
		got = append(got, fmt.Sprint(in.Code, " ", in.Start, " ", in.Over))
	}
	const want = "adapter.firmware-failure Mar  1 10:00:00 true; nfs.not-responding Mar  1 11:01:00 false"
	if strings.Join(got, "; ") != want {
		t.Errorf("got %q", got)
	}
}

func TestTwoRunsOfAHostAreTwoMoments(t *testing.T) {
	run := func(hour int, failing bool) *facts.Host {
		started := facts.Moment{Wall: time.Date(2026, 3, 4, hour, 0, 0, 0, time.UTC)}
		host := &facts.Host{Name: "n1", Run: &facts.Run{Started: started, Passive: true}}
		if failing {
			host.Log.Events = []facts.Event{{Signature: "adapter.firmware-failure/mlx5-heartbeat", Count: 1, First: started, Last: started}}
		}
		return host
	}
	for _, c := range []struct {
		before, after, over bool
	}{{true, false, true}, {false, true, false}, {true, true, false}} {
		r := doctor.Judge(run(12, c.after), run(10, c.before))
		found := false
		for _, in := range r.Incidents {
			if in.Code == "adapter.firmware-failure" {
				found = in.Over == c.over && (in.Start.Wall.Hour() == 12) == c.after
			}
		}
		if !found {
			t.Errorf("%+v: got %+v", c, r.Incidents)
		}
	}
}
