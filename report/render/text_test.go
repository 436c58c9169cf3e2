package render

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// sampleReport has one of everything. name stands wherever a log, a path or a peer supplies text.
func sampleReport(name string) *diagnosis.Report {
	spare := &diagnosis.Condition{Code: "port.down", Explanation: "No route uses it."}
	mtu := &diagnosis.Condition{
		Code: "network.path-mtu", Side: diagnosis.Fabric,
		Explanation: "Something on the path drops jumbo frames, so small files work while large ones hang for ever.",
		Fix: []diagnosis.Step{
			{Text: "Set MTU 9000 on every switch port."},
			{Text: "Or lower it here", Command: "ip link set {interface} mtu 1500"},
		},
	}
	failed := &diagnosis.Condition{
		Code: "traffic.transfer-failed", Explanation: "Nothing acknowledged the message.", CausedBy: []*diagnosis.Condition{mtu},
	}
	r := diagnosis.Judge([]diagnosis.Check{
		{For: spare, Run: func(p *diagnosis.Pass) {
			p.Vouch("ACTIVE; no new errors")
			p.Report(diagnosis.Sighting{Severity: diagnosis.Info, Title: "Spare port " + name + " is down"})
		}},
		{For: mtu, Run: func(p *diagnosis.Pass) {
			p.Report(diagnosis.Sighting{
				Title:    "Messages of 1,024 bytes arrive, 2,048 bytes never do",
				Evidence: []facts.Source{{Name: name, Line: 12, Text: "status 12 on " + name}},
				Names:    diagnosis.Names{"interface": name},
			})
			p.Show(diagnosis.Table{Title: "Sizes", Columns: []string{"bytes", "result"}, Rows: [][]string{{"1,024", "ok"}, {"2,048", name}}, Detail: true})
			p.Measure("largest_message_bytes", 1024, map[string]string{"interface": name})
		}},
		{For: failed, Run: func(p *diagnosis.Pass) {
			p.Report(diagnosis.Sighting{Title: "Retry limit reached", Count: 3})
		}},
		{For: &diagnosis.Condition{Code: "data.read"}, Run: func(p *diagnosis.Pass) { p.Skip("large reads would hang this mount") }},
	}, &facts.Host{Name: "client", Role: facts.RoleClient})
	r.Targets = []diagnosis.Target{{
		Name: "/mnt/" + name, Host: "client", Server: "192.0.2.1", Export: "/export", Version: "4.2", Protocol: "rdma",
		Path: []string{name, "rxe0 port 1 (RoCE v2, MTU 4096)", "192.0.2.1:20049"},
	}}
	return r
}

func compareGolden(t *testing.T, name string, got []byte) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), string(got)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", path, diff)
	}
}

func TestTextGolden(t *testing.T) {
	for name, options := range map[string]Options{
		"pipe.txt": {}, "terminal.txt": {Marks: true, Width: 72}, "verbose.txt": {Verbose: true},
	} {
		var out bytes.Buffer
		if err := Text(&out, sampleReport("eth0"), options); err != nil {
			t.Fatal(err)
		}
		compareGolden(t, name, out.Bytes())
	}
}

func TestNoFormatLetsTerminalEscapesThrough(t *testing.T) {
	const hostile = "a\x1b[2J\u009b31m\r\u202eb\xff"
	for _, format := range Formats() {
		var out bytes.Buffer
		if err := format.Write(&out, withNights(sampleReport(hostile), hostile, 2, 2), Options{Verbose: true, Width: 80}); err != nil {
			t.Fatal(err)
		}
		if strings.ContainsAny(out.String(), "\x1b\u009b\r\u202e") || bytes.IndexByte(out.Bytes(), 0xff) >= 0 {
			t.Errorf("%s: %q", format.Name, out.String())
		}
	}
}
