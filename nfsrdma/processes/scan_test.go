package processes

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// The fixture's mounts.
const localID, nfsID, nfsDevice = 22, 100, "0:50"

// scanTwice makes the second reading after two seconds, with a scanner that has been through JSON.
func scanTwice(t *testing.T, first, second []fixture.Process) (found *facts.Processes) {
	t.Helper()
	host := fixture.InfiniBand()
	host.Files = map[string]string{
		"etc/passwd": "root:x:0:0::/root:/bin/sh\ntoor:x:0:0::/:/bin/sh\nanalyst:x:1000:100::/:/bin/sh",
		"var/log/pods/ml_train-0_0b1c2d3e-1111-2222-3333-444455556666/main/0.log": "",
	}
	root := host.Write(t)
	synctest.Test(t, func(t *testing.T) {
		var scanner Scanner
		for _, all := range [][]fixture.Process{first, second} {
			for _, p := range all {
				p.WriteTo(t, root)
			}
			found = scanner.Scan(t.Context(), hosttree.Open(root))
			encoded, _ := json.Marshal(scanner)
			scanner = Scanner{}
			if err := json.Unmarshal(encoded, &scanner); err != nil {
				t.Fatal(err)
			}
			time.Sleep(2 * time.Second)
		}
	})
	return found
}

