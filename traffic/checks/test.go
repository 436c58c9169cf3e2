package checks

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/outcome"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/words"
)

var bothSides = []diagnosis.Side{diagnosis.Client, diagnosis.Server}

type test struct{ *facts.TrafficTest }

func (t test) end(side diagnosis.Side) *facts.TrafficEnd {
	if side == diagnosis.Server {
		return &t.Server
	}
	return &t.Client
}

func (t test) fabric() string { return t.Client.Endpoint.Fabric }

func (t test) failedConnects() []facts.TrafficConnect {
	return slices.DeleteFunc(slices.Clone(t.Connects), func(c facts.TrafficConnect) bool { return !c.Failed() })
}

func (t test) failedTransfers() []facts.Transfer {
	return slices.DeleteFunc(slices.Clone(t.Transfers), func(x facts.Transfer) bool { return !x.Failed() })
}

// neverConnected returns the failure of a test whose every attempt to connect failed.
func (t test) neverConnected() (failure, bool) {
	if len(t.Connects) == 0 || len(t.failedConnects()) < len(t.Connects) {
		return failure{}, false
	}
	return cause(t.Connects[0].EndFailures), true
}

// carried reports whether any message arrived.
func (t test) carried() bool { return len(t.failedTransfers()) < len(t.Transfers) }

// allLost reports whether messages were sent and all of them were lost.
func (t test) allLost() bool {
	return len(t.Transfers) > 0 && !t.carried() && cause(t.Transfers[0].EndFailures).Silent()
}

// passedUpTo is the largest size that passed in every way, with all sizes below it.
func (t test) passedUpTo() int {
	const everyWay = 6
	type way struct {
		facts.Verb
		toServer bool
	}
	passed, largest := map[int]map[way]bool{}, 0
	for _, x := range t.Transfers {
		if x.Purpose != facts.ForLadder || x.Failed() || x.Corruption != nil {
			continue
		}
		if passed[x.Size] == nil {
			passed[x.Size] = map[way]bool{}
		}
		passed[x.Size][way{x.Operation, x.ToServer}] = true
		if len(passed[x.Size]) == everyWay {
			largest = max(largest, x.Size)
		}
	}
	return largest
}

// failedTwice returns the last transfer if it failed again after one byte had passed on a new connection.
func (t test) failedTwice() (facts.Transfer, bool) {
	n := len(t.Transfers)
	if n < 3 {
		return facts.Transfer{}, false
	}
	first, between, second := t.Transfers[n-3], t.Transfers[n-2], t.Transfers[n-1]
	return first, first.Failed() && !between.Failed() && second.Failed() && first.Purpose == facts.ForLadder &&
		first.Operation == second.Operation && first.ToServer == second.ToServer && first.Size == second.Size
}

// failure is one end's failure.
type failure struct {
	*facts.RDMAFailure
	outcome.Outcome
	side diagnosis.Side
}

// cause picks the failure that says most. When one end fails, the other sees a flush or a disconnect.
func cause(both facts.EndFailures) failure {
	client := failure{both.ClientFailure, outcome.Of(outcome.SignsOf(both.ClientFailure)), diagnosis.Client}
	server := failure{both.ServerFailure, outcome.Of(outcome.SignsOf(both.ServerFailure)), diagnosis.Server}
	if server.weight() > client.weight() {
		return server
	}
	return client
}

func (f failure) weight() int {
	switch {
	case f.RDMAFailure == nil:
		return 0
	case f.Is(outcome.Flushed, outcome.Disconnected),
		f.Refused() && f.side == diagnosis.Server: // the client gave up
		return 1
	case f.TimedOut:
		return 2
	case f.Refused(): // as when the server could not accept, which it reports itself
		return 3
	}
	return 4
}

func said(side diagnosis.Side, format string, args ...any) facts.Source {
	return facts.Source{Name: string(side), Text: fmt.Sprintf(format, args...)}
}

// bothViews quotes each end on a step.
func bothViews(what string, both facts.EndFailures) (evidence []facts.Source) {
	for i, f := range []*facts.RDMAFailure{both.ClientFailure, both.ServerFailure} {
		if f != nil {
			evidence = append(evidence, said(bothSides[i], "%s %s", what, words.Failure(f)))
		}
	}
	return evidence
}

// firstFailures quotes the first connect and the first transfer that failed.
func (t test) firstFailures() (evidence []facts.Source) {
	if failed := t.failedConnects(); len(failed) > 0 {
		evidence = bothViews("connecting "+words.Way(t.NoCM), failed[0].EndFailures)
	}
	if failed := t.failedTransfers(); len(failed) > 0 {
		what := words.Transfer(failed[0]) + ", " + words.Way(t.NoCM) + ","
		evidence = append(evidence, bothViews(what, failed[0].EndFailures)...)
	}
	return evidence
}

// counterChanges quotes each end's error counters.
func (t test) counterChanges() (evidence []facts.Source) {
	for _, side := range bothSides {
		end := t.end(side)
		if troubles := counters.Troubles(end.CounterChanges); len(troubles) > 0 {
			evidence = append(evidence,
				said(side, "%s: %s", words.Port(end.Endpoint), counters.DescribeChanges(troubles)))
		}
	}
	return evidence
}

func (t test) evidence() []facts.Source { return append(t.firstFailures(), t.counterChanges()...) }

// evidence quotes the failures and counters of all tests.
func (r run) evidence() []facts.Source {
	return slices.Concat(r.asked().firstFailures(), r.fallback().firstFailures(),
		r.asked().counterChanges(), r.fallback().counterChanges())
}
