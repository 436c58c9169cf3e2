package checks

import (
	"fmt"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/words"
)

// pcieLimit is in bits a second, after the line code and before the packets' headers.
func pcieLimit(link facts.PCIeLink) float64 {
	efficiency := 128.0 / 130
	switch {
	case link.Speed <= 5:
		efficiency = 8.0 / 10
	case link.Speed >= 64:
		efficiency = 242.0 / 256
	}
	return link.Speed * 1e9 * float64(link.Width) * efficiency
}

// limit is the narrowest of both ends' ports and PCIe links, in bits a second, or 0 if none is known.
func (t test) limit() (narrowest float64, name string) {
	consider := func(limit float64, what string) {
		if limit > 0 && (narrowest == 0 || limit < narrowest) {
			narrowest, name = limit, what
		}
	}
	for _, side := range bothSides {
		consider(t.end(side).Rate*1e9, fmt.Sprintf("the %s's port", side))
		consider(pcieLimit(t.end(side).PCIe), fmt.Sprintf("the %s's PCIe link", side))
	}
	return narrowest, name
}

func (t test) describeRate(bytesPerSecond float64) string {
	text := fmt.Sprintf("%s (%s)", units.ByteRate(bytesPerSecond), units.BitRate(8*bytesPerSecond))
	if limit, name := t.limit(); limit > 0 {
		text += fmt.Sprintf(", %.0f%% of %s", 100*8*bytesPerSecond/limit, name)
	}
	return text
}

// slowest returns the slowest bandwidth test, if it reached less than half of the limit. Small
// messages are bound by their rate and not by the link, and a short test by its start.
func (t test) slowest() (slowest facts.Transfer, isSlow bool) {
	limit, _ := t.limit()
	threshold := limit / 8 / 2
	for _, x := range t.Transfers {
		if rate := x.ByteRate(); rate > 0 && rate < threshold && x.Size >= 16<<10 && x.Elapsed >= 100*time.Millisecond {
			slowest, isSlow, threshold = x, true, rate
		}
	}
	return slowest, isSlow
}

var bandwidthChecks = []diagnosis.Check{slow}

var slow = diagnosis.Check{
	For: condition.SlowResult, PerHost: true,
	Weight: diagnosis.Weight{Severity: diagnosis.Info, Side: diagnosis.UnknownSide},
	Run: eachTest(func(r run, t test) {
		if x, isSlow := t.slowest(); isSlow {
			r.report(diagnosis.Sighting{
				Title:    fmt.Sprintf("The %s, reached only %s", words.Transfer(x), t.describeRate(x.ByteRate())),
				Evidence: t.counterChanges(),
			})
		}
	}),
}
