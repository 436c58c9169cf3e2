package render

import (
	"strings"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestTasksAreShownIfSuspectOrAskedFor(t *testing.T) {
	step := func(line int, what string) facts.Step {
		return facts.Step{After: time.Duration(line) * time.Millisecond, What: what, Source: facts.Source{Name: "t\x1b[2J.txt", Line: line}}
	}
	trace := &facts.Trace{
		Summary: facts.TaskSummary{TaskCounts: facts.TaskCounts{Calls: 1200, Answered: 1200, Refused: 1}},
		Tasks: []facts.Task{
			{ID: 1, Program: "nfs4", Procedure: "OPEN", Outcome: facts.TaskOK, Steps: []facts.Step{step(1, "starts")}},
			{ID: 2, Program: "nfs4", Procedure: "READ", XID: 0xbeef, Outcome: facts.TaskRefused, Status: 5, Steps: []facts.Step{step(7, "gets an error")}},
		},
	}
	pointing := diagnosis.Check{For: &diagnosis.Condition{Code: "rpc.x"}, Run: func(p *diagnosis.Pass) { p.Suspect(&trace.Tasks[1], "the reason") }}
	report := diagnosis.Judge([]diagnosis.Check{pointing}, &facts.Host{Trace: trace})
	shows := func(want map[string]bool) {
		t.Helper()
		var text strings.Builder
		if err := Text(&text, report, Options{}); err != nil {
			t.Fatal(err)
		}
		for words, shown := range want {
			if strings.Contains(text.String(), words) != shown {
				t.Errorf("%q shown: want %v in\n%s", words, shown, &text)
			}
		}
	}
	const suspect = "Suspect: task 2 nfs4 READ, xid 0x0000beef: refused with EIO"
	shows(map[string]bool{"1,200 answered, 1 of them with an NFS error": true, suspect: true, "the reason": true, "+7 ms": true, "OPEN": false, "\x1b": false})
	report.AddTimelines()
	shows(map[string]bool{suspect: true, "task 1 nfs4 OPEN: ok": true, "1,198 more tasks": true})
}
