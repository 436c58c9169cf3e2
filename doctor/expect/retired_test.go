package expect

import (
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
)

func policyOf(t *testing.T, text string) diagnosis.Policy {
	t.Helper()
	e, err := Parse("site.yaml", []byte(text), condition.All())
	if err != nil {
		t.Fatal(err)
	}
	return e.Policy()
}

func TestWhatACodeOrPatternStandsFor(t *testing.T) {
	for _, c := range []struct {
		pattern, code string
		want          bool
	}{
		{"rpc.mount-refused", "rpc.no-listener", true},
		{"rpc.mount-refused", "rpc.nfsd-down", true},
		{"rpc.mount-refused", "rpc.no-reply", false},
		{"network.lossy", "traffic.packet-loss", true},
		{"traffic.trace-*", "network.path-mtu", true},
		{"traffic.*", "traffic.no-answer", true},
		{"traffic.*", "network.path-mtu", false},
		{"network.*", "traffic.packet-loss", false},
	} {
		accepted := policyOf(t, "accept: [{code: '"+c.pattern+"', reason: known}]").Accepted[c.code] != ""
		linked := policyOf(t, "runbook: {'"+c.pattern+"': 'https://example.com/'}").Runbook[c.code] != ""
		if accepted != c.want || linked != c.want {
			t.Errorf("%s for %s: accepted %v, linked %v, want %v", c.pattern, c.code, accepted, linked, c.want)
		}
	}
}

func TestACodeInUseWinsOverARetiredOneAndThatOverAPattern(t *testing.T) {
	links := policyOf(t, `runbook:
  "rpc.*": https://example.com/layer
  rpc.mount-refused: https://example.com/retired/{code}
  rpc.nfsd-down: https://example.com/own`).Runbook
	for code, want := range map[string]string{
		"rpc.nfsd-down":   "https://example.com/own",
		"rpc.no-listener": "https://example.com/retired/rpc.no-listener",
		"rpc.no-reply":    "https://example.com/layer",
	} {
		if links[code] != want {
			t.Errorf("%s links to %s, want %s", code, links[code], want)
		}
	}
}
