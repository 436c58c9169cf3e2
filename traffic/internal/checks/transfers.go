package checks

import (
	"cmp"
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/internal/words"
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
	return x, sure && (t.exceedsServerMTU(x) || cause(x.EndFailures).silence()) && t.passedUpTo() > 0 && x.Size <= cmp.Or(t.Client.Endpoint.PathMTU, largestTCPSegment)
}

func (t test) exceedsServerMTU(x facts.Transfer) bool {
	return t.Server.PortMTU > 0 && t.Server.PortMTU < min(t.Client.Endpoint.PathMTU, x.Size)
}

var jumboFrames = diagnosis.Check{
	For: condition.PathMTU, PerHost: true,
	Run: eachTest(func(p *diagnosis.Pass, r run, t test) {
		x, tooBig := t.tooBigForPath()
		if !tooBig {
			return
		}
		f := diagnosis.Sighting{
			Title:    fmt.Sprintf("Messages of %s pass, but those of %s never arrive (%s)", units.Bytes(t.passedUpTo()), units.Bytes(x.Size), words.Direction(x.ToServer)),
			Evidence: t.evidence(),
		}
		if t.exceedsServerMTU(x) {
			f.Side, f.Confidence = diagnosis.Server, diagnosis.Certain
			f.Explanation = fmt.Sprintf("The connection takes its MTU of %d from this host's port, but %s of %s carries only %d. "+
				"On an NFS mount small files work while large ones hang.", t.Client.Endpoint.PathMTU, words.Port(t.Server.Endpoint), r.host(), t.Server.PortMTU)
			f.Fix = []string{"Give both hosts' interfaces the same MTU, and remount:  ip link set INTERFACE mtu BYTES"}
		}
		p.Report(f)
	}),
}

func (t test) missingPackets() (sum uint64) {
	for _, side := range bothSides {
		changes := t.end(side).CounterChanges
		sum += counters.Sum(counters.Missing(changes)) + counters.Sum(counters.Of(changes, counters.Damage, counters.Discards))
	}
	return sum
}

// stalls counts the transfers that waited about as long as a retransmission takes to start.
func (t test) stalls() (n int) {
	for _, x := range t.Transfers {
		if t.AckTimeout > 0 && x.LongestWait >= t.AckTimeout*9/10 || x.Failed() && cause(x.EndFailures).silence() {
			n++
		}
	}
	return n
}

var loss = diagnosis.Check{
	For: condition.PacketLoss, Weight: diagnosis.Weight{Severity: diagnosis.Fault}, PerHost: true,
	Run: eachTest(func(p *diagnosis.Pass, r run, t test) {
		_, tooBig := t.tooBigForPath()
		if t.missingPackets() == 0 || tooBig || !t.carried() || r.haltedBy(facts.HaltPeerClosed) {
			return
		}
		const manyStalls = 3
		f := diagnosis.Sighting{Evidence: append(t.counterChanges(), t.firstFailures()...)}
		_, isSlow := t.slowest()
		switch stalls := t.stalls(); {
		case stalls > 0:
			f.Title = fmt.Sprintf("Packets to or from %s are lost: %d of %d transfers stalled", r.host(), stalls, len(t.Transfers))
			if stalls < manyStalls && len(t.failedTransfers()) == 0 {
				f.Severity = diagnosis.Warning
			}
		case isSlow:
			f.Title, f.Severity = fmt.Sprintf("Packets to or from %s are lost, and the bandwidth is low", r.host()), diagnosis.Warning
		default:
			f.Title, f.Severity = "The ports counted lost packets during the test, which did not suffer", diagnosis.Info
			f.Explanation, f.Confidence = "A port's counters include other programs' traffic.", diagnosis.Possible
		}
		p.Report(f)
	}),
}

const corruptionExplained = "Every completion reported success, so the damage is where no checksum guards: in a host's memory, on its PCIe bus, " +
	"in an adapter, or in a device on the path that rewrites packets. NFS would pass such data on without an error."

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
	For: condition.WrongData, Weight: diagnosis.Weight{Confidence: diagnosis.Certain, Side: diagnosis.UnknownSide}, PerHost: true,
	Run: eachTest(func(p *diagnosis.Pass, r run, t test) {
		if first, evidence := t.corrupted(); evidence != nil {
			p.Report(diagnosis.Sighting{
				Title:    fmt.Sprintf("Data exchanged with %s arrived corrupted, first in a %s", r.host(), words.Transfer(first)),
				Evidence: append(evidence, t.counterChanges()...),
			})
		}
	}),
}

var transferFailed = diagnosis.Check{
	For: condition.TransferUnexplained, Weight: diagnosis.Weight{Confidence: diagnosis.Likely}, PerHost: true,
	Run: eachTest(func(p *diagnosis.Pass, r run, t test) {
		failed := t.failedTransfers()
		if _, tooBig := t.tooBigForPath(); len(failed) == 0 || tooBig || t.mute() && r.barrier() == wholeFabric {
			return // those findings quote the failure themselves
		}
		why := cause(failed[0].EndFailures)
		sequel := "It did not pass again."
		if _, twice := t.failedTwice(); twice {
			sequel = "It failed again on a new connection, on which a small message passed."
		} else if t.Climbed && failed[0].Purpose == facts.ForLadder {
			sequel = "It passed on a new connection, so the fault comes and goes."
		} else if t.Climbed {
			sequel = "Single messages of every size had passed, so the fault comes with load, or came later."
		}
		f := diagnosis.Sighting{
			Title:       fmt.Sprintf("A %s, failed on %s: %s", words.Transfer(failed[0]), r.name(why.side), why.Message),
			Explanation: sequel + why.usualCause(), Evidence: t.evidence(),
		}
		if r.haltedBy(facts.HaltPeerClosed) {
			f.Severity = unlessMountsWork(p)
		}
		p.Report(f)
	}),
}
