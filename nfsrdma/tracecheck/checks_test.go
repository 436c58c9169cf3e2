package tracecheck

import (
	"compress/gzip"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/logcheck"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

func fixture(t *testing.T, name string) string {
	t.Helper()
	file, err := os.Open("../../testdata/traces/" + name)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var r io.Reader = file
	if strings.HasSuffix(name, ".gz") {
		if r, err = gzip.NewReader(file); err != nil {
			t.Fatal(err)
		}
	}
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func parse(t *testing.T, text string) []*facts.Host {
	t.Helper()
	hosts, err := parsers.Parse("trace", text)
	if err != nil {
		t.Fatal(err)
	}
	return hosts
}

// judge includes the checks of log messages, which must not mistake a trace's lines for theirs.
func judge(hosts ...*facts.Host) *diagnosis.Report {
	return diagnosis.Judge(append(logcheck.Checks(parsers.Rules{}.Catalogue()), Checks()...), hosts...)
}

func TestRecordedTraces(t *testing.T) {
	for name, want := range map[string][]diagnosis.Code{
		"healthy-client": {""}, "healthy-server": {""},
		"no-listener-client": {"rpc.no-listener"}, "no-listener-server": {"rpc.no-listener"},
		"no-route-client": {"network.route-not-rdma"},
		"firewall-client": {"traffic.no-answer"},
		// Only 6.12 reports the failed ARP of the new connection.
		"cable-client": {"traffic.no-answer", "network.no-neighbour"},
		"mtu-client":   {"network.path-mtu"}, "mtu-server": {"network.path-mtu"},
		"disk-client": {"data.server-io-error"}, "disk-server": {"data.server-io-error"},
		"full-client": {"data.full"}, "full-server": {"data.full"},
		"denied-client": {"nfs.export-denied"}, "denied-server": {"nfs.export-denied"},
		"stale-client": {"nfs.stale-handle"}, "stale-server": {"nfs.stale-handle"},
	} {
		for _, kernel := range []string{"6.1", "6.12"} {
			r := judge(parse(t, fixture(t, name+"-"+kernel+".gz"))...)
			if !slices.Contains(want, r.Verdict.Code) || r.Verdict.Status == diagnosis.StatusUnknown {
				t.Errorf("%s on %s: got %+v, want %q", name, kernel, r.Verdict, want)
			}
			for _, f := range r.Findings[min(1, len(r.Findings)):] {
				if f.CausedBy == "" && f.Severity != diagnosis.Info && f.Code != string(r.Verdict.Code) {
					t.Errorf("%s on %s: %s is not tied to the one fault: %s", name, kernel, f.Code, f.Title)
				}
			}
			if want[0] == "" && len(r.Traces[0].Suspects) > 0 {
				t.Errorf("%s on %s: suspects %+v", name, kernel, r.Traces[0].Suspects[0])
			}
		}
	}
}

func TestAHealthyTraceIsHealthyWhereverItIsCut(t *testing.T) {
	for _, name := range []string{"healthy-client-6.1.gz", "healthy-client-6.12.gz", "healthy-server-6.12.gz"} {
		lines := strings.SplitAfter(fixture(t, name), "\n")
		for start := 0; start < len(lines); start += 397 {
			part := strings.Join(lines[start:min(start+600, len(lines))], "")
			if v := judge(parse(t, part)...).Verdict; v.Status == diagnosis.StatusFault {
				t.Errorf("%s from line %d: %+v", name, start+1, v)
			}
		}
	}
}

func TestTheProgramsErrorDecidesAboutACleanRead(t *testing.T) {
	trace := fixture(t, "rpcdebug-3.13.txt")
	if v := judge(parse(t, trace)...).Verdict; v.Status != diagnosis.StatusOK {
		t.Errorf("alone: got %+v", v)
	}
	r := judge(parse(t, "sha256sum: image.iso: Input/output error\n"+trace)...)
	if v := r.Verdict; v.Code != "rpc.client-read-error" || v.Side != diagnosis.Client || v.Confidence != diagnosis.Likely {
		t.Fatalf("with the error: got %+v", v)
	}
	if suspects := r.Traces[0].Suspects; len(suspects) != 1 || suspects[0].ID != 7001 {
		t.Errorf("got the suspects %+v, want the READ", suspects)
	}
}

func TestTheFailedCallIsTheSuspect(t *testing.T) {
	for _, name := range []string{"disk-client-6.12.gz", "disk-trace-cmd-6.12.gz"} {
		suspects := judge(parse(t, fixture(t, name))...).Traces[0].Suspects
		if len(suspects) == 0 || suspects[0].Procedure != "READ" || suspects[0].Status != 5 || suspects[0].Code != "data.server-io-error" {
			t.Errorf("%s: got %+v", name, suspects)
		}
	}
}

func TestAModernRPCDebugLogSaysWhatToCapture(t *testing.T) {
	for _, text := range []string{
		"client# rpcdebug -m rpc -s all\nclient# dmesg\n",
		"[ 300.100000] RPC:       cong 256, cwnd was 256, now 16384\n",
		"[ 300.100000] NFS: initiated pgio call (req 0:44/12, 4096 bytes @ offset 0)\n",
	} {
		r := judge(parse(t, text)...)
		rpc := r.Layers[slices.Index(diagnosis.Layers(), diagnosis.RPC)]
		if r.Verdict.Status != diagnosis.StatusUnknown || !strings.Contains(rpc.Reason, "trace-cmd record -e rpcrdma") {
			t.Errorf("%q: got %s, %+v", text, r.Verdict.Status, rpc)
		}
	}
}

func TestALiveRunsTestsOutrankItsTrace(t *testing.T) {
	host := parse(t, fixture(t, "stale-client-6.1.gz"))[0]
	host.Run = &facts.Run{}
	if v := judge(host).Verdict; v.Status != diagnosis.StatusWarning {
		t.Errorf("another program's errors: got %+v, want a warning", v)
	}
	probe := parse(t, "k-7 [000] ..... 8.5: cm_event_handler: cm.id=4 src=192.0.2.2:4000 dst=192.0.2.1:20049 tos=0 REJECTED (8/8)\n")[0]
	probe.Run = &facts.Run{}
	if v := judge(probe).Verdict; v.Status != diagnosis.StatusOK {
		t.Errorf("a connection that is not the kernel client's: got %+v, want only a note", v)
	}
}

func TestTheAdviceNamesThePeer(t *testing.T) {
	const line = "k-7 [000] ..... 8.5: cm_event_handler: cm.id=4 src=192.0.2.2:4000 dst=192.0.2.1:20049 tos=0 " +
		"ADDR_ERROR (1/-19)\n"
	fix := strings.Join(judge(parse(t, line)...).Findings[0].Fix, "\n")
	if !strings.Contains(fix, "ip route get 192.0.2.1") {
		t.Errorf("got %s", fix)
	}
}

func TestNotesDoNotCrowdOutAWarning(t *testing.T) {
	trace := &facts.Trace{}
	for _, procedure := range []string{"LOOKUP", "ACCESS", "OPEN", "CLOSE", "GETATTR", "READ"} {
		const enoent = 2
		trace.Incidents = append(trace.Incidents,
			facts.Incident{Kind: facts.IncidentRPC, What: procedure, Code: enoent, Count: 1, Recovered: true})
	}
	const eio = 5
	trace.Incidents[5].Code = eio
	if v := judge(&facts.Host{Trace: trace}).Verdict; v.Status != diagnosis.StatusWarning {
		t.Errorf("got %+v", v)
	}
}
