package speedcheck

import (
	"fmt"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

const (
	// longThreadWait is several turns of a busy server's scheduler.
	longThreadWait = 25 * time.Millisecond
	// Spinning disks need 5 to 20 ms for a read, and up to 50 ms for a write with its journal.
	slowRead, slowCommit = 40 * time.Millisecond, 80 * time.Millisecond
	// slowStream is less than any disk gives one sequential reader, in bytes a second.
	slowStream = 10e6
)

func (t *timed) threadWait() time.Duration { return max(t.nulls.median()-t.handshakes.median(), 0) }

func (t *timed) describeThreads() {
	t.threads.say("an empty call takes %s", units.Duration(t.nulls.median()))
	if len(t.handshakes) == 0 {
		t.threads.say("the path's part is unknown, as TCP is filtered")
		return
	}
	t.threads.costs(t.threadWait())
	t.Measure("thread_wait_seconds", t.threadWait().Seconds(), nil)
}

func (t *timed) judgeThreads() {
	null := t.nulls.median()
	switch {
	case t.threadWait() < longThreadWait || t.delaysOnlyRDMA() || t.lossy():
	case len(t.handshakes) == 0:
		t.blame(t.threads, "a shorter path, or a less busy server", diagnosis.Sighting{
			Title:    fmt.Sprintf("Even an empty call to %s takes %s", t.server(), units.Duration(null)),
			Evidence: t.smallCallEvidence(), Condition: condition.SlowCalls,
		})
	case null > 3*t.handshakes.median():
		t.blame(t.threads, "more threads, or less load on the server", diagnosis.Sighting{
			Title: fmt.Sprintf("%s is too busy: an empty call waits %s for a thread, where the path takes %s",
				t.server(), units.Duration(t.threadWait()), units.Duration(t.wire.median())),
			Evidence: t.smallCallEvidence(), Condition: condition.BusyThreads,
		})
	}
}

func (t *timed) rereads() (first, again samples) {
	all := t.verification.Rereads
	return collect(all, func(r facts.Reread) time.Duration { return r.First }),
		collect(all, func(r facts.Reread) time.Duration { return r.Again })
}

// stableWrites are small direct writes. The kernel sends each as one call that the server must make stable.
func (t *timed) stableWrites() samples { return t.transfers(facts.CallWrite, 1, smallTransfer) }

// streamedFromStorage returns the rate of a sequential read that fell far behind a read from the server's memory.
func (t *timed) streamedFromStorage() float64 {
	const behind, enoughBytes = 8, 2 << 20
	v := t.verification
	if v.Rereads == nil || v.BytesRead < enoughBytes || t.lossy() ||
		v.ReadRate*behind > rate(t.largeSize, t.largeReads.high()) {
		return 0
	}
	return v.ReadRate
}

func (t *timed) describeStorage() {
	if first, again := t.rereads(); first != nil {
		wait := max(first.median()-again.median(), 0)
		t.storage.costs(wait)
		t.storage.say("a first read takes %s, the same again %s", units.Duration(first.median()),
			units.Duration(again.median()))
		t.Measure("first_read_wait_seconds", wait.Seconds(), nil)
		if streamed := t.streamedFromStorage(); streamed > 0 {
			t.storage.costs(max(wait, timeFor(float64(t.readSize()), streamed)-t.largeReads.median()))
			t.storage.say("it streams %s", units.ByteRate(streamed))
		}
	}
	if writes := t.stableWrites(); writes != nil {
		t.storage.costs(writes.low() - t.smallReads.low())
		t.storage.say("a stable write takes %s; reads came from its cache", units.Duration(writes.median()))
		t.Measure("stable_write_seconds", writes.median().Seconds(), nil)
		t.title = fmt.Sprintf("Where the time goes on %s, in one call of %s", t.Target.Name,
			units.Exact(max(t.readSize(), 1)))
	}
	if t.storage.cost == nil {
		t.storage.say("not measured, as no file was read or written")
	}
}

func (t *timed) judgeStorage() {
	t.judgeFirstReads()
	writes, quick := t.stableWrites(), max(t.smallReads.median(), t.nulls.median())
	if writes == nil {
		t.judgeRecentWrites()
	}
	if len(writes) >= 2 && writes.low()-quick >= slowCommit && writes.low() > 3*quick {
		t.blame(t.storage, "a write cache or a log device", diagnosis.Sighting{
			Condition: condition.SlowCommits,
			Title: fmt.Sprintf("The storage of %s is slow to commit: a small write takes %s, and a call without the disk %s",
				t.server(), units.Duration(writes.median()), units.Duration(quick)),
			Evidence: []facts.Source{
				describeTimes("a small stable write", writes), describeTimes("an empty call", t.nulls),
			},
		})
	}
}

func (t *timed) judgeFirstReads() {
	first, again := t.rereads()
	// A single slow read must stand out more, since it may have met a passing stall.
	factor := time.Duration(2)
	if len(first) < 3 {
		factor = 20
	}
	s := diagnosis.Sighting{Condition: condition.SlowStorage}
	switch streamed := t.streamedFromStorage(); {
	case first.median()-again.high() >= slowRead && first.median() > factor*again.high():
		s.Title = fmt.Sprintf("The storage of %s is slow: a first read takes %s, and the same read again %s",
			t.server(), units.Duration(first.median()), units.Duration(again.median()))
	case streamed > 0 && streamed < slowStream:
		s.Title = fmt.Sprintf("The storage of %s is slow: it gives %s, where the server's memory gives %s",
			t.server(), units.ByteRate(streamed), units.ByteRate(t.rateFromServer()))
		s.Confidence = diagnosis.Possible
	default:
		return
	}
	s.Evidence = []facts.Source{
		describeTimes("a few bytes of "+t.verification.File+" for the first time", first),
		describeTimes("the same bytes again", again),
	}
	t.blame(t.storage, "faster or less loaded disks", s)
}

// judgeRecentWrites stands in for the writes that this run did not make, with those of the mount's programs.
func (t *timed) judgeRecentWrites() {
	if t.Target.Mount == nil || t.storage.slow {
		return
	}
	w, quick := recentWorkload(t.Host, t.Target.Mount), t.nulls.median()
	for _, call := range w.Calls {
		if isSlowCommit(call) && call.Count >= fewCalls && call.RoundTrip > 10*quick && call.Resent == 0 {
			t.storage.say("programs' %s calls take %s", call.Operation, units.Duration(call.RoundTrip))
			t.blame(t.storage, "a write cache or a log device", diagnosis.Sighting{
				Condition: condition.SlowCommits, Confidence: diagnosis.Possible, Suspicion: w.SinceMount,
				Title: fmt.Sprintf("The storage of %s is slow to commit: %s calls take %s, and an empty one %s",
					t.server(), call.Operation, units.Duration(call.RoundTrip), units.Duration(quick)),
				Evidence: []facts.Source{quoteCall(w, call)},
			})
			return
		}
	}
}
