package counters

import (
	"maps"
	"slices"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
)

func TestEveryCounterIsOneThatADriverHas(t *testing.T) {
	ofSoftRoCE := []string{
		"sent_pkts", "rcvd_pkts", "out_of_seq_request", "rcvd_rnr_err", "send_rnr_err", "rcvd_seq_err",
		"retry_exceeded_err", "retry_rnr_exceeded_err", "completer_retry_err", "send_err",
	}
	ofOtherIrdmas := []string{"RetransSegs", "InProtoErrors"}
	known := slices.Concat(fixture.CounterNames(), ofSoftRoCE, ofOtherIrdmas, []string{CarrierLosses, UncorrectedBlocks})
	for _, name := range append(namesOf(slices.Collect(maps.Keys(names))), packets...) {
		if !slices.Contains(known, name) {
			t.Errorf("no driver has %s", name)
		}
	}
}
