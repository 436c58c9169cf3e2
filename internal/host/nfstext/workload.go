package nfstext

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Calls gives the means of each operation in a mount's counters, or in their changes, which took span.
// The operation whose calls took the most time comes first. With a span of 0 there are no rates.
func Calls(counters facts.Counters, span time.Duration) []facts.CallLoad {
	var calls []facts.CallLoad
	for name, count := range counters {
		operation, counts := strings.CutSuffix(name, ".ops")
		if !counts || count == 0 {
			continue
		}
		mean := func(counter string) float64 { return float64(counters[operation+"."+counter]) / float64(count) }
		meanTime := func(counter string) time.Duration {
			return time.Duration(mean(counter) * float64(time.Millisecond))
		}
		call := facts.CallLoad{
			Operation: operation, Count: count, Bytes: mean("bytes_sent") + mean("bytes_received"),
			Queue: meanTime("queue_ms"), RoundTrip: meanTime("rtt_ms"), Execute: meanTime("execute_ms"),
			Resent: max(mean("transmissions")-1, 0),
		}
		if span > 0 {
			call.PerSecond = float64(count) / span.Seconds()
		}
		calls = append(calls, call)
	}
	total := func(c facts.CallLoad) float64 { return float64(c.Count) * c.Execute.Seconds() }
	slices.SortFunc(calls, func(a, b facts.CallLoad) int {
		return cmp.Or(cmp.Compare(total(b), total(a)), strings.Compare(a.Operation, b.Operation))
	})
	return calls
}
