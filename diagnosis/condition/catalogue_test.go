package condition

import (
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

func withVariants() []*diagnosis.Condition {
	all := All()
	for _, c := range All() {
		all = append(all, c.Variants()...)
	}
	return all
}

func TestEachConditionIsWholeAndDeclaredOnce(t *testing.T) {
	seen := map[string]bool{}
	for _, c := range withVariants() {
		id := c.Code + "/" + c.VariantName
		if err := c.Validate(); err != nil {
			t.Errorf("%s: %v", id, err)
		}
		if seen[id] || retired[c.Code] != nil {
			t.Errorf("%s is declared twice, or is retired", id)
		}
		seen[id] = true
		for _, step := range c.Fix {
			if strings.Contains(step.Text, ":  ") || strings.HasPrefix(step.Text, "On the server") {
				t.Errorf("%s: the command and the host have fields of their own: %q", id, step.Text)
			}
			if err := diagnosis.CheckPlaceholders(step.String(), nil); err != nil {
				t.Errorf("%s: %v", id, err)
			}
		}
	}
}

// The compiler refuses a cycle of references. A variant's causes could still close one between codes.
func TestNoCodeCausesItself(t *testing.T) {
	causesOf := map[string][]string{}
	for _, c := range withVariants() {
		for _, cause := range c.CausedBy {
			causesOf[c.Code] = append(causesOf[c.Code], cause.Code)
			if cause.VariantName != "" {
				t.Errorf("%s names a variant of %s as its cause", c.Code, cause.Code)
			}
		}
	}
	done := map[string]bool{}
	var visit func(chain []string, code string)
	visit = func(chain []string, code string) {
		if slices.Contains(chain, code) {
			t.Fatalf("a cycle: %v, %s", chain, code)
		}
		if !done[code] {
			for _, cause := range causesOf[code] {
				visit(append(chain, code), cause)
			}
			done[code] = true
		}
	}
	for code := range causesOf {
		visit(nil, code)
	}
}

func TestAStoredPatternStandsForTheSuccessors(t *testing.T) {
	for pattern, want := range map[string][]string{
		"rpc.mount-refused":     {"rpc.nfsd-down", "rpc.no-listener"},
		"traffic.trace-large-*": {"network.path-mtu"},
		"port.down":             {"port.down"},
		"port.no-such-code":     nil,
	} {
		if got := Matching(pattern, All()); !slices.Equal(got, want) {
			t.Errorf("%s stands for %v, want %v", pattern, got, want)
		}
	}
}
