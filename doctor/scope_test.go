package doctor

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestAnUndecidedVerificationGivesTheNextStep(t *testing.T) {
	const late = facts.StopOutOfTime
	for next, v := range map[string]facts.Verification{
		"to its end":          {Finished: true, Stopped: facts.StopInterrupted},
		"ran out of time":     {},
		"a longer --timeout":  {Finished: true, Stopped: late},
		"whether it hangs":    {Finished: true, Stopped: late, BytesRead: 1, Overdue: &facts.Operation{}},
		"Mend that":           {Finished: true, Origin: facts.FileGiven, NotRun: "it is empty"},
		"the digest itself":   {Finished: true, Checksum: &facts.Checksum{NotLoaded: "input/output error"}},
		"when nothing writes": {Finished: true, BytesRead: 1, Changed: true, Checksum: &facts.Checksum{Want: "abc"}},
		"the verify command":  {Finished: true, Stopped: late, BytesRead: 1, Checksum: &facts.Checksum{Want: "abc"}},
	} {
		r := Judge(&facts.Host{Run: &facts.Run{}, Targets: []facts.Target{{Name: "/mnt/ib", Verification: &v}}})
		if r.Verdict.Status != diagnosis.StatusUnknown || len(r.Unseen) != 1 || !strings.Contains(r.Unseen[0].Next, next) {
			t.Errorf("got %s with %+v, want a step that says %q", r.Verdict.Status, r.Unseen, next)
		}
	}
}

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
