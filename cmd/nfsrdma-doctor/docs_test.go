package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/demo"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/reference"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

var updateDocs = flag.Bool("update-docs", false, "rewrite the generated parts of the manual")

const repository = "../../"

func readPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// eachMatch visits the first group of each match in the manual.
func eachMatch(t *testing.T, pattern string, visit func(page, text string)) {
	t.Helper()
	pages, _ := filepath.Glob(repository + "docs/*.md")
	found := false
	for _, page := range append(pages, repository+"README.md") {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(readPage(t, page), -1) {
			found = true
			visit(page, match[1])
		}
	}
	if !found {
		t.Errorf("the manual has nothing like %s", pattern)
	}
}

func TestTheManualsCommandsParse(t *testing.T) {
	eachMatch(t, "(?m)(?:^|[ `'])nfsrdma-doctor +((?:diagnose|analyze|verify|ping|traffic|watch|fleet|explain|demo|version|path|top|diff)\\b[^\n`|#>;(]*)", func(page, line string) {
		if strings.HasSuffix(page, "commands.md") {
			return // its usage lines are not examples
		}
		cmd, rest, err := newRootCommand().Find(strings.Fields(strings.NewReplacer("'", "", `"`, "").Replace(line)))
		if err == nil {
			err = cmd.ParseFlags(rest)
		}
		if err != nil {
			t.Errorf("%s: %s: %v", page, line, err)
		}
	})
}

func TestTheManualsCodesExist(t *testing.T) {
	eachMatch(t, "`((?:adapter|modules|verbs|port|network|traffic|rpc|nfs|data|tool)\\.[a-z0-9-]+)`", func(page, code string) {
		isProgramOrFile := slices.Contains([]string{"rpc.nfsd", "rpc.mountd", "nfs.conf", "modules.dep"}, code)
		if !isProgramOrFile && (condition.ByCode(code) == nil || condition.Successors(code) != nil) {
			t.Errorf("%s: no condition has the code %s", page, code)
		}
	})
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	punctuation := regexp.MustCompile(`[^\w\n #-]`)
	eachMatch(t, `\]\(([^):]+)\)`, func(page, link string) {
		file, anchor, _ := strings.Cut(link, "#")
		target := page
		if file != "" {
			target = filepath.Join(filepath.Dir(page), file)
		}
		if _, err := os.Stat(target); err != nil {
			t.Errorf("%s: %v", page, err)
		} else if anchor != "" {
			headings := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(readPage(t, target)), ""), " ", "-")
			if !strings.Contains(headings, "#-"+anchor+"\n") {
				t.Errorf("%s: no heading for %s", page, link)
			}
		}
	})
}

func TestTheManualsSiteFilesLoad(t *testing.T) {
	eachMatch(t, "(?s)```yaml\n((?:version:|- code:).*?)```", func(page, text string) {
		path := filepath.Join(t.TempDir(), "site.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		files := doctor.SiteFiles{Expect: path}
		if strings.HasPrefix(text, "- code:") {
			files = doctor.SiteFiles{Rules: path}
		}
		if _, err := doctor.LoadSite(t.Context(), files); err != nil {
			t.Errorf("%s: %v", page, err)
		}
	})
}

func TestGeneratedPagesAreCurrent(t *testing.T) {
	for page, want := range map[string]string{
		"README.md": readmeWithDemo(t), "docs/commands.md": commandReference(), "docs/findings.md": findingReference(),
	} {
		if *updateDocs {
			if err := os.WriteFile(repository+page, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if diff := cmp.Diff(want, readPage(t, repository+page)); diff != "" {
			t.Errorf("%s is out of date; run 'make generate'\n%.600s", page, diff)
		}
	}
}

// readmeWithDemo puts the demo's report, as a terminal shows it, in place of the README's.
func readmeWithDemo(t *testing.T) string {
	t.Helper()
	hosts, err := demo.Default.Hosts()
	if err != nil {
		t.Fatal(err)
	}
	var report strings.Builder
	if err := render.Text(&report, doctor.Judge(hosts...), render.Options{Marks: true, Width: 120}); err != nil {
		t.Fatal(err)
	}
	const prompt = "# nfsrdma-doctor diagnose /mnt/ib\n"
	before, rest, _ := strings.Cut(readPage(t, repository+"README.md"), prompt)
	_, after, _ := strings.Cut(rest, "```")
	return before + prompt + report.String() + "```" + after
}

func findingReference() string {
	page := "# Findings\n\nEach code names one thing that can be wrong. `nfsrdma-doctor explain CODE` gives its explanation, its fix and\n" +
		"the log messages that lead to it. `explain NUMBER` decodes a status, and `explain -o markdown` prints all of it for a wiki.\n" +
		"The severity is the usual one: a finding that recovered, or that a passing test outranks, counts for less.\n"
	findings := reference.New(parsers.Rules{}, nil).Findings
	for i, f := range findings {
		if i == 0 || f.Layer != findings[i-1].Layer {
			page += fmt.Sprintf("\n## %s\n\n| Code | Severity | Meaning |\n|---|---|---|\n", f.Layer)
		}
		page += fmt.Sprintf("| `%s` | %s | %s |\n", f.Code, f.Severity, f.Summary)
	}
	return page
}

func commandReference() string {
	page := "# Commands\n\nThis is the program's own `--help`. [Reports](reports.md) has the output formats and the exit statuses.\n" +
		"A size such as `1M` means what it does to dd, and a bare number of time is seconds.\n"
	var describe func(*cobra.Command)
	describe = func(parent *cobra.Command) {
		for _, cmd := range parent.Commands() {
			switch {
			case cmd.Hidden || cmd.Name() == "completion":
			case cmd.HasSubCommands():
				describe(cmd)
			default:
				text := strings.Join([]string{cmd.UseLine(), cmd.Long, cmd.LocalFlags().FlagUsagesWrapped(120)}, "\n\n")
				page += fmt.Sprintf("\n## %s\n\n%s.\n\n```\n%s\n```\n", strings.TrimPrefix(cmd.CommandPath(), "nfsrdma-doctor "), cmd.Short, strings.TrimSpace(text))
			}
		}
	}
	describe(newRootCommand())
	return page
}
