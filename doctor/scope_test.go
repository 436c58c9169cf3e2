package doctor

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestANarrowRunThatMissedItsQuestionCannotTell(t *testing.T) {
	for scope, c := range map[facts.Scope]struct {
		target facts.Target
		says   string
	}{
		facts.ScopeServer: {facts.Target{Probe: &facts.Probe{Finished: true, NotRun: "no libibverbs"}}, "cannot use RDMA here"},
		facts.ScopeFile: {facts.Target{
			Probe:        &facts.Probe{Finished: true, Connects: []facts.Attempt{{}}, Nulls: []facts.Attempt{{}}},
			Verification: &facts.Verification{Finished: true, NotRun: "it is empty"},
		}, "No file was verified"},
	} {
		c.target.Server, c.target.Address = "server", netip.MustParseAddr("192.0.2.1")
		v := Judge(&facts.Host{Run: &facts.Run{Scope: scope}, Targets: []facts.Target{c.target}}).Verdict
		if v.Status != diagnosis.StatusUnknown || !strings.Contains(v.Summary, c.says) {
			t.Errorf("%s: got %s: %s", scope, v.Status, v.Summary)
		}
	}
}
