package checks

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/outcome"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/words"
)

// tooBigForPath returns the message that was lost twice although it, or its first packet, is merely
// larger than any that passed. Above the path's MTU the packets no longer grow, so size is not the reason.
func (t test) tooBigForPath() (facts.Transfer, bool) {
	const largestTCPSegment = 16 << 10 // iWARP has no MTU of its own
	x, sure := t.failedTwice()
	// Where the server's MTU explains the loss, a run that had no time to repeat it is enough.
	if failed := t.failedTransfers(); !sure && len(failed) == 1 {
		x = failed[0]
		sure = x.Size > t.passedUpTo() && t.exceedsServerMTU(x)
	}
	// A server that cannot send such a packet may end the connection in place of falling silent.
	lost := t.exceedsServerMTU(x) || cause(x.EndFailures).Silent()
	onePacket := x.Size <= cmp.Or(t.Client.Endpoint.PathMTU, largestTCPSegment)
	return x, sure && lost && onePacket && t.passedUpTo() > 0
}

func (t test) exceedsServerMTU(x facts.Transfer) bool {
	return t.Server.PortMTU > 0 && t.Server.PortMTU < min(t.Client.Endpoint.PathMTU, x.Size)
}

var transfersChecks = []diagnosis.Check{pathMTU, loss, corruption, transferFailed}

var pathMTU = diagnosis.Check{
	For: condition.PathMTU, PerHost: true,
	Run: eachTest(func(r run, t test) {
		x, tooBig := t.tooBigForPath()
		if !tooBig {
			return
		}
		f := diagnosis.Sighting{
			Title: fmt.Sprintf("Messages of %s pass, but those of %s never arrive (%s)",
				units.Bytes(t.passedUpTo()), units.Bytes(x.Size), words.Direction(x.ToServer)),
			Evidence: t.evidence(),
		}
		if t.exceedsServerMTU(x) {
			f.Side, f.Confidence = diagnosis.Server, diagnosis.Certain
			f.Detail = fmt.Sprintf(
				"The connection takes its MTU of %d from this host's port, but %s of %s carries only %d.",
				t.Client.Endpoint.PathMTU, words.Port(t.Server.Endpoint), r.host(), t.Server.PortMTU)
		}
		r.report(f)
	}),
}

func (t test) missingPackets() (sum uint64) {
	for _, side := range bothSides {
		changes := t.end(side).CounterChanges
		sum += counters.Sum(counters.Missing(changes))
		sum += counters.Sum(counters.Of(changes, counters.Damage, counters.Discards))
	}
	return sum
}

// stalls counts the transfers that waited about as long as a retransmission takes to start.
func (t test) stalls() (n int) {
	for _, x := range t.Transfers {
		if t.AckTimeout > 0 && x.LongestWait >= t.AckTimeout*9/10 || x.Failed() && cause(x.EndFailures).Silent() {
			n++
		}
	}
	return n
}

var loss = diagnosis.Check{
	For: condition.PacketLoss, Weight: diagnosis.Weight{Severity: diagnosis.Fault}, PerHost: true,
	Run: eachTest(func(r run, t test) {
		_, tooBig := t.tooBigForPath()
		if t.missingPackets() == 0 || tooBig || !t.carried() || r.haltedBy(facts.HaltPeerClosed) {
			return
		}
		const manyStalls = 3
		f := diagnosis.Sighting{Evidence: append(t.counterChanges(), t.firstFailures()...)}
		_, isSlow := t.slowest()
		switch stalls := t.stalls(); {
		case stalls > 0:
			f.Title = fmt.Sprintf("Packets to or from %s are lost: %d of %d transfers stalled",
				r.host(), stalls, len(t.Transfers))
			if stalls < manyStalls && len(t.failedTransfers()) == 0 {
				f.Severity = diagnosis.Warning
			}
		case isSlow:
			f.Title = fmt.Sprintf("Packets to or from %s are lost, and the bandwidth is low", r.host())
			f.Severity = diagnosis.Warning
		default:
			f.Title, f.Severity = "The ports counted lost packets during the test, which did not suffer", diagnosis.Info
			f.Detail, f.Confidence = "A port's counters include other programs' traffic.", diagnosis.Possible
		}
		r.report(f)
	}),
}

func (t test) corrupted() (first facts.Transfer, evidence []facts.Source) {
	for _, x := range t.Transfers {
		if x.Corruption == nil {
			continue
		}
		if evidence == nil {
			first = x
		}
		text := words.Transfer(x) + ": " + words.Corruption(x.Corruption)
		if x.Corruption.Untouched == x.Corruption.Bytes {
			text += "; they were never written"
		}
		evidence = append(evidence, facts.Source{Name: "payload", Text: text})
	}
	return first, evidence
}

var corruption = diagnosis.Check{
	For: condition.WrongData, PerHost: true,
	Weight: diagnosis.Weight{Confidence: diagnosis.Certain, Side: diagnosis.UnknownSide},
	Run: eachTest(func(r run, t test) {
		if first, evidence := t.corrupted(); evidence != nil {
			r.report(diagnosis.Sighting{
				Title: fmt.Sprintf("Data exchanged with %s arrived corrupted, first in a %s",
					r.host(), words.Transfer(first)),
				Evidence: append(evidence, t.counterChanges()...),
			})
		}
	}),
}

var transferFailed = diagnosis.Check{
	For: condition.TransferUnexplained, Weight: diagnosis.Weight{Confidence: diagnosis.Likely}, PerHost: true,
	Run: eachTest(func(r run, t test) {
		failed := t.failedTransfers()
		_, tooBig := t.tooBigForPath()
		if len(failed) == 0 || tooBig || t.allLost() && r.whyNothingCrossed() == condition.TrafficFiltered {
			return // Those findings quote the failure themselves.
		}
		why := cause(failed[0].EndFailures)
		r.report(diagnosis.Sighting{
			Title: fmt.Sprintf("A %s, failed on %s: %s",
				words.Transfer(failed[0]), r.name(why.side), outcome.Describe(why.RDMAFailure)),
			Detail:    strings.TrimSpace(t.afterFailure(failed[0]) + " " + why.Detail),
			Evidence:  t.evidence(),
			Suspicion: r.haltedBy(facts.HaltPeerClosed),
		})
	}),
}

func (t test) afterFailure(first facts.Transfer) string {
	switch _, twice := t.failedTwice(); {
	case twice:
		return "It failed again on a new connection, on which a small message passed."
	case t.Climbed && first.Purpose == facts.ForLadder:
		return "It passed on a new connection, so the fault comes and goes."
	case t.Climbed:
		return "Single messages of every size had passed, so the fault comes with load, or came later."
	}
	return "It did not pass again."
}
