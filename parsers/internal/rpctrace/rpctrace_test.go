package rpctrace

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parsetest"
)

func traceOf(t *testing.T, text string) *facts.Trace {
	t.Helper()
	return parsetest.Host(t, text, Formats()...).Trace
}

// outline leaves out what is tested apart.
func outline(task facts.Task) facts.Task {
	task.Start, task.End, task.Steps = facts.Moment{}, facts.Moment{}, nil
	return task
}

func oldRead(t testing.TB) string {
	text, err := os.ReadFile("../../../testdata/traces/rpcdebug-3.13.txt")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestRPCDebugBecomesATask(t *testing.T) {
	trace := traceOf(t, oldRead(t))
	want := facts.Task{
		ID: 7001, Role: facts.RoleClient, Program: "nfs3", Procedure: "READ", XID: 0x51c0ffee,
		Latency: 520 * time.Microsecond, Outcome: facts.TaskOK, Transmissions: 1,
		Chunks: []facts.Chunk{{Kind: facts.WriteChunk, Segments: 2, Offered: 16384 + 460, Returned: new(16384)}},
		// Two registrations, the Receive and two invalidations. The Send's completion has no context.
		Completions: 5, Sent: 124, Received: 16512, Payload: 16384, Size: 16384,
	}
	if len(trace.Tasks) != 1 || !reflect.DeepEqual(outline(trace.Tasks[0]), want) {
		t.Fatalf("got  %+v\nwant %+v", trace.Tasks, want)
	}
	var lines []int
	for _, step := range trace.Tasks[0].Steps {
		lines = append(lines, step.Source.Line)
	}
	if want := []int{2, 20, 23, 38, 41, 52}; !slices.Equal(lines, want) {
		t.Errorf("the steps quote the lines %v, want %v", lines, want)
	}
	if trace.Summary.Completions != 6 || trace.OldTransport == nil || !trace.OverRDMA || trace.Incidents != nil {
		t.Errorf("got %+v", trace)
	}
}

const modernWrite = `rpc_request: task:0000002a@00000003 nfsv4 WRITE (async)
xprtrdma_chunk_read: task:0000002a@00000003 pos=196 32768@0x0000beef00100000:0x00000a01 (more)
xprtrdma_chunk_read: task:0000002a@00000003 pos=196 32768@0x0000beef00200000:0x00000b01 (last)
xprtrdma_post_send: task:0000002a@00000003 cq.id=1 cid=17 (2 SGEs) signaled
xprt_transmit: task:0000002a@00000003 xid=0x0000beef seqno=0 status=0
xprtrdma_wc_send: cq.id=1 cid=17 status=SUCCESS (0/0x0)
xprtrdma_wc_receive: cq.id=2 cid=90 status=SUCCESS (0/0x0) received=204
xprtrdma_reply: task:0000002a@00000003 xid=0x0000beef credits=64
rpc_task_end: task:0000002a@00000003 flags=ASYNC runstate=RUNNING status=0 action=rpc_exit_task
rpc_stats_latency: task:0000002a@00000003 xid=0x0000beef nfsv4 WRITE backlog=20 rtt=600 execute=800
`

func TestEveryFormOfATracepointGivesTheSameTask(t *testing.T) {
	want := facts.Task{
		ID: 42, Role: facts.RoleClient, Program: "nfs4", Procedure: "WRITE", XID: 0xbeef,
		Latency: 800 * time.Microsecond, Outcome: facts.TaskOK, Transmissions: 1,
		Chunks:      []facts.Chunk{{Kind: facts.ReadChunk, Segments: 2, Offered: 65536}},
		Completions: 2, Received: 204, Payload: 65536, Size: 65536,
	}
	for name, form := range map[string]string{
		"tracefs":             "  kworker/u8:3-412     [003] .....    77.%06d: %s: %s",
		"tracefs with tgid":   "   my program-412     (    410) [003] d..1.    77.%06d: %s: %s",
		"trace-cmd":           "           <...>-412   [003]    77.%06d: %s:      %s",
		"trace-cmd report -t": "probe:        dd-412   [003]    77.%06d000: %s: %s",
		"perf script":         "    kworker/u8:3   412 [003]    77.%06d: sunrpc:%s: %s",
		"the console":         "[   77.%06d] %s: %s",
	} {
		var text strings.Builder
		for i, line := range slices.Collect(strings.Lines(modernWrite)) {
			event, fields, _ := strings.Cut(line, ": ")
			fmt.Fprintf(&text, form, 100*i, event, fields)
		}
		for spelling, text := range map[string]string{"hex": text.String(), "decimal": strings.ReplaceAll(text.String(), "0000002a@00000003", "42@3")} {
			if tasks := traceOf(t, text).Tasks; len(tasks) != 1 || !reflect.DeepEqual(outline(tasks[0]), want) {
				t.Errorf("%s, %s: got %+v", name, spelling, tasks)
			}
		}
	}
}

func TestTasksThatOverlapKeepTheirOwnChunks(t *testing.T) {
	trace := traceOf(t, `RPC: 1 call_start nfs3 proc READ (async)
RPC: 2 call_start nfs3 proc READDIRPLUS (sync)
RPC: 1 xprt_transmit(100)
RPC: rpcrdma_create_chunks: write chunk elem 8192@0x1000:0xa1 (last)
RPC: 2 xprt_transmit(120)
RPC: rpcrdma_create_chunks: reply chunk elem 4096@0x9000:0xb2 (last)
RPC: rpcrdma_count_chunks: chunk 700@0x9000:0xb2
RPC: 2 xid 00000002 complete (700 bytes received)
RPC: rpcrdma_count_chunks: chunk 5000@0x1000:0xa1
RPC: 1 xid 00000001 complete (5128 bytes received)
`)
	if len(trace.Tasks) != 2 || *trace.Tasks[0].Chunks[0].Returned != 5000 || *trace.Tasks[1].Chunks[0].Returned != 700 || trace.Summary.Bytes != 5000 {
		t.Errorf("got %+v", trace)
	}
}

func TestSyslogTimesGiveLatency(t *testing.T) {
	task := traceOf(t, `Mar  5 10:00:01 node7 kernel: RPC:     5 call_start nfs3 proc COMMIT (async)
Mar  5 10:00:13 node7 kernel: RPC:     5 return 0, status 0
`).Tasks[0]
	if task.Latency != 12*time.Second || task.Start.String() != "Mar  5 10:00:01" {
		t.Errorf("got %+v", task)
	}
}

func TestAnotherCaptureDoesNotMakeACallWait(t *testing.T) {
	const call = "dd-5 [000] ..... %s: rpc_request: task:%08x@00000003 nfsv4 READ (async)\n"
	for name, between := range map[string]string{
		"a header": "# tracer: nop\n", "a new boot": fmt.Sprintf(call, "2.000000", 9),
	} {
		task := traceOf(t, fmt.Sprintf(call, "10.000000", 1)+between+fmt.Sprintf(call, "900.000000", 2)).Tasks[0]
		if task.Outcome != facts.TaskUnanswered || task.Latency != 0 {
			t.Errorf("%s: got %+v", name, task)
		}
	}
}

func TestALongTraceIsCountedAndLittleIsKept(t *testing.T) {
	const calls, failing = 3 * mostTasks, 5000
	var text strings.Builder
	for id := range calls {
		fmt.Fprintf(&text, "RPC: %d call_start nfs3 proc GETATTR (sync)\n", id)
		if status := 0; id%2 == 0 { // The odd ones never end, and overflow the table.
			if id == failing {
				status = -116
			}
			fmt.Fprintf(&text, "RPC: %d xid 1 complete (112 bytes received)\nRPC: %d return 0, status %d\n", id, id, status)
		}
	}
	trace := traceOf(t, text.String())
	if s := trace.Summary; s.Calls != calls || s.Answered != calls/2 || s.Refused != 1 || s.Unanswered > mostTasks {
		t.Errorf("got %+v", s.TaskCounts)
	}
	for _, id := range []int{0, failing, calls - 1} {
		if !slices.ContainsFunc(trace.Tasks, func(task facts.Task) bool { return task.ID == id }) {
			t.Errorf("task %d was not kept", id)
		}
	}
	if len(trace.Tasks) > firstTasks+lastTasks+abnormalTasks+4 {
		t.Errorf("%d tasks were kept", len(trace.Tasks))
	}
}

func TestALongTaskKeepsItsEnds(t *testing.T) {
	task := traceOf(t, "RPC: 5 call_start nfs3 proc WRITE (async)\n"+strings.Repeat("RPC: 5 xprt_transmit(200)\nRPC: 5 call_timeout (minor)\n", 50)+
		"RPC: 5 return 0, status -110\n").Tasks[0]
	steps := task.Steps
	if len(steps) != mostSteps || steps[0].Source.Line != 1 || steps[mostSteps-1].Source.Line != 102 || len(steps)+task.OmittedSteps != 103 ||
		task.Transmissions != 50 || task.Outcome != facts.TaskFailed || task.Status != 110 {
		t.Errorf("got %+v", task)
	}
}

func TestOtherTextLeavesNoTrace(t *testing.T) {
	const text = `$ mount | grep nfs
RPC: Registered rdma transport module.
I tried rpc_request: and xprtrdma_reply: as filters, status unknown.
[ 12.000000] task:nfsd state:D stack:0 pid:900
`
	for _, host := range parsetest.Hosts(t, text, Formats()...) {
		if host.Trace != nil && (host.Trace.Summary.Calls > 0 || host.Trace.Incidents != nil || host.Trace.RPCDebug != nil) {
			t.Errorf("got %+v", host.Trace)
		}
	}
}

func FuzzRPCDebug(f *testing.F) {
	parsetest.Fuzz(f, []string{
		oldRead(f),
		"RPC: rpcrdma_conn_upcall: rejected: 192.0.2.1:2050 (ep 0x1 event 0x8)\nRPC: 5 xprt_connect_status: error 22\n",
		"4410 4281 -107 1 2 1499 3 nfsv4 SEQUENCE a:call_connect_status [sunrpc] q:xprt_pending\n",
	}, Formats()...)
}

func FuzzTracepoints(f *testing.F) {
	seeds := []string{modernWrite}
	for name := range events() {
		seeds = append(seeds, modernWrite[:200]+"\nk-7 [000] ..... 8.5: "+name+": task:0000002a@00000003 xid=0xbeef peer=[::1]:20049 "+
			"dst=192.0.2.1:20049 op=1/1 OP_READ nfsv4 READ 5@0x1:0xa01 res=0 status=-5 (12/0x81)\n")
	}
	slices.Sort(seeds)
	parsetest.Fuzz(f, seeds, Formats()...)
}

func TestAResultThatIsCutOffIsNoSuccess(t *testing.T) {
	for status, want := range map[string]int{"0": 1, "-": 0, "": 0} {
		if got := traceOf(t, "[ 21.5] NFS: permission(0:31/77), mask=0x1, res="+status).Summary.GoodResults; got != want {
			t.Errorf("res=%s: got %d good results, want %d", status, got, want)
		}
	}
}
