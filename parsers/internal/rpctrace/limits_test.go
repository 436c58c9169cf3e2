package rpctrace

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parsetest"
)

// numbered repeats a line, with its one verb counting from 1.
func numbered(line string, times int) string {
	var text strings.Builder
	for i := range times {
		fmt.Fprintf(&text, line+"\n", i+1)
	}
	return text.String()
}

func TestACutThatCanHideAFaultIsRecorded(t *testing.T) {
	for line, limit := range map[string]int{
		"RPC: %d call_start nfs3 proc READ (async)":                           mostTasks,
		"k-7 [000] ..... 8.5: xprtrdma_post_send_err: cq.id=1 rc=-1%03d":      mostIncidents,
		"k-7 [000] ..... 8.5: xprtrdma_op_connect: peer=[2001:db8::%x]:30000": mostLinks,
		"RPC: 1 call_start p%d proc 0 (sync)":                                 mostNames - 1, // NULL is one.
	} {
		if gaps := parsetest.Host(t, numbered(line, limit), Formats()...).Gaps; gaps != nil {
			t.Errorf("%s, at the limit: got %+v", line, gaps)
		}
		if gaps := parsetest.Host(t, numbered(line, limit+1), Formats()...).Gaps; len(gaps) != 1 || !gaps[0].Asked {
			t.Errorf("%s, past the limit: got %+v", line, gaps)
		}
	}
}

func TestAServersManyClientsHideNoError(t *testing.T) {
	const unmount = "k-7 [000] ..... 8.5: cm_disconnect: cm.id=4 src=[2001:db8:1::1]:20049 dst=[2001:db8::%x]:700"
	const failure = "nfsd-9 [000] ..... 8.6: nfsd_read_err: xid=0x00000001 fh_hash=0x1 offset=0 status=-5\n"
	host := parsetest.Host(t, numbered(unmount, 1000)+failure, Formats()...)
	isEIO := func(in facts.Incident) bool { return in.Kind == facts.IncidentStatus && in.Code == 5 }
	if host.Gaps != nil || !slices.ContainsFunc(host.Trace.Incidents, isEIO) {
		t.Errorf("got the gaps %+v and %d incidents", host.Gaps, len(host.Trace.Incidents))
	}
}

func TestTheCallsThatMatterAreKeptAmongMany(t *testing.T) {
	const others = "k-7 [000] ..... 10.0: rpc_request: task:%d@4 rpcbindv4 GETADDR (sync)"
	const commit = "k-7 [000] ..... 10.0: rpc_request: task:1@3 nfsv4 COMMIT (sync)\n"
	const later = "k-7 [000] ..... 55.0: rpc_request: task:%d@5 rpcbindv4 GETADDR (sync)"
	tasks := traceOf(t, numbered(others, 200)+commit+numbered(later, 200)).Tasks
	waited := func(task facts.Task) bool { return task.Procedure == "COMMIT" && task.Latency == 45*time.Second }
	if !slices.ContainsFunc(tasks, waited) {
		t.Error("the NFS call that waited longest was not kept")
	}

	const row = " 4281 0 1 2 1499 3 nfsv4 READ a:call_status [sunrpc] q:xprt_pending"
	const failed = "999 4281 -107 1 2 1499 3 nfsv4 READ a:call_connect_status [sunrpc] q:xprt_pending\n"
	tasks = traceOf(t, numbered("1%03d"+row, 200)+failed+numbered("2%03d"+row, 200)).Tasks
	if !slices.ContainsFunc(tasks, func(task facts.Task) bool { return task.ID == 999 }) {
		t.Error("the pending call with an error was not kept")
	}
}
