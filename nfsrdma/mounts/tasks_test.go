package mounts

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// twoMounts has /mnt/dead, whose calls get no answer, and /mnt/well.
func twoMounts(tasks ...facts.WaitingTask) *facts.Host {
	host := &facts.Host{Run: &facts.Run{Passive: true}, Processes: &facts.Processes{Waiting: tasks}}
	for i, name := range []string{"/mnt/dead", "/mnt/well"} {
		state := &facts.TransportState{Flags: []string{"CONNECTED"}, Calls: 2}
		replies := facts.Counters{"recvs": uint64(i)}
		host.Mounts = append(host.Mounts, facts.Mount{
			MountPoint: name, DeviceNumber: fmt.Sprint("0:", i), Protocol: "rdma", CounterChanges: facts.Counters{},
			Transports: []facts.Transport{{State: state, EarlierState: state, CounterChanges: replies}},
		})
	}
	for i := range host.Mounts {
		host.Targets = append(host.Targets, facts.Target{Name: host.Mounts[i].MountPoint, Mount: &host.Mounts[i]})
	}
	return host
}

func waiter(pid int, program, device string) facts.WaitingTask {
	return facts.WaitingTask{Process: facts.Process{PID: pid, Program: program}, DeviceNumber: device, Waited: 3 * time.Second}
}

func TestEachMountHasItsOwnPrograms(t *testing.T) {
	paging, sleeper := waiter(4, "pager", ""), waiter(5, "recall", "0:1")
	paging.MayBeLocal, sleeper.Asleep = true, 3*time.Second
	inGrace := waiter(7, "opener", "0:1")
	inGrace.PutOff = true
	host := twoMounts(waiter(1, "reader", "0:0"), waiter(2, "by-name", ""), waiter(3, "streamer", "0:1"), paging, sleeper, inGrace)
	host.Processes.Busy = []facts.BusyProcess{{Process: facts.Process{PID: 6, Program: "copy"}, DeviceNumbers: []string{"0:1"}, ReadRate: 9}}
	for i, want := range []string{"reader 1, by-name 1", "recall 1, opener 1, copy 0, streamer 0"} {
		var got []string
		for _, p := range Programs(host, &host.Mounts[i]) {
			got = append(got, fmt.Sprint(p.Program, " ", p.Blocked))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %s", host.Mounts[i].MountPoint, got, want)
		}
	}
}

func TestBlockedProgramsAreNamedUnderAnyFaultOfTheirMount(t *testing.T) {
	var tasks []facts.WaitingTask
	for rank := range 64 {
		tasks = append(tasks, waiter(100+rank, "solver", "0:0"))
	}
	tasks = append(tasks, waiter(7, "backup", ""))
	for _, cause := range []*diagnosis.Condition{condition.PortDown, condition.DataFrozen, condition.ExportFailed} {
		for target, explained := range map[string]bool{"/mnt/dead": true, "/mnt/well": false} {
			report := diagnosis.Judge([]diagnosis.Check{
				{For: cause, PerHost: true, Run: func(p *diagnosis.Pass) { p.Report(diagnosis.Sighting{Targets: []string{target}}) }},
				{For: condition.BlockedPrograms, PerHost: true, Run: checkPrograms},
			}, twoMounts(tasks...))
			note := report.Findings[1]
			if string(report.Verdict.Code) != cause.Code || (note.CausedBy != "") != explained {
				t.Errorf("%s on %s: the verdict is %s, and the note follows from %q", cause.Code, target, report.Verdict.Code, note.CausedBy)
			}
			for _, want := range []string{"/mnt/dead", "solver", "63", "backup"} {
				if !strings.Contains(note.Title, want) {
					t.Errorf("%q lacks %s", note.Title, want)
				}
			}
		}
	}
}

func TestBusyProgramsOfAHealthyMountAreADetail(t *testing.T) {
	report := diagnosis.Judge([]diagnosis.Check{{For: condition.BlockedPrograms, PerHost: true, Run: checkPrograms}},
		twoMounts(waiter(3, "streamer", "0:1")))
	if len(report.Findings) > 0 || !report.Tables[0].Detail || !slices.Contains(report.Tables[0].Rows[0], "streamer") {
		t.Errorf("got %+v and %+v", report.Findings, report.Tables)
	}
}

func TestAWatchSeesAStallAfterItsPatience(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var stalls Stalls
		for second := range 8 {
			host := twoMounts()
			if second == 7 {
				host.Mounts[0].Transports[0].CounterChanges["recvs"] = 1
			}
			stalls.Note(TargetMounts(host), nil)
			if dead, well := host.Mounts[0].Stall, host.Mounts[1].Stall; (dead != nil) != (second == 5 || second == 6) || well != nil {
				t.Errorf("at second %d: got %v and %v", second, dead, well)
			}
			time.Sleep(time.Second)
		}
	})
}
