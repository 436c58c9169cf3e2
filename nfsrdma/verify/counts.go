package verify

import (
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
)

// counts are the counters at one moment.
type counts struct{ mount, port facts.Counters }

func (e *engine) count() counts { return counts{e.countMount(), readCounters(&e.PortCounters)} }

func (e *engine) countMount() facts.Counters { return readCounters(&e.MountCounters) }

// readCounters gives a source up for good if it blocks, as a dead adapter's does.
func readCounters(source *func() facts.Counters) facts.Counters {
	read := *source
	if read == nil {
		return nil
	}
	p := launch(facts.Operation{}, func() (facts.Counters, error) { return read(), nil })
	select {
	case <-p.done:
		return p.value
	case <-time.After(time.Second):
		*source = nil
		return nil
	}
}

func (e *engine) recordCounts() {
	now := e.count()
	if now.mount != nil {
		e.result.MountChanges = now.mount.Since(e.counts.mount)
	}
	if now.port != nil {
		e.result.PortChanges = counters.OfTransfers(now.port.Since(e.counts.port))
	}
}
