package doctor

import (
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestPacketLossIsTheVerdictOverTheHarmThatItDoes(t *testing.T) {
	const loss = "traffic.packet-loss"
	for _, harm := range []string{"rpc.reconnects", "rpc.connection-lost", "rpc.calls-waiting", "nfs.not-responding"} {
		report := func(p *diagnosis.Pass) { p.Report(diagnosis.Sighting{}) }
		both := []diagnosis.Check{
			{For: condition.PacketLoss, Run: report},
			{For: condition.ByCode(harm), Weight: diagnosis.Weight{Severity: diagnosis.Fault}, Run: report},
		}
		if v := diagnosis.Judge(both, &facts.Host{}).Verdict; v.Code != loss || v.Status != diagnosis.StatusFault {
			t.Errorf("with %s: %+v", harm, v)
		}
	}
}
