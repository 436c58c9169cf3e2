package main

import (
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestPaceGivesRateAndTimeLeft(t *testing.T) {
	var p pace
	started := time.Now()
	for _, c := range []struct {
		second   time.Duration
		progress facts.Progress
		want     string
	}{
		{0, facts.Progress{Activity: "asking"}, "asking"},
		{1, facts.Progress{Activity: "reading", Total: 100 << 20}, "reading: 0 B of 100 MiB"},
		{2, facts.Progress{Activity: "reading", Done: 513, Total: 100 << 20}, "reading: 513 B of 100 MiB"},
		{3, facts.Progress{Activity: "reading", Done: 20 << 20, Total: 100 << 20}, "reading: 20 MiB of 100 MiB, 10.5 MB/s, 8s left"},
		{9, facts.Progress{Activity: "reading", Done: 20 << 20, Total: 100 << 20}, "reading: 20 MiB of 100 MiB, stalled"},
		{15, facts.Progress{Activity: "reading", Done: 20<<20 + 600, Total: 20<<20 + 6600}, "reading: 20 MiB of 20 MiB, 100 B/s, 1m0s left"},
	} {
		if got := p.describe(c.progress, started.Add(c.second*time.Second)); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
