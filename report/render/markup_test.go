package render

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func written(t *testing.T, write func(io.Writer, *diagnosis.Report, Options) error, r *diagnosis.Report) string {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out, r, Options{Verbose: true}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestMarkdownAndMetricsGolden(t *testing.T) {
	r := sampleReport("eth0")
	r.Time = time.Unix(1700000000, 0).UTC()
	r.Findings[0].Runbook = "https://wiki.example.com/nfs/network.path-mtu"
	compareGolden(t, "report.md", []byte(written(t, Markdown, r)))
	compareGolden(t, "report.prom", []byte(written(t, Prometheus, r)))
}

func TestASeriesNeverRepeats(t *testing.T) {
	r := sampleReport(`a"b\c`)
	r.Findings = append(r.Findings, r.Findings[0])
	lines := strings.Split(written(t, Prometheus, r), "\n")
	if slices.Sort(lines); len(slices.Compact(slices.Clone(lines))) != len(lines) {
		t.Errorf("a line repeats in %q", lines)
	}
	if want := `nfsrdma_doctor_largest_message_bytes{interface="a\"b\\c"} 1024`; !slices.Contains(lines, want) {
		t.Errorf("no %s in %q", want, lines)
	}
}

// elements lists a page's elements with the names of their attributes, as a browser would parse them.
func elements(t *testing.T, page string) []string {
	t.Helper()
	document, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for node := range document.Descendants() {
		if node.Type == html.ElementNode && node.Data != "code" {
			name := node.Data
			for _, attribute := range node.Attr {
				name += " " + attribute.Key
			}
			all = append(all, name)
		}
	}
	return all
}

func TestForeignTextAddsNoMarkup(t *testing.T) {
	asATicket := func(w io.Writer, r *diagnosis.Report, _ Options) error {
		tracker := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
		return tracker.Convert([]byte(written(t, Markdown, r)), w)
	}
	for _, write := range []func(io.Writer, *diagnosis.Report, Options) error{asATicket, htmlReport} {
		want := elements(t, written(t, write, withLadder(withNights(sampleReport("eth0"), "eth0", 2, 2), "eth0")))
		for _, name := range []string{
			`<script>alert(1)</script>`, `"><img src=x onerror=y>`, "```\n# title", "`<b>`", "a|b|c", `\`, "*a*_b_~~c~~", "[a](b)", "![a](b)",
			"http://example.com", "www.example.com/|<b>", "a@example.com", "&lt;b&gt;", "1.", "</style></title>",
		} {
			r := withLadder(withNights(sampleReport(name), name, 2, 2), name)
			if diff := cmp.Diff(want, elements(t, written(t, write, r))); diff != "" {
				t.Errorf("%q (-want +got):\n%s", name, diff)
			}
		}
	}
}

func withLadder(r *diagnosis.Report, name string) *diagnosis.Report {
	lost := facts.Attempt{Size: 2048, Took: time.Second, Failure: &facts.CallFailure{TimedOut: true}}
	r.Facts[0].Targets = []facts.Target{{Name: name, Probe: &facts.Probe{
		ToServer: facts.Climb{Steps: []facts.Attempt{{Size: 32, Took: time.Second}, {Size: 1024, Took: time.Second}, lost, lost}},
	}}}
	return r
}

func TestThePicturesShowTheFault(t *testing.T) {
	page := written(t, htmlReport, withLadder(sampleReport("eth0"), "/mnt/eth0"))
	for _, want := range []string{
		`<li class="fault root">` + "\n" + `<span class="layer"><span class="sign" role="img" aria-label="fault"></span>network<`,
		`<li class="fault root">` + "\n" + `<small><span class="sign" role="img" aria-label="fault"></span>fabric<`,
		`class="rung ok" style="left:50%"`, // 2^10 on an axis that ends at 2^20
		`class="rung failed fault" style="left:55%"`,
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
	for _, element := range elements(t, page) {
		if strings.Contains(element, " src") || strings.Contains(element, " href") || element == "script" {
			t.Errorf("the page is not self-contained: <%s>", element)
		}
	}
}

func TestATraceWithoutTimesIsDrawnByItsLines(t *testing.T) {
	task := func(from, to int) facts.Task {
		return facts.Task{Outcome: facts.TaskOK, Steps: []facts.Step{{Source: facts.Source{Line: from}}, {Source: facts.Source{Line: to}}}}
	}
	tasks := []facts.Task{task(10, 20), task(30, 50)}
	picture := traceTimeline(diagnosis.Trace{Suspects: []diagnosis.Suspect{{Task: tasks[1]}}}, tasks)
	if b := picture.Bars[1]; b.At != 50 || b.Width != 50 || !b.Failed || picture.Bars[0].Failed || picture.Ticks[4].Label != "line 50" {
		t.Errorf("%+v", picture)
	}
}

func TestAnAddressBecomesCodeWithoutItsFullStop(t *testing.T) {
	if got, want := prose("Write to a@example.com."), "Write to `a@example.com`."; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
