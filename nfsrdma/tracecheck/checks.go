// Package tracecheck judges the tasks and incidents that were rebuilt from rpcdebug and tracepoint text.
package tracecheck

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
)

// Checks returns the checks of traces. Where two find a task suspect, the earlier gives the reason.
func Checks() []diagnosis.Check {
	return []diagnosis.Check{
		check(condition.NoAnswer, connects),
		check(condition.LargeTransfersLost, largeTransfers),
		check(condition.RPCCompletionError, eachIncident(transfers)),
		check(condition.RPCReconnects, eachIncident(drops)),
		check(condition.ProtocolError, eachIncident(transportErrors)),
		check(condition.ServerIOError, eachIncident(serverErrors)),
		check(condition.ClientReadError, clientReads),
		check(condition.CallsWaiting, waitingCalls),
		check(condition.CallGivenUp, eachIncident(failedCalls)),
		check(condition.TrafficRoutine, completions),
		check(condition.RPCRoutine, calls),
		check(condition.NFSRoutine, replies),
	}
}

// check ranks a trace below the tests of a live run, since it also holds other programs' calls.
func check(c *diagnosis.Condition, run func(*diagnosis.Pass)) diagnosis.Check {
	return diagnosis.Check{
		For: c, PerHost: true, Weight: diagnosis.Weight{RuledOutBy: diagnosis.Reading},
		Run: func(p *diagnosis.Pass) {
			if p.Host.Trace != nil {
				run(p)
			}
		},
	}
}
