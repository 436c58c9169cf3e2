package collect

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/fleet"
)

// report is laid out as -o json does it.
func report(host, status string) string {
	return fmt.Sprintf(`{
  "schema": 1,
  "host": %q,
  "time": "2026-03-03T10:00:00Z",
  "verdict": {
    "status": %q,
    "summary": "a \"}\" and a \\"
  },
  "findings": [
    {
      "code": "a.b"
    }
  ]
}
`, host, status)
}

func compact(text string) string {
	var b bytes.Buffer
	_ = json.Compact(&b, []byte(text))
	return b.String()
}

func lines(text string, from, to int) string {
	all := slices.Collect(strings.Lines(text))
	return strings.Join(all[from:min(to, len(all))], "")
}

func labeled(label, text string) string {
	return label + ": " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+label+": ") + "\n"
}

func interleaved(texts ...string) string {
	var all strings.Builder
	for more := true; more; {
		more = false
		for i, text := range texts {
			if line, rest, found := strings.Cut(text, "\n"); found {
				all.WriteString(line + "\n")
				texts[i], more = rest, true
			}
		}
	}
	return all.String()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// outline lists the members in order, each with its status or its problem.
func outline(roll fleet.Roll) []string {
	var all []string
	for _, m := range roll.Members {
		if m.Report != nil {
			all = append(all, m.Name+" "+string(m.Report.Verdict.Status))
		} else {
			all = append(all, m.Name+": "+m.Problem)
		}
	}
	slices.Sort(all)
	return all
}

func readText(text string, expected ...string) fleet.Roll {
	return Read(context.Background(), Options{Inputs: []string{"-"}, Stdin: strings.NewReader(text), Expected: expected, Judge: judge})
}

func judge(hosts ...*facts.Host) *diagnosis.Report { return diagnosis.Judge(nil, hosts...) }

const rule = "---------------\n"

// The launchers' own lines are as ClusterShell 1.9 and pdsh 2.34 print them.
func TestStreams(t *testing.T) {
	ok, bad := report("a", "ok"), report("b", "fault")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(ok + bad)
	both := []string{"a ok", "b fault"}
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"one after another":   {ok + bad, both},
		"one a line":          {compact(ok) + "\n" + compact(bad), both},
		"on one line":         {compact(ok) + compact(bad), both},
		"in a list":           {"[\n" + ok + ",\n" + bad + "]\n", both},
		"in a list on a line": {"[" + compact(ok) + "," + compact(bad) + "]", both},
		"not indented":        {strings.ReplaceAll(ok+bad, "  ", ""), both},
		"from Windows":        {"\ufeff" + strings.ReplaceAll(ok+bad, "\n", "\r\n"), both},
		"from PowerShell":     {utf16, both},
		"after a banner":      {"Welcome: friend\n[sudo] password\n" + ok + bad, both},
		"the first cut short": {lines(ok, 0, 6) + bad, []string{"a: its report is cut short", "b fault"}},
		"a line cut short":    {compact(ok)[:60] + "\n" + compact(bad), []string{"a: its report is cut short", "b fault"}},
		"no beginning":        {lines(ok, 3, 99) + bad, []string{"b fault", "stdin: its report lacks its beginning"}},
		"a line lost":         {lines(ok, 0, 9) + `"x"` + "\n" + lines(ok, 9, 99), []string{"a: its report is not valid JSON"}},
		"other JSON":          {`{"a": 1}`, []string{"stdin: its JSON is no report of nfsrdma-doctor"}},
		"an unknown status":   {report("a", "fine"), []string{"a: its JSON is no report of nfsrdma-doctor"}},
		"a later schema": {`{"schema": 2, "host": "a", "verdict": []}`,
			[]string{"a: its report has schema 2, which needs a newer nfsrdma-doctor here"}},
		"the same run twice": {ok + ok, []string{"a ok"}},
		"two runs on a host": {ok + report("a", "fault"), []string{"a ok", "a+1 fault"}},

		"clush": {
			interleaved(labeled("n1", ok), labeled("n2", bad)) + "clush: n2: exited with exit code 2\n", []string{"n1 ok", "n2 fault"}},
		"clush in colour": {labeled("\x1b[94mn1", strings.ReplaceAll("\x1b[0m"+ok, "\n ", "\n\x1b[0m ")), []string{"n1 ok"}},
		"addresses":       {labeled("2001:db8::1", ok) + labeled("root@192.0.2.1", bad), []string{"192.0.2.1 fault", "2001:db8::1 ok"}},
		"a message inside a report": {
			labeled("n1", lines(ok, 0, 4)+"Warning: Permanently added 'n1' (ED25519)\n[sudo] x\n2026-03-03 hello\n"+lines(ok, 4, 99)), []string{"n1 ok"}},
		"clush fails": {
			labeled("n1", ok) + labeled("n5", lines(ok, 0, 5)) +
				"n2: Banner\nn2: ssh: connect to host n2 port 22: No route to host\nclush: n2: exited with exit code 255\nclush: n[3-5]: command timeout\n",
			[]string{
				"n1 ok", "n2: ssh: connect to host HOST port 22: No route to host; exited with exit code 255",
				"n3: command timeout", "n4: command timeout", "n5: its report is cut short",
			}},
		"clush -b": {
			"n4: bash: nfsrdma-doctor: command not found\n" + rule + "n[1-2] (2)\n" + rule + ok + rule + "n3\n" + rule + bad +
				"clush: n3: exited with exit code 2\nclush: n[4-5] (2): exited with exit code 127\n",
			[]string{"n1 ok", "n2 ok", "n3 fault", "n4: bash: nfsrdma-doctor: command not found; exited with exit code 127", "n5: exited with exit code 127"}},
		"clush -bL": {
			labeled("n[1-2]", lines(ok, 0, 2)) + labeled("n1", lines(ok, 2, 6)) + labeled("n2", lines(bad, 2, 6)) + labeled("n[1-2] (2)", lines(ok, 6, 99)),
			[]string{"n1 ok", "n2 fault"}},
		"clush's progress meter": {
			"clush:  0/2\r          \rn2: oops\nclush: 1/2\r          \rclush: 2/2\r" + rule + "n1\n" + rule + ok, []string{"n1 ok", "n2: oops"}},
		"pasted in a ticket": {strings.NewReplacer("\n", "  \n", "  ", "\u00a0 ").Replace(rule + "n[1-2] (2)\n" + rule + ok), []string{"n1 ok", "n2 ok"}},
		"a number as text":   {strings.Replace(ok, "1,", `"1",`, 1), []string{"a: its report was altered: schema cannot be a string"}},
		"dshbak -c":          {"-" + rule + "n[1,3]\n-" + rule + ok, []string{"n1 ok", "n3 ok"}},
		"pdsh": {
			labeled("login", bad) + "pdsh@admin: login: ssh exited with exit code 2\npdsh@admin: store: command timeout\n",
			[]string{"login fault", "store: command timeout"}},
		"srun --label": {
			interleaved(labeled(" 9", ok), labeled("10", bad)) + "srun: error: b: task 10: Exited with exit code 2\nsrun: error: c: task 11: Killed\n",
			[]string{"a ok", "b fault", "c: task 11: Killed"}},
		"Ansible's words":         {`n1: Data could not be sent to remote host "n1". Sorry`, []string{`n1: Data could not be sent to remote host "HOST". Sorry`}},
		"a crash":                 {labeled("n1", "panic: oh\n\ngoroutine 1:\n\tmain.go:1\n"), []string{"n1: panic: oh"}},
		"no host has the program": {"login: not found\nstore: not found\n", []string{"login: not found", "store: not found"}},
		"text reports":            {labeled("n1", "ok adapter\nOK\n"), []string{"n1: OK"}},
	} {
		if diff := cmp.Diff(c.want, outline(readText(c.text))); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestExpectedHosts(t *testing.T) {
	const absent = ": it is expected, and no input mentions it"
	for _, c := range []struct {
		text     string
		expected string
		want     []string
	}{
		{report("n1", "ok"), "n1 n2 n2", []string{"n1 ok", "n2" + absent}},
		{report("N1.example.org", "ok"), "n1", []string{"N1.example.org ok"}},
		{labeled("n1", report("x", "ok")), "n1.example.org", []string{"n1 ok"}},
		{labeled("n1-ib", report("n1", "ok")), "n1", []string{"n1-ib ok"}},
		{report("n1", "ok"), "n1.east n1.west", []string{"n1 ok", "n1.west" + absent}},
		{report("n1.east", "ok"), "n1.west", []string{"n1.east ok", "n1.west" + absent}},
		{labeled("192.0.2.1", report("x", "ok")), "192.0.2.2", []string{"192.0.2.1 ok", "192.0.2.2" + absent}},
		{"clush: n1: command timeout\n", "n1", []string{"n1: command timeout"}},
		{"", "n1", []string{"n1" + absent}},
	} {
		if diff := cmp.Diff(c.want, outline(readText(c.text, strings.Fields(c.expected)...))); diff != "" {
			t.Errorf("expecting %s:\n%s", c.expected, diff)
		}
	}
}

func TestFolder(t *testing.T) {
	archive, err := bundle.Bundle{Format: bundle.Format, Hosts: []*facts.Host{{Name: "saved"}}}.Pack(
		bundle.File{Name: "report.json", Content: []byte(report("saved", "ok"))})
	must(t, err)
	dir, elsewhere := t.TempDir(), filepath.Join(t.TempDir(), "latest")
	for name, content := range map[string]string{
		"n1.json": report("n1", "ok"), "n1.err": "a warning\n", ".n1.json.tmp": "{",
		"n2.json": "", "n2.err": "ssh: connect to host n2 port 22: Connection refused\n",
		"n3":      "mount.nfs: oh no\n",
		"n4.json": report("localhost", "ok"), "n5.json": report("localhost", "ok"),
		"n6.tar.gz": string(archive), "n7.tar.gz": string(archive[:len(archive)-6]),
		"summary.json": `{"schema": 1, "verdict": {"status": "ok"}, "groups": []}`,
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	must(t, os.WriteFile(elsewhere, []byte(report("n8", "warning")), 0o600))
	must(t, os.Symlink(elsewhere, filepath.Join(dir, "n8.json")))
	must(t, os.Symlink("gone", filepath.Join(dir, "n9.json")))
	roll := Read(t.Context(), Options{Inputs: []string{dir, filepath.Join(dir, "n0.json")}, Judge: judge})
	got := outline(roll)
	for i := range got {
		got[i], _, _ = strings.Cut(got[i], ";")
	}
	want := []string{
		"n0: its file cannot be read: no such file or directory", "n1 ok", "n2: ssh: connect to host HOST port 22: Connection refused",
		"n3: mount.nfs: oh no", "n4 ok", "n5 ok", "n7: its file cannot be read: the bundle is damaged or cut short", "n8 warning",
		"n9: its file cannot be read: no such file or directory", "saved unknown",
	}
	if diff := cmp.Diff(want, got); diff != "" || len(roll.Notes) != 2 {
		t.Errorf("notes %q\n%s", roll.Notes, diff)
	}
}

func TestFoldedLabelsCannotMultiplyWithoutEnd(t *testing.T) {
	roll := readText("n[1-5000]: {" + strings.Repeat(" ", 1<<20) + "}\n")
	if got := outline(roll); !slices.Contains(got, "stdin: its file cannot be read: "+errTooMuch.Error()) {
		t.Errorf("got %d members", len(got))
	}
}

func TestInterruptedReadIsIncomplete(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if roll := Read(ctx, Options{Inputs: []string{"-"}, Stdin: strings.NewReader(report("a", "ok"))}); !roll.Incomplete {
		t.Errorf("got %+v", roll)
	}
}

// Whatever other hosts print, they neither hide a host's report nor make two members of one name.
func FuzzStream(f *testing.F) {
	for _, seed := range []string{
		report("a", "ok"), labeled("n1", lines(report("a", "ok"), 0, 5)), rule + "n[1-2] (2)\n" + rule + compact(report("a", "ok")),
		"clush: n[3-5] (3): command timeout\npdsh@x: n1: gone\n 1: {\n", "a+1: {}\na: {}{}\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, noise string) {
		witness := labeled("witness", report("witness", "fault"))
		roll := readText(lines(witness, 0, 5) + noise + "\n" + lines(witness, 5, 99))
		seen := map[string]bool{}
		for _, m := range roll.Members {
			if seen[m.Name] || m.Name == "" || (m.Report == nil) == (m.Problem == "") {
				t.Fatalf("member %+v among %q", m, outline(roll))
			}
			seen[m.Name] = true
		}
		if !strings.Contains(noise, "witness") && !slices.Contains(outline(roll), "witness fault") {
			t.Fatalf("got %q", outline(roll))
		}
		if c := fleet.Compare(roll); len(c.Hosts) != len(roll.Members) {
			t.Fatalf("%d hosts of %d members", len(c.Hosts), len(roll.Members))
		}
	})
}
