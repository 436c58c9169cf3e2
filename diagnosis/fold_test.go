package diagnosis

import (
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestTheViewThatNamesTheHopGivesTheTitle(t *testing.T) {
	loss := &Condition{Code: "traffic.loss", Summary: "loss", Explanation: "loss"}
	seeing := func(s Sighting) Check { return Check{For: loss, Run: func(p *Pass) { p.Report(s) }} }
	for _, severity := range []Severity{Fault, Warning, Info} {
		r := Judge([]Check{
			seeing(Sighting{Title: "somewhere", Confidence: Certain}),
			seeing(Sighting{Title: "behind r1", Severity: severity, Locates: true}),
		}, &facts.Host{})
		if v := r.Verdict; len(r.Findings) != 1 || v.Summary != "behind r1" || v.Status != StatusFault || v.Confidence != Certain {
			t.Errorf("as a %s: %+v of %d findings", severity, v, len(r.Findings))
		}
	}
}
