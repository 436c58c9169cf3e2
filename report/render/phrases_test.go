package render

import (
	"io"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

func TestEachFormatShowsStepsAndOtherHosts(t *testing.T) {
	r := sampleReport("eth0")
	r.Findings[0].AlsoSeenOn = []string{"node1", "node2", "node3"}
	r.Findings[0].Steps = []diagnosis.Step{{Text: "Look", Command: "echo a:  b", Host: diagnosis.Server}}
	for command, write := range map[string]func(io.Writer, *diagnosis.Report, Options) error{
		"look:  echo a:  b": Text, "   echo a:  b\n": Markdown, ">echo a:  b</code>": htmlReport,
	} {
		var out strings.Builder
		if err := write(&out, r, Options{}); err != nil {
			t.Fatal(err)
		}
		got := strings.ReplaceAll(out.String(), `\`, "")
		for _, want := range []string{command, "On the server, look:", "node[1-3]"} {
			if !strings.Contains(got, want) {
				t.Errorf("%q is missing from:\n%s", want, got)
			}
		}
	}
}

func TestALayerNamesItsHostAmongSeveral(t *testing.T) {
	r := sampleReport("eth0")
	layer := diagnosis.LayerResult{Layer: diagnosis.Network, Status: diagnosis.StatusFault, Summary: r.Findings[0].Title}
	if got := describeLayer(r, layer); got != layer.Summary {
		t.Errorf("of one host: %s", got)
	}
	r.Host = ""
	if got := describeLayer(r, layer); got != "client: "+layer.Summary {
		t.Errorf("of several: %s", got)
	}
}
