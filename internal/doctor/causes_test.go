package doctor

import (
	"slices"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestPacketLossIsTheVerdictOverTheHarmThatItDoes(t *testing.T) {
	const loss = "traffic.packet-loss"
	for _, harm := range []string{"rpc.reconnects", "rpc.connection-lost", "rpc.calls-waiting", "nfs.not-responding", "nfs.mount-hangs"} {
		both := slices.DeleteFunc(Checks(), func(c diagnosis.Check) bool { return c.Code != loss && c.Code != harm })
		for i := range both {
			if both[i].Code == harm {
				both[i].Severity = diagnosis.Fault
			}
			both[i].Run = func(p *diagnosis.Pass) { p.Report(diagnosis.Finding{}) }
		}
		if v := diagnosis.Judge(both, &facts.Host{}).Verdict; v.Code != loss || v.Status != diagnosis.StatusFault {
			t.Errorf("with %s: %+v", harm, v)
		}
	}
}
