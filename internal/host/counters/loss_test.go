package counters

import (
	"maps"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestALateAcknowledgementIsNoMissingPacket(t *testing.T) {
	got := Missing(facts.Counters{"sq_num_to": 5, "rq_num_dup": 5, "duplicate_request": 5, "out_of_sequence": 2, "sent_pkts": 9})
	if !maps.Equal(got, facts.Counters{"out_of_sequence": 2}) {
		t.Errorf("got %v", got)
	}
}
