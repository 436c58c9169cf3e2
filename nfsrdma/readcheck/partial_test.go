package readcheck

import (
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestFactsThatLackTheirDetailsAreStillJudged(t *testing.T) {
	failed := facts.Reading{Outcome: facts.ReadFailed}
	for want, v := range map[diagnosis.Code]facts.Verification{
		"nfs.not-responding": {Hang: &facts.Hang{TCP: failed, RDMA: failed}},
		"data.corrupt":       {Faults: []facts.ReadFault{{Length: 1, Tries: 3, Failures: 3, TCP: facts.Reading{Outcome: facts.SameWrongBytes}}}},
	} {
		host := &facts.Host{Targets: []facts.Target{{Mount: &facts.Mount{Protocol: "rdma"}, Verification: &v}}}
		if got := diagnosis.Judge(Checks(), host).Verdict.Code; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