func TestWhatATaskWaitsIn(t *testing.T) {
	const (
		reading = "folio_wait_bit_common filemap_update_page filemap_get_pages filemap_read nfs_file_read vfs_read"
		flush   = "folio_wait_bit_common folio_wait_writeback __filemap_fdatawait_range filemap_write_and_wait_range nfs_wb_all "
	)
	type seen struct {
		Device, Operation string
		Kill              facts.KillEffect
		MayBeLocal        bool
	}
	for name, test := range map[string]struct {
		stack string
		p     fixture.Process
		want  *seen
	}{
		"a read":              {reading, fixture.Process{MountID: nfsID}, &seen{nfsDevice, "read", facts.KillFrees, false}},
		"by one of 4 threads": {reading, fixture.Process{MountID: nfsID, Threads: 4}, &seen{nfsDevice, "read", facts.KillFrees, false}},
		"in a container": {
			reading, fixture.Process{MountID: 900, Mountinfo: "900 899 0:50 /pvc /data rw - nfs4 nas:/export rw"},
			&seen{nfsDevice, "read", facts.KillFrees, false},
		},
		"a read, without root": {"folio_wait_bit_common", fixture.Process{MountID: nfsID}, &seen{nfsDevice, "", facts.KillFrees, false}},
		"a page, without root": {"folio_wait_bit_common", fixture.Process{MountID: nfsID, Writable: true}, &seen{Device: nfsDevice}},
		"a name": {
			"rpc_wait_bit_killable __rpc_execute nfs4_proc_lookup nfs_lookup filename_lookup vfs_statx", fixture.Process{},
			&seen{"", "lookup", facts.KillFrees, false},
		},
		"fsync":         {flush + "nfs_file_fsync", fixture.Process{MountID: nfsID, Writable: true}, &seen{nfsDevice, "sync", facts.KillFails, false}},
		"close":         {flush + "nfs4_file_flush filp_flush", fixture.Process{}, &seen{"", "close", facts.KillFails, false}},
		"killed":        {flush + "filp_close do_exit", fixture.Process{Killed: true}, &seen{"", "exit", facts.KillPending, false}},
		"a page fault":  {"folio_wait_bit_common filemap_fault __do_fault", fixture.Process{}, &seen{"", "page fault", facts.KillFrees, true}},
		"a local file":  {"folio_wait_bit_common filemap_read", fixture.Process{MountID: localID}, nil},
		"a local fault": {"folio_wait_bit_common filemap_fault xfs_filemap_fault", fixture.Process{}, nil},
		"a driver":      {"cmd_exec mlx5_cmd_do", fixture.Process{MountID: nfsID}, nil},
	} {
		test.p.PID, test.p.Stack = 700, strings.Fields(test.stack)
		var got *seen
		for _, task := range scanTwice(t, []fixture.Process{test.p}, nil).Waiting {
			got = &seen{task.DeviceNumber, task.Operation, task.Kill, task.MayBeLocal}
			if task.PID != 700 || task.Asleep != 2*time.Second || task.Waited != 2*time.Second {
				t.Errorf("%s: got %+v", name, task)
			}
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestATaskThatWakesInOneCallStillWaits(t *testing.T) {
	first := fixture.Process{PID: 700, Stack: []string{"rpc_wait_bit_killable"}, MountID: nfsID}
	retried, advanced := first, first
	retried.Switches = 1
	advanced.Switches, advanced.Read = 1, 4096
	for later, want := range map[*fixture.Process]time.Duration{&retried: 2 * time.Second, &advanced: 0} {
		task := scanTwice(t, []fixture.Process{first}, []fixture.Process{*later}).Waiting[0]
		if task.Waited != want || task.Asleep != 0 {
			t.Errorf("got %+v, want it to have waited %s", task, want)
		}
	}
}

func TestTheBusiestAreThoseWithFilesOnNFS(t *testing.T) {
	const pod = "0::/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod0b1c2d3e_1111_2222_3333_444455556666.slice"
	first := []fixture.Process{{PID: 10, Read: 1000}, {PID: 20}, {PID: 30, Read: 9e9}, {PID: 40}}
	second := []fixture.Process{
		{PID: 10, Name: "reader", UID: 1000, Switches: 1, Read: 5000, Written: 9e6, MountID: nfsID},
		{PID: 20, Name: "local", Switches: 1, Read: 9e9, MountID: localID},
		{PID: 30, Name: "same number", Switches: 1, Read: 10, MountID: nfsID},
		{PID: 40, Name: "idle", Switches: 1, MountID: nfsID},
		{PID: 50, Name: "new", UID: 4711, Cgroup: pod, Written: 8000, MountID: nfsID, Writable: true},
	}
	devices := []string{nfsDevice}
	want := []facts.BusyProcess{
		{Process: facts.Process{PID: 50, Program: "new", User: "4711", JobKind: "pod", Job: "ml/train-0"}, DeviceNumbers: devices, WriteRate: 4000},
		{Process: facts.Process{PID: 10, Program: "reader", User: "analyst"}, DeviceNumbers: devices, ReadRate: 2000},
	}
	if diff := cmp.Diff(want, scanTwice(t, first, second).Busy); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestJobs(t *testing.T) {
	id := strings.Repeat("0123456789abcdef", 4)
	for cgroup, want := range map[string]string{
		"0::/system.slice/slurmstepd.scope/job_4711/step_0/user/task_0":               "job 4711",
		"3:cpu:/\n2:freezer:/slurm/uid_1000/job_88/step_batch":                        "job 88",
		"4:memory:/kubepods/besteffort/pod0b1c2d3e-1111-2222-3333-444455556666/" + id: "pod 0b1c2d3e-1111-2222-3333-444455556666",
		"0::/system.slice/docker-" + id + ".scope":                                    "container 0123456789ab",
		"5:pids:/docker/" + id: "container 0123456789ab",
		"0::/user.slice/user-1000.slice/user@1000.service/user.slice/libpod-" + id + ".scope/init": "container 0123456789ab",
		"0::/lxc.payload.build/system.slice/cron.service":                                          "container build",
		"0::/system.slice/backup.service":                                                          "service backup",
		"0::/user.slice/user-1000.slice/session-3.scope":                                           " ",
	} {
		if kind, name := jobOf(cgroup + "\n"); kind+" "+name != want {
			t.Errorf("%s: got %s %s, want %s", cgroup, kind, name, want)
		}
	}
}

// A pipe stands for a file whose lock the process holds.
func TestAProcessWhoseFilesHangIsGivenUpOnce(t *testing.T) {
	root := fixture.InfiniBand().Write(t)
	for _, pid := range []int{600, 700} {
		fixture.Process{PID: pid, Stack: []string{"rpc_wait_bit_killable"}}.WriteTo(t, root)
	}
	wchan := filepath.Join(root, "proc/600/task/600/wchan")
	if os.Remove(wchan) != nil || syscall.Mkfifo(wchan, 0o600) != nil {
		t.Fatal("cannot make a pipe")
	}
	var scanner Scanner
	for range 2 {
		found := scanner.Scan(t.Context(), hosttree.Open(root))
		if len(found.Waiting) != 1 || found.Waiting[0].PID != 700 || !found.Partial {
			t.Fatalf("got %+v", found)
		}
		// A second look would now find the process.
		if err := os.Remove(wchan); err != nil {
			t.Fatal(err)
		}
		fixture.Process{PID: 600, Stack: []string{"rpc_wait_bit_killable"}}.WriteTo(t, root)
	}
}
