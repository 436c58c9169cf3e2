package mounts

import (
	"maps"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

func TestWatchForStalls(t *testing.T) {
	type files = map[string]string
	const (
		patience = 5 * time.Second
		recvs    = 7
		switch0  = switchesDir + "/switch-0/"
		xprt     = switch0 + "xprt-0-rdma/"
		task     = "/proc/90/task/90/"
		asleep   = "Name:\tcat\nState:\tD (disk sleep)\nvoluntary_ctxt_switches:\t4\n"
	)
	connection := func(state, calls string) files {
		return files{
			xprt + "dstaddr": "198.51.100.4", xprt + "xprt_state": "state=" + state,
			xprt + "xprt_info": "tasks_queuelen=" + calls, switch0 + "xprt_switch_info": "queue_len=" + calls,
		}
	}
	reader := func(mountID string) files {
		return files{
			task + "wchan": "folio_wait_bit_common", task + "status": asleep, "/proc/90/status": asleep,
			task + "syscall": "0 0x3 0x7f00 0x20000", task + "fdinfo/3": "pos:\t0\nmnt_id:\t" + mountID + "\n",
		}
	}
	replied := files{mountstats: stats("4.2", 90, map[int]int{recvs: 501}, 0)}
	for name, test := range map[string]struct {
		connection, tasks, later files
		want                     string
	}{
		"idle":                         {connection("CONNECTED", "0"), nil, nil, "ok"},
		"closed when idle":             {connection("BOUND", "0"), nil, nil, "ok"},
		"busy":                         {connection("CONNECTED", "9"), nil, replied, "ok"},
		"unanswered":                   {connection("CONNECTED", "9"), nil, nil, "warning rpc.calls-waiting; /mnt/a"},
		"no connection":                {connection("BOUND", "2"), reader("30"), nil, "fault rpc.calls-waiting; 1 task"},
		"another mount gets replies":   {connection("CONNECTED", "9"), reader("30"), replied, "warning rpc.calls-waiting; 1 task"},
		"a kernel that shows no state": {nil, reader("30"), nil, "warning rpc.calls-waiting; 1 task"},
		"a task on the local disk":     {nil, reader("20"), nil, "ok"},
	} {
		all := files{"/proc/self/mountinfo": oneMount, mountstats: stats("4.2", 90, nil, 0)}
		maps.Copy(all, test.connection)
		maps.Copy(all, test.tasks)
		host := &facts.Host{Mounts: observe(t, all)}
		maps.Copy(all, test.later)
		later := hosttree.Open(writeTree(t, all))
		synctest.Test(t, func(t *testing.T) {
			started := time.Now()
			WatchForStalls(t.Context(), later, []*facts.Mount{&host.Mounts[0]}, patience)
			if took := time.Since(started); took > patience || test.want == "ok" && took > firstPause {
				t.Errorf("%s: watched for %s", name, took)
			}
		})
		wantVerdict(t, name, test.want, host)
		if stall := host.Mounts[0].Stall; stall != nil {
			stall.Watched = time.Second
			wantVerdict(t, name+", briefly", "unknown", host)
		}
	}
}
