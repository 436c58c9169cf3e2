package parsers_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// A scenario is a file in an archive of testdata/logs. Its first line is "want STATUS CODE", which
// "; words" may follow that the root finding must say. The rest is the input.
type scenario struct{ name, verdict, says, input string }

func scenarios(t testing.TB) []scenario {
	t.Helper()
	paths, _ := filepath.Glob("testdata/logs/*.txtar")
	var all []scenario
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			want, input, _ := strings.Cut(string(file.Data), "\n")
			verdict, says, _ := strings.Cut(strings.TrimPrefix(want, "want "), "; ")
			all = append(all, scenario{file.Name, verdict, says, input})
		}
	}
	if len(all) == 0 {
		t.Fatal("no scenarios")
	}
	return all
}

func verdictOf(r *diagnosis.Report) string {
	return strings.TrimSpace(fmt.Sprint(r.Verdict.Status, " ", r.Verdict.Code))
}

func TestScenarios(t *testing.T) {
	for _, s := range scenarios(t) {
		report := analyze(t, s.input)
		said := ""
		if len(report.Findings) > 0 {
			f := report.Findings[0]
			said = fmt.Sprintf("%s (%s, %s, %d times) %s %s",
				f.Title, f.Side, f.Confidence, f.Count, f.Explanation, f.Fix)
		}
		if got := verdictOf(report); got != s.verdict || !strings.Contains(said, s.says) {
			t.Errorf("%s: got %s: %s\nwant %s: %s", s.name, got, said, s.verdict, s.says)
		}
	}
}
