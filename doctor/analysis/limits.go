package analysis

import (
	"bytes"
	"fmt"
	"io"
	"runtime/metrics"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/input"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle"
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

// startCharger pays extra for the start of a text, in which the parsers look at every line. Many
// short files would otherwise take far longer to use up the budget than one long file.
type startCharger struct {
	from   io.Reader
	budget *input.Budget
	read   int
}

func (s *startCharger) Read(p []byte) (int, error) {
	const start, costOfALine = 512 << 10, 256
	n, err := s.from.Read(p)
	if s.read < start {
		s.read += n
		lines := bytes.Count(p[:n], []byte{'\n'}) + bytes.Count(p[:n], []byte{'\r'})
		if err := s.budget.Spend(int64(lines) * costOfALine); err != nil {
			return n, err
		}
	}
	return n, err
}
