package demo

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

// marked returns the words of each item of the page's lists of that class which is drawn as wrong.
func marked(page *html.Node, list string) (items []string) {
	hasClass := func(node *html.Node, wanted ...string) bool {
		return slices.ContainsFunc(node.Attr, func(a html.Attribute) bool {
			return a.Key == "class" && slices.ContainsFunc(strings.Fields(a.Val), func(class string) bool {
				return slices.Contains(wanted, class)
			})
		})
	}
	for node := range page.Descendants() {
		if !hasClass(node, "fault", "warning") || !hasClass(node.Parent, list) && !hasClass(node, list) {
			continue
		}
		var words []string
		for part := range node.Descendants() {
			if part.Type == html.TextNode {
				words = append(words, strings.Fields(part.Data)...)
			}
		}
		items = append(items, strings.Join(words, " "))
	}
	return items
}

func pageOf(t *testing.T, r *diagnosis.Report) *html.Node {
	t.Helper()
	formats := render.Formats()
	format := formats[slices.IndexFunc(formats, func(f render.Format) bool { return f.Name == "html" })]
	var out strings.Builder
	if err := format.Write(&out, r, render.Options{}); err != nil {
		t.Fatal(err)
	}
	page, err := html.Parse(strings.NewReader(out.String()))
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func TestEachRecordingGetsItsVerdictAndItsPicturesAgree(t *testing.T) {
	wants := map[string]struct {
		code string
		// marks matches the one item that each picture blames. A picture that is not named blames none.
		marks map[string]string
	}{
		"broken-path": {"network.path-mtu", map[string]string{"path": "^fabric"}},
		"slow-disk":   {"data.slow-storage", map[string]string{"path": "^server", "stages": "server storage"}},
		"outage":      {"port.down", map[string]string{"path": "^RDMA device"}},
		"bad-hop":     {"network.path-mtu", map[string]string{"path": "^fabric", "route": "drops packets"}},
		"firewall":    {"network.firewall", map[string]string{"path": "^client's network"}},
		"dead-rail":   {"network.server-unreachable", map[string]string{"path": `^NFS client .* server 192\.0\.2\.11:`}},
	}
	for _, recording := range Recordings {
		t.Run(recording.Name, func(t *testing.T) {
			hosts, err := recording.Hosts()
			if err != nil {
				t.Fatal(err)
			}
			report, want := doctor.Judge(hosts...), wants[recording.Name]
			if want.code == "" || string(report.Verdict.Code) != want.code {
				t.Fatalf("got %+v, want %q", report.Verdict, want.code)
			}
			page := pageOf(t, report)
			for _, picture := range []string{"path", "route", "stages"} {
				got, pattern := marked(page, picture), want.marks[picture]
				if len(got) != min(len(pattern), 1) || got != nil && !regexp.MustCompile(pattern).MatchString(got[0]) {
					t.Errorf("the picture %q marks %q, want %q", picture, got, pattern)
				}
			}
		})
	}
}
