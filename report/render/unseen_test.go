package render

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const unseenCommand = "sha256sum --check SUMS"

func unseenReport(count int, name string) *diagnosis.Report {
	host := &facts.Host{}
	for i := range count {
		host.Gaps = append(host.Gaps, facts.Gap{
			What: fmt.Sprint(name, i), Reason: "it is cut short", Advice: "Check the copy:  " + unseenCommand, Asked: true,
		})
	}
	return diagnosis.Judge(nil, host)
}

func TestWhatWasNotSeenIsShownOnceWithItsStep(t *testing.T) {
	besideFault := sampleReport("eth0")
	besideFault.Unseen = unseenReport(2, "input").Unseen
	for _, format := range Formats() {
		if !slices.Contains([]string{"text", "markdown", "html"}, format.Name) {
			continue
		}
		for name, report := range map[string]*diagnosis.Report{"alone": unseenReport(2, "input"), "fault": besideFault} {
			page := written(t, format.Write, report)
			for _, want := range []string{"input0: it is cut short", "input1: it is cut short", unseenCommand} {
				if strings.Count(page, want) != 1 {
					t.Errorf("%s, %s: want %q once in:\n%s", format.Name, name, want, page)
				}
			}
		}
	}
}

func TestALongListOfUnseenIsFolded(t *testing.T) {
	report := unseenReport(30, "input")
	for _, format := range Formats() {
		if !slices.Contains([]string{"text", "markdown", "html"}, format.Name) {
			continue
		}
		var brief, verbose strings.Builder
		if format.Write(&brief, report, Options{}) != nil || format.Write(&verbose, report, Options{Verbose: true}) != nil {
			t.Fatal(format.Name, "cannot be written")
		}
		before, after, folded := strings.Cut(brief.String(), "26 more")
		if !folded || strings.Count(before, "cut short") != 4 || strings.Contains(after, "input29") != (format.Name == "html") {
			t.Errorf("%s:\n%s", format.Name, &brief)
		}
		if got := strings.Count(verbose.String(), "cut short"); got != 30 {
			t.Errorf("%s -v shows %d of 30", format.Name, got)
		}
	}
}

func TestTheNameOfWhatWasNotSeenStaysText(t *testing.T) {
	report := unseenReport(7, "<script>\x1b[2J")
	for _, format := range Formats() {
		page := written(t, format.Write, report)
		if strings.Contains(page, "\x1b") || format.Name != "text" && strings.Contains(page, "<script>") {
			t.Errorf("%s:\n%s", format.Name, page)
		}
	}
}
