package counters

import (
	"maps"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// ErrorKinds names every signal but Congestion, which a busy fabric shows all day. The names are labels of a metric.
var ErrorKinds = map[string]Signal{
	"loss": Loss, "retries_exhausted": RetriesExhausted, "no_receive_posted": NoReceivePosted, "damage": Damage,
	"link_downed": LinkDowned, "discards": Discards, "partition": Partition, "bad_request": BadRequest,
	"local_fault": LocalFault,
}

// ErrorSignals are those of ErrorKinds.
var ErrorSignals = slices.Sorted(maps.Values(ErrorKinds))

// Errors returns the counters in c that are above zero and of one of the ErrorKinds.
func Errors(c facts.Counters) facts.Counters {
	return Of(c, ErrorSignals...)
}

// LinkErrors returns those of Errors that point at a cable.
func LinkErrors(c facts.Counters) facts.Counters { return Of(c, Damage, LinkDowned) }
