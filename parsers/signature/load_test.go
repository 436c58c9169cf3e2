package signature

import (
	"strings"
	"testing"
)

const goodRule = `- code: port.site-flap
  summary: A leaf switch flaps
  meaning: Rack 4 has an old switch.
  fix: [Call the network team.]
  pattern: 'leafmon: port (?P<port>\d+) flaps'
  example: "leafmon: port 7 flaps"
`

func TestBuiltInFilesAreValid(t *testing.T) {
	files, _ := data.ReadDir("data")
	for _, file := range files {
		text, _ := data.ReadFile("data/" + file.Name())
		records, err := Load(file.Name(), text)
		if err != nil {
			t.Error(err)
		}
		for _, r := range records {
			if !strings.HasPrefix(file.Name(), string(r.Condition.Layer())) {
				t.Errorf("%s does not belong in %s", r.Code, file.Name())
			}
		}
	}
}

func TestBuiltInRecordsLeaveAdviceAndCausesToTheCatalogue(t *testing.T) {
	seen := map[string]bool{}
	for _, r := range BuiltIn() {
		if r.Declared || r.Code != r.Condition.Code || seen[r.Code] {
			t.Errorf("%s is not in the catalogue, is retired, or has two records", r.Code)
		}
		seen[r.Code] = true
		if r.Summary != "" || r.Symptom || r.CausedBy != nil || r.Explains != nil {
			t.Errorf("%s says what its condition should", r.Code)
		}
		for _, s := range r.Messages {
			if s.HasOwnAdvice() {
				t.Errorf("%s has a meaning or a fix: put it in the condition or a variant", s.ID)
			}
		}
	}
}

func TestMistakesAreReportedWithTheirLine(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"summary:", "headline:", `rules:2: there is no key "headline"`},
		{"port.site", "switch.site", `rules:1: switch.site-flap: "switch" is not a layer`},
		{`\d+)`, `\d+`, "rules:5: error parsing regexp: missing closing )"},
		{"'leafmon: port (?P<port>\\d+) flaps'", `'\w+'`, "rules:5: every match must contain 4 fixed characters"},
		{"port 7", "port seven", "rules:6: the pattern does not match the example"},
		{"  example:", "  severity: grave\n  example:", `rules:6: severity is "grave"`},
		{"  example:", "  explains: [port.nothing]\n  example:", `rules:6: "port.nothing" matches no code`},
		{"  example:", "  title: '{port:colour}'\n  example:", `rules:6: {port:colour}: no table of numbers is called "colour"`},
		{"  example:", "  title: 'Port {prot}'\n  example:", `rules:6: {prot}: the pattern has no group of that name`},
		{"  example:", "  messages:\n    - name: a\n      pattern: abcdef\n      example: x\n  example:", "rules:9: the pattern does not match"},
		{"  example:", "  variant: odd\n  example:", `rules:6: port.site-flap has no variant called "odd"`},
		{"- code", "-\n- code", "rules:1: an entry of the list is empty"},
		{"  meaning: Rack", "\tmeaning: Rack", "rules:"},
	} {
		_, err := Load("rules", []byte(strings.Replace(goodRule, c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: got %v, want %s", c.new, err, c.want)
		}
	}
}

func TestKernelRanges(t *testing.T) {
	bug := Kernels{From: "5.4.13", Fixed: []string{"5.15.129", "6.1.50", "6.4.13"}, Vendors: map[string]bool{"el7": true}}
	for release, want := range map[string][2]bool{
		"5.4.12": {false, true}, "5.4.13": {true, true}, "5.15.128": {true, true}, "5.15.129": {false, true},
		"5.16.0": {true, true}, "6.1.50": {false, true}, "6.4.12": {true, true}, "6.5.0-rc1": {false, true},
		"5.15.0-91-generic": {true, false}, "3.10.0-1160.el7.x86_64": {true, false}, "": {false, false},
	} {
		if included, sure := bug.Include(release); [2]bool{included, sure} != want {
			t.Errorf("%q: got %v, %v, want %v", release, included, sure, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(goodRule)
	f.Add("- code: rpc.a\n  from: [rpc.idle-close]\n  kernels: {from: '1.0', fixed: []}\n  messages: [{frames: '(', where: {a: '['}}]")
	f.Fuzz(func(t *testing.T, text string) {
		records, err := Load("rules", []byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "rules:") {
				t.Errorf("the mistake has no place: %v", err)
			}
			return
		}
		matcher := NewCatalogue(records).NewMatcher()
		matcher.Line(text, text, Context{})
		matcher.Trace(text, nil)
	})
}

func TestAGroupMayHaveTheNameOfAShorthand(t *testing.T) {
	const groups = `(?P<driver>\w+) on (?<mount>\S+) `
	if got, want := expand(groups+"<ipoib>"), groups+expand("<ipoib>"); got != want || strings.Contains(got, "<ipoib>") {
		t.Errorf("got %s, want %s", got, want)
	}
}
