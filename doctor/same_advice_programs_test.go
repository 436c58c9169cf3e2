package doctor

import (
	"slices"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

func TestRejectedRpingGetsTheAdviceForNoListener(t *testing.T) {
	hosts, err := parsers.Parse("paste", "$ rping -c -a 192.0.2.1 -p 20049\ncma event RDMA_CM_EVENT_REJECTED, error 8\n")
	if err != nil {
		t.Fatal(err)
	}
	names := diagnosis.Names{"server": "192.0.2.1", "rdma_port": 20049}
	explanation, steps := condition.NoListener.Advice(diagnosis.Scene{Host: hosts[0], Names: names})
	findings := Judge(hosts...).Findings
	if len(findings) != 1 {
		t.Fatalf("got %+v", findings)
	}
	f := findings[0]
	if f.Code != "rpc.no-listener" || f.Explanation != explanation || !slices.Equal(f.Fix, diagnosis.StepLines(steps)) {
		t.Errorf("got %s: %s %q", f.Code, f.Explanation, f.Fix)
	}
}
