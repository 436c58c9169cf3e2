package end

import (
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestPayloadShowsEveryKindOfDamage(t *testing.T) {
	for _, size := range []int{1, 7, 8, 9, 4097} {
		b := make([]byte, size)
		payload(1).spoil(b)
		if c := payload(1).compare(b); c == nil || c.Bytes != size || c.Untouched != size {
			t.Errorf("%d bytes that never arrived: %+v", size, c)
		}
		payload(1).fill(b)
		if c := payload(1).compare(b); c != nil {
			t.Errorf("%d sound bytes: %+v", size, c)
		}
		if size > 1 && payload(2).compare(b) == nil {
			t.Errorf("%d bytes of an earlier step passed", size)
		}
		b[size-1] ^= 4
		want := facts.Corruption{Offset: size - 1, Bytes: 1, Want: b[size-1] ^ 4, Got: b[size-1]}
		if c := payload(1).compare(b); c == nil || *c != want {
			t.Errorf("one bit of %d bytes: %+v", size, c)
		}
	}
}

func TestLatencyIsHalfTheRoundTrip(t *testing.T) {
	var roundTrips []time.Duration
	for i := 200; i > 0; i-- {
		roundTrips = append(roundTrips, time.Duration(2*i))
	}
	if got := *summarise(roundTrips); got != (facts.Latency{Median: 100, P99: 198, Max: 200}) {
		t.Errorf("got %+v", got)
	}
	if got := *summarise([]time.Duration{8}); got != (facts.Latency{Median: 4, P99: 4, Max: 4}) {
		t.Errorf("of one sample, got %+v", got)
	}
}
