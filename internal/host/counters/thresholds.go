package counters

import (
	"maps"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Stray reports whether a rise is only the symbol errors that a sound link, at one bad bit in 10^12, may count
// during a run.
func Stray(risen facts.Counters) bool {
	const few = 2
	for name, value := range risen {
		if !strings.Contains(name, "symbol") || value > few {
			return false
		}
	}
	return true
}

// Notable returns those of a port's counters that have grown large since they were reset.
func Notable(all facts.Counters) facts.Counters {
	// Every link collects a few errors while it trains, and goes down when its other end reboots.
	const manyErrors, manyFlaps = 100, 20
	// packetsPerDiscard is the fewest packets that a sound port sends for each that it discards, as when a peer
	// reboots.
	const packetsPerDiscard = 1_000_000
	notable := maps.Clone(all)
	maps.DeleteFunc(notable, func(name string, value uint64) bool {
		events := name == "link_downed" || name == "link_error_recovery" || name == CarrierLosses
		many := value >= manyErrors || events && value >= manyFlaps
		if name == "port_xmit_discards" && value < all["port_xmit_packets"]/packetsPerDiscard {
			many = false
		}
		return !many && !Saturated(name, value)
	})
	return notable
}
