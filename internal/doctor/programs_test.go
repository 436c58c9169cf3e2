package doctor

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

// mishaps are what happens to a program's output on its way into a request for help.
var mishaps = map[string]func(string) string{
	"clean":      func(text string) string { return text },
	"quoted":     func(text string) string { return regexp.MustCompile(`(?m)^`).ReplaceAllString(text, "> > ") },
	"unindented": func(text string) string { return regexp.MustCompile(`(?m)^[ \t]+`).ReplaceAllString(text, "") },
	"collapsed":  func(text string) string { return regexp.MustCompile(`[ \t]+`).ReplaceAllString(text, " ") },
	"spaced out": func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n\r\n") },
	"in prose": func(text string) string {
		return "Hello,\n\nthis is what I see:\n\n```\n" + text + "```\n\nWhat could be the matter?\n"
	},
	"wrapped": func(text string) string {
		return regexp.MustCompile(`(?m)([^\n]{1,72})(?: +|$)\n?`).ReplaceAllString(strings.ReplaceAll(text, "\t", "    "), "$1\n")
	},
}

// programScenarios returns texts whose first line is "want STATUS [CODE[: WORDS OF THE SUMMARY]]".
func programScenarios(t testing.TB) (scenarios []txtar.File) {
	t.Helper()
	for _, name := range []string{"lab", "listings", "runs"} {
		archive, err := txtar.ParseFile(filepath.Join("testdata", "programs", name+".txtar"))
		if err != nil {
			t.Fatal(err)
		}
		scenarios = append(scenarios, archive.Files...)
	}
	return scenarios
}

func TestVerdictsOnProgramsOutput(t *testing.T) {
	for _, scenario := range programScenarios(t) {
		want, text, _ := strings.Cut(strings.TrimPrefix(string(scenario.Data), "want "), "\n")
		want, words, _ := strings.Cut(want, ": ")
		t.Run(scenario.Name, func(t *testing.T) {
			for mishap, alter := range mishaps {
				hosts, err := parsers.Parse("paste", alter(text))
				if err != nil {
					t.Fatal(err)
				}
				v := Judge(hosts...).Verdict
				if got := strings.TrimSpace(string(v.Status) + " " + string(v.Code)); got != want || !strings.Contains(v.Summary, words) {
					t.Errorf("%s: got %s: %s\nwant %s: %s", mishap, got, v.Summary, want, words)
				}
			}
		})
	}
}

// FuzzProgramsOutput takes the checks through the facts that damaged output gives.
func FuzzProgramsOutput(f *testing.F) {
	for _, scenario := range programScenarios(f) {
		f.Add(string(scenario.Data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		hosts, _ := parsers.Parse("paste", text) // What was read before a refusal is judged too.
		for _, finding := range Judge(hosts...).Findings {
			if strings.Contains(finding.Title, "%!") && !strings.Contains(text, "%!") {
				t.Errorf("%s has the title %q", finding.Code, finding.Title)
			}
		}
	})
}
