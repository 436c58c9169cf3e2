package speedcheck

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// smallTransfer is the most that a call carries while its time is all latency.
const smallTransfer = 8 << 10

// timed is a target whose calls a live run has timed. Each difference between two kinds of call isolates a stage.
type timed struct {
	*diagnosis.Pass
	assessment
	client, path, threads, storage *stage

	timing facts.Timing
	// verification is empty unless it passed.
	verification facts.Verification
	// handshakes need no thread of the server, and the NULL calls no storage.
	handshakes, nulls, tcpNulls samples
	// wire is the handshakes without this program's own delays.
	wire samples
	// smallReads and largeReads are the kernel's, of bytes that the server has in memory.
	smallReads, largeReads samples
	largeSize              int
}

// newTimed returns nil if nothing was timed, or if something is broken and times mean nothing.
func newTimed(p *diagnosis.Pass) *timed {
	probe, v := p.Target.Probe, cmp.Or(p.Target.Verification, &facts.Verification{})
	if probe == nil || len(probe.Timing.Rounds) == 0 || probe.ToServer.Lost+probe.FromServer.Lost > 0 || v.Hang != nil {
		return nil
	}
	t := &timed{Pass: p, timing: probe.Timing}
	if v.Failed == nil && len(v.Faults) == 0 {
		t.verification = *v
	}
	rounds := t.timing.Rounds
	t.handshakes = collect(rounds, func(r facts.Round) time.Duration { return r.Handshake })
	t.wire = collect(rounds, func(r facts.Round) time.Duration { return cmp.Or(r.Wire, r.Handshake) })
	t.tcpNulls = collect(rounds, func(r facts.Round) time.Duration { return r.OverTCP })
	t.nulls = collect(rounds, func(r facts.Round) time.Duration { return r.OverRDMA })
	if t.nulls == nil { // This program could not use RDMA.
		t.nulls, t.tcpNulls = t.tcpNulls, nil
	}
	if t.nulls == nil {
		return nil
	}
	t.smallReads = t.transfers(facts.CallRead, 1, smallTransfer)
	for _, step := range t.verification.Ladder {
		// The ladder's very last step takes two calls.
		if step.Call == facts.CallRead && !step.Buffered && step.Length%smallTransfer == 0 {
			t.largeSize = max(t.largeSize, step.Length)
		}
	}
	t.largeReads = t.transfers(facts.CallRead, t.largeSize-1, t.largeSize+1)
	return t
}

// transfers returns the times of the kernel's direct transfers between two sizes.
func (t *timed) transfers(call facts.Call, least, most int) samples {
	return collect(t.verification.Ladder, func(step facts.Operation) time.Duration {
		if step.Call != call || step.Buffered || step.Length < least || step.Length > most {
			return 0
		}
		return step.Took
	})
}

func (t *timed) assess() *assessment {
	t.client = t.addClient()
	t.path = t.addStage("path", "the path", "more calls under way, or a faster link")
	t.threads = t.addStage("server threads", "the server's threads", "more threads, or a faster server")
	t.storage = t.addStage("server storage", "the server's storage", "faster disks, or more cache")

	call := "one small call"
	if size := t.readSize(); size > 0 {
		call = "one read of " + units.Exact(size)
	}
	t.title = fmt.Sprintf("Where the time goes on %s, in %s", t.Target.Name, call)
	t.describePath()
	t.describeThreads()
	t.describeStorage()
	t.describeClient()

	// What is slow beside a flood, or as seen by a process that waits for a processor, need not be slow by itself.
	if !t.judgeFlood() && !t.judgeCPU(t.Host) {
		t.judgeLatency()
		t.judgeStorage()
		t.judgeThreads()
		t.judgeBandwidth()
		t.judgeClient()
	}
	t.judgeSettings(t.Pass, t.readTime)
	return &t.assessment
}

// readSize is that of the read that is broken down, and 0 if no large one was made.
func (t *timed) readSize() int { return cmp.Or(t.timing.FromServer.Size, t.largeSize) }

// readTime returns how long the kernel took for a read of about that size, or 0.
func (t *timed) readTime(size int) time.Duration {
	return t.transfers(facts.CallRead, size/2+1, 2*size-1).median()
}

func (t *timed) server() string { return t.Target.Address.String() }

// gaps counts the packets that went missing during the run's own transfers, unless they are too few to slow them.
func (t *timed) gaps() (lost uint64) {
	const several, harmlessOneIn = 3, 2000
	var packets uint64
	for _, changes := range []facts.Counters{t.Target.Probe.CounterChanges, t.verification.PortChanges} {
		// Loss on the way to the server shows here only in what the server repeats.
		lost += counters.Sum(counters.Missing(changes)) + counters.Sum(counters.Repeated(changes))
		packets += counters.Packets(changes)
	}
	if lost < max(several, packets/harmlessOneIn) {
		return 0
	}
	return lost
}

// lossy reports whether retransmissions may be what makes calls slow. The checks of loss judge that.
func (t *timed) lossy() bool { return t.gaps() > 0 }

// port is the one that the path leaves by, and empty if that is not known.
func (t *timed) port() *facts.Port {
	path := cmp.Or(t.Target.Path, &facts.Path{})
	return cmp.Or(t.Host.Port(path.Device, path.Port), &facts.Port{})
}

func bulkTimes(b facts.Bulk) samples { return slices.Sorted(slices.Values(b.Times)) }

func describeTimes(what string, s samples) facts.Source {
	return quote("timing", "%s: typically %s, and %s at best (%s)", what,
		units.Duration(s.median()), units.Duration(s.least()), units.Plural(len(s), "sample"))
}

// smallCallEvidence quotes the times that tell the path from the server's threads.
func (t *timed) smallCallEvidence() []facts.Source {
	evidence := []facts.Source{describeTimes("an empty call", t.nulls)}
	if len(t.tcpNulls) > 0 {
		evidence = append(evidence, describeTimes("the same over TCP", t.tcpNulls))
	}
	if len(t.handshakes) > 0 {
		evidence = append(evidence, describeTimes("a TCP handshake, which needs no thread", t.wire))
	}
	return evidence
}
