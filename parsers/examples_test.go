package parsers_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

var checks = doctor.Checks()

func parse(t testing.TB, text string) []*facts.Host {
	t.Helper()
	hosts, err := parsers.Parse("input", text)
	if err != nil {
		t.Fatal(err)
	}
	return hosts
}

func analyze(t testing.TB, text string) *diagnosis.Report {
	t.Helper()
	return diagnosis.Judge(checks, parse(t, text)...)
}

func TestEveryExampleGivesItsFinding(t *testing.T) {
	for _, s := range signature.NewCatalogue(nil).Signatures {
		report := analyze(t, s.Example)
		var events []string
		for _, host := range report.Facts {
			for _, e := range host.Log.Events {
				events = append(events, e.Signature)
			}
		}
		if s.From == nil && !slices.Contains(events, s.ID) {
			t.Errorf("%s: its example is taken for %v", s.ID, events)
			continue
		}
		i := slices.IndexFunc(report.Findings, func(f diagnosis.Finding) bool { return f.Code == s.Record.Code })
		if i < 0 {
			t.Errorf("%s: got only the verdict %+v", s.ID, report.Verdict)
			continue
		}
		f := report.Findings[i]
		if isHarmless := report.Verdict.Status == diagnosis.StatusOK; isHarmless != (s.Severity == diagnosis.Info) {
			t.Errorf("%s: got the verdict %+v", s.ID, report.Verdict)
		}
		if len(f.Evidence) == 0 || !strings.Contains(s.Example, f.Evidence[0].Text) || strings.ContainsAny(f.Title, "{}") {
			t.Errorf("%s: got %+v", s.ID, f)
		}
	}
}

func FuzzAnalyze(f *testing.F) {
	for _, text := range scenarios(f) {
		f.Add(text.input)
	}
	f.Fuzz(func(t *testing.T, text string) {
		hosts, _ := parsers.Parse("input", text) // A refusal is a good answer too.
		for _, finding := range diagnosis.Judge(checks, hosts...).Findings {
			for _, source := range finding.Evidence {
				if last := strings.Count(text, "\n") + strings.Count(text, "\r") + 1; source.Line > last {
					t.Errorf("%s quotes line %d of %d", finding.Code, source.Line, last)
				}
			}
		}
	})
}
