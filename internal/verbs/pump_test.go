//go:build guest

package verbs

import (
	"runtime"
	"testing"
	"time"
)

// cost runs a flow between two ends in this process, and returns what both spent in Go.
func cost(t testing.TB, flow Flow, follower Role) (allocations, cgoCalls float64, elapsed time.Duration) {
	t.Helper()
	client, server := connected(t)
	lead, follow := must(client.NewPump(flow.Size, testWindow)), must(server.NewPump(flow.Size, testWindow))

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	calls := runtime.NumCgoCall()
	followed := make(chan FlowResult)
	go func() {
		mirror := flow
		mirror.Role = follower
		followed <- must(follow.Run(t.Context(), mirror, lead.Target()))
	}()
	led, received := must(lead.Run(t.Context(), flow, follow.Target())), <-followed
	calls = runtime.NumCgoCall() - calls
	runtime.ReadMemStats(&after)

	if led.Messages != flow.Count || flow.Operation == Send && received.BytesReceived != int64(flow.Count*flow.Size) {
		t.Fatalf("%d messages were asked for: %+v, %+v", flow.Count, led, received)
	}
	return float64(after.Mallocs - before.Mallocs), float64(calls), led.Elapsed
}

var hotPaths = []struct {
	name           string
	operation      Operation
	lead, follower Role
}{{"Send", Send, Stream, Sink}, {"Write", Write, Stream, Sink}, {"Read", Read, Stream, Sink}, {"Ping", Send, Ping, Echo}}

func TestNothingInGoGrowsWithTheMessages(t *testing.T) {
	for _, path := range hotPaths {
		allocations, calls, elapsed := cost(t, Flow{Role: path.lead, Operation: path.operation, Size: 64, Count: 1000}, path.follower)
		// Each end returns to Go twenty times a second, to look at its context.
		if allowed := 10 + 2*20*elapsed.Seconds(); allocations > 100 || calls > allowed {
			t.Errorf("%s: %v allocations and %v cgo calls for 1000 messages in %v", path.name, allocations, calls, elapsed)
		}
	}
}

func BenchmarkHotPath(b *testing.B) {
	for _, path := range hotPaths {
		b.Run(path.name, func(b *testing.B) {
			allocations, calls, elapsed := cost(b, Flow{Role: path.lead, Operation: path.operation, Size: 64, Count: b.N}, path.follower)
			b.ReportMetric(float64(elapsed)/float64(b.N), "ns/op")
			b.ReportMetric(allocations/float64(b.N), "allocs/message")
			b.ReportMetric(calls/float64(b.N), "cgo-calls/message")
		})
	}
}
