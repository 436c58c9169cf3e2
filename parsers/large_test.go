package parsers_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

func TestAHoleOfNULBytesHidesNothing(t *testing.T) {
	const (
		noise = "Jan  1 00:00:00 n1 cron[1]: nothing of interest\n"
		fault = "Jan  1 00:01:00 n2 kernel: nfs: server nas not responding, still trying\n"
	)
	for _, before := range []string{"", noise, noise[:35], strings.Repeat(noise, 20_000) + noise[:35]} {
		for _, length := range []int{100, 10_000, 2 << 20} {
			hosts := parse(t, before+strings.Repeat("\x00", length)+fault)
			if len(hosts) != 1 || hosts[0].Name != "n2" || len(hosts[0].Log.Events) != 1 {
				t.Errorf("%d NUL bytes after %d others: got %+v", length, len(before), hosts)
			}
		}
	}
}

func TestHTMLEntitiesAreUndone(t *testing.T) {
	const line = "mlx5_core 0000:3b:00.0: poll_health:792:(pid 0): device%ss&nbsp;health compromised - reached miss count\n"
	for _, apostrophe := range []string{"&#x27;", "&#39;", "&apos;", "&rsquo;"} {
		if verdict := analyze(t, fmt.Sprintf(line, apostrophe)).Verdict; verdict.Layer != diagnosis.Adapter {
			t.Errorf("%s: got %+v", apostrophe, verdict)
		}
	}
}

func TestALongListOfChecksums(t *testing.T) {
	listing := func(files int) string {
		var text strings.Builder
		text.WriteString("root@server:~# md5sum *\n")
		for i := range files {
			fmt.Fprintf(&text, "%032x  file%d\n", i, i)
		}
		fmt.Fprintf(&text, "root@client:~# md5sum file%d\n%032x  file%[1]d\n", files-1, 0)
		return text.String()
	}
	if verdict := analyze(t, listing(5000)).Verdict; verdict.Layer != diagnosis.Data {
		t.Errorf("got %+v", verdict)
	}
	report := analyze(t, listing(250_001))
	if report.Verdict.Status != diagnosis.StatusUnknown || !strings.Contains(fmt.Sprint(report.Unseen), "250000") {
		t.Errorf("past the limit: got %+v with %+v", report.Verdict, report.Unseen)
	}
}

func TestManyServersAreKeptApart(t *testing.T) {
	for servers, wantGaps := range map[int]int{1024: 0, 1025: 1} {
		var text strings.Builder
		for i := range servers {
			fmt.Fprintf(&text, "[ 9.0] nfs: server nas%d not responding, still trying\n", i)
		}
		host := parse(t, text.String())[0]
		if len(host.Gaps) != wantGaps || host.Log.Events[1023].Fields["server"] != "nas1023" {
			t.Errorf("%d servers: got %d events and the gaps %+v", servers, len(host.Log.Events), host.Gaps)
		}
	}
}
