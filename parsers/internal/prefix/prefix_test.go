package prefix

import (
	"fmt"
	"strings"
	"testing"
)

func TestPrefixes(t *testing.T) {
	for prefix, want := range map[string]string{
		"":                                        "||",
		"> > ":                                    "||",
		"[   12.345678] ":                         "|kernel|12.346 s after boot",
		"[12.345678][  T123] ":                    "|kernel|12.346 s after boot",
		"<3>[   12.345678] ":                      "|kernel|12.346 s after boot",
		"kern  :err   : [   12.345678] ":          "|kernel|12.346 s after boot",
		"3,801,12345678,-;":                       "|kernel|12.346 s after boot",
		"[Tue Mar  5 10:11:12 2024] ":             "|kernel|Mar  5 10:11:12",
		"2024-03-05T10:11:12,123456+00:00 ":       "|kernel|Mar  5 10:11:12",
		"Mar  5 10:11:12 n1 kernel: ":             "n1|kernel|Mar  5 10:11:12",
		"Mar 05 10:11:12 n1 rpc.nfsd[77]: ":       "n1|rpc.nfsd|Mar  5 10:11:12",
		"2024-03-05T10:11:12+0000 n1 kernel: ":    "n1|kernel|Mar  5 10:11:12",
		"Tue 2024-03-05 10:11:12 UTC n1 kernel: ": "n1|kernel|Mar  5 10:11:12",
		"1709633472.000000 n1 kernel: ":           "n1|kernel|Mar  5 10:11:12",
		"[   12.345678] n1 kernel: ":              "n1|kernel|12.346 s after boot",
		"n1: [   12.345678] ":                     "n1|kernel|12.346 s after boot",
		"messages-1:Mar  5 10:11:12 n1 kernel: ":  "n1|kernel|Mar  5 10:11:12",

		"<3>1 2024-03-05T10:11:12Z n1 kernel - - - ": "n1|kernel|Mar  5 10:11:12",
	} {
		const message = "nfs: server 192.0.2.1 OK"
		var p Parts
		p.Split(prefix + message)
		if got := fmt.Sprintf("%s|%s|%s", p.Host, p.Program, p.Stamp.Moment()); got != want || p.Text != message {
			t.Errorf("%q: got %s and the text %q, want %s", prefix, got, p.Text, want)
		}
	}
}

func TestJournalJSON(t *testing.T) {
	for _, message := range []string{`"ib0"`, `[105,98,48]`} {
		var p Parts
		p.Split(`{"_HOSTNAME":"n1","SYSLOG_IDENTIFIER":"kernel","__REALTIME_TIMESTAMP":"1709633472000000","MESSAGE":` + message + "}")
		if p.Text != "ib0" || p.Host != "n1" || p.Stamp.Moment().String() != "Mar  5 10:11:12" {
			t.Errorf("%s: got %+v", message, p)
		}
	}
}

func FuzzSplit(f *testing.F) {
	for _, seed := range []string{"> <3>[1.5][ T1] a", "Mar  5 10:11:12 n1 kernel: [Mar 5 10:11] a", "3,1,2,-;a", "kern :err : a", "u@h:~$ ls"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		var p Parts
		p.Split(line)
		p.Stamp.Moment()
		CutPrompt(p.Text)
		if !strings.Contains(line, p.Text) && !strings.Contains(line, "{") {
			t.Errorf("%q is no part of the line", p.Text)
		}
	})
}
