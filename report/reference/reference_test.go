package reference

import (
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

func TestOnlyVariantsWithOtherStepsAreShown(t *testing.T) {
	c := &diagnosis.Condition{Summary: "The port is down", Fix: []diagnosis.Step{{Text: "Check the cable"}}}
	c.Variant("inferred", diagnosis.Condition{Confidence: diagnosis.Possible})
	c.Variant("switched-off", diagnosis.Condition{Fix: []diagnosis.Step{{Text: "Enable it", Command: "ibportstate"}}})
	got := variantsOf(c, c.Fix)
	if len(got) != 1 || got[0].Summary != "switched off" || got[0].Steps[0].Command != "ibportstate" {
		t.Errorf("got %+v", got)
	}
}
