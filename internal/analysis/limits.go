package analysis

import (
	"fmt"
	"runtime/metrics"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/bundle"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/input"
)

// maxMemory bounds the facts of all inputs together, whatever they consist of.
const maxMemory = 1 << 30

var (
	errHosts = fmt.Errorf("%w: they hold more than %d hosts; split them, or use 'fleet'",
		input.ErrOverBudget, bundle.MaxHosts)
	errMemory = fmt.Errorf("%w: their facts take more than %d GiB of memory; split them",
		input.ErrOverBudget, maxMemory>>30)
)

func (a *Analysis) checkLimits() error {
	if a.bundledHosts > bundle.MaxHosts {
		return errHosts
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	if live[0].Value.Uint64() > maxMemory {
		return errMemory
	}
	return nil
}
