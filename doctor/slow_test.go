package doctor

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

// recordedSlowdown reads a run that "make lab-slow TESTFLAGS=-record" saved.
func recordedSlowdown(t *testing.T, name string) []*facts.Host {
	t.Helper()
	file, err := os.Open("testdata/slow/" + name + ".tar.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	b, err := bundle.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	return b.Hosts
}

func TestEachRecordedSlowdownIsNamedAlone(t *testing.T) {
	for name, want := range map[string]struct{ code, stage string }{
		"healthy":                {},
		"latency":                {"network.latency", "path"},
		"cap":                    {"network.bandwidth", "path"},
		"disk":                   {"data.slow-storage", "server storage"},
		"commits":                {"data.slow-commits", "server storage"},
		"threads":                {"rpc.busy-threads", "server threads"},
		"threads-server":         {"rpc.busy-threads", "server threads"},
		"passive-commits":        {"nfs.slow-calls", "path, server"},
		"passive-commits-server": {"data.slow-commits", "server storage"},
		"read-ahead":             {"nfs.small-read-ahead", "client"},
		"credits":                {"rpc.few-credits", "client"},
		"client-cpu":             {"nfs.client-cpu", "client"},
		"flood":                  {"nfs.busy-mount", "client"},
	} {
		t.Run(name, func(t *testing.T) {
			r := Judge(recordedSlowdown(t, name)...)
			if string(r.Verdict.Code) != want.code || r.Verdict.Status == diagnosis.StatusUnknown {
				t.Errorf("got %+v, want %q", r.Verdict, want.code)
			}
			for _, f := range r.Findings {
				if f.Severity != diagnosis.Info && f.Code != want.code && f.CausedBy == "" {
					t.Errorf("it also warns of %s: %s", f.Code, f.Title)
				}
			}
			if len(r.Breakdowns) != 1 {
				t.Fatalf("got %d breakdowns", len(r.Breakdowns))
			}
			if b := r.Breakdowns[0]; b.IsSlow() != (want.code != "") || b.IsSlow() && b.Bottleneck != want.stage {
				t.Errorf("got %+v, want %q to be slow", b, want.stage)
			}
		})
	}
}

func TestTheServersOwnViewExplainsItsClientsSlowCalls(t *testing.T) {
	r := Judge(slices.Concat(recordedSlowdown(t, "passive-commits"), recordedSlowdown(t, "passive-commits-server"))...)
	i := slices.IndexFunc(r.Findings, func(f diagnosis.Finding) bool { return f.Code == "nfs.slow-calls" })
	if r.Verdict.Code != "data.slow-commits" || i < 0 || r.Findings[i].CausedBy != r.Verdict.Code {
		t.Errorf("got %+v from %+v", r.Verdict, r.Findings)
	}
}

func TestEachFormatShowsTheStages(t *testing.T) {
	r := Judge(recordedSlowdown(t, "cap")...)
	for _, format := range render.Formats() {
		if !slices.Contains([]string{"text", "markdown", "html", "json"}, format.Name) {
			continue
		}
		var out strings.Builder
		if err := format.Write(&out, r, render.Options{}); err != nil {
			t.Fatal(err)
		}
		for _, want := range []string{"Where the time goes on /mnt/ib", "server threads", "server storage", "read-ahead 128 KiB"} {
			if !strings.Contains(out.String(), want) {
				t.Errorf("%s lacks %q", format.Name, want)
			}
		}
	}
}
