package doctor

import (
	"encoding/json"
	"math/rand/v2"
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
	for _, name := range []string{"lab", "listings", "runs", "vendors"} {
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

// TestSplicedProgramsOutput has the scenarios run into each other, with lines lost and cut short.
func TestSplicedProgramsOutput(t *testing.T) {
	scenarios, random := programScenarios(t), rand.New(rand.NewPCG(1, 2))
	for range 30 {
		var text strings.Builder
		for range 60 {
			for line := range strings.Lines(string(scenarios[random.IntN(len(scenarios))].Data)) {
				switch random.IntN(8) {
				case 0:
				case 1:
					text.WriteString(line[:random.IntN(len(line))])
				default:
					text.WriteString(line)
				}
			}
		}
		judgeDamaged(t, text.String())
	}
}

func FuzzProgramsOutput(f *testing.F) {
	for _, scenario := range programScenarios(f) {
		f.Add(string(scenario.Data))
	}
	f.Fuzz(func(t *testing.T, text string) { judgeDamaged(t, text) })
}

func judgeDamaged(t *testing.T, text string) {
	t.Helper()
	hosts, _ := parsers.Parse("paste", text) // What was read before a refusal is judged too.
	report := Judge(hosts...)
	if _, err := json.Marshal(report); err != nil {
		t.Error(err)
	}
	for _, finding := range report.Findings {
		if strings.Contains(finding.Title, "%!") && !strings.Contains(text, "%!") {
			t.Errorf("%s has the title %q", finding.Code, finding.Title)
		}
	}
}
