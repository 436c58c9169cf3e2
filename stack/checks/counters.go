package checks

import (
	"fmt"
	"maps"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

func counterChanges(port topology.Port, changes facts.Counters) facts.Source {
	return facts.Source{Name: "counters of " + port.String(), Text: counters.DescribeChanges(changes)}
}

// notableTotals returns the counters of the signals that have grown large since boot.
func notableTotals(p *diagnosis.Pass, port topology.Port, signals ...counters.Signal) facts.Counters {
	type notableOf struct{ port *facts.Port } // Hundreds of mounts can share a port.
	notable := diagnosis.Remember(p, notableOf{port.Port}, func() facts.Counters {
		return counters.Notable(port.Counters)
	})
	return counters.Of(notable, signals...)
}

// describeTotals writes "symbol_error 65,535 (its maximum)", and quotes the counters' lines.
func describeTotals(port topology.Port, totals facts.Counters) (string, []facts.Source) {
	var parts []string
	var sources []facts.Source
	for _, name := range slices.Sorted(maps.Keys(totals)) {
		part := name + " " + units.Count(totals[name])
		if counters.Saturated(name, totals[name]) {
			part += " (its maximum)"
		}
		source, quoted := port.CounterSources[name]
		if !quoted {
			source = facts.Source{Name: "counters of " + port.String(), Text: part}
		}
		parts, sources = append(parts, part), append(sources, source)
	}
	return diagnosis.ShortList(parts), sources
}

// reportTotals reports counts since boot. On a live host they are history unless they were seen to move.
func reportTotals(p *diagnosis.Pass, port topology.Port, what string, totals facts.Counters) {
	text, sources := describeTotals(port, totals)
	f := diagnosis.Sighting{
		Title:    fmt.Sprintf("%v has counted %s since its counters were reset: %s", port, what, text),
		Evidence: sources, Suspicion: true, Confidence: diagnosis.Possible,
	}
	if p.Host.Run != nil {
		f.Severity = diagnosis.Info
	}
	p.Report(f)
}

var countersChecks = []diagnosis.Check{portDrops, saturated}

// portSignals are the counters' other signals, the most telling first.
var portSignals = []struct {
	signal counters.Signal
	what   string
}{
	{counters.LocalFault, "errors in sending, or on its PCIe link"},
	{counters.RetriesExhausted, "transfers that were given up"},
	{counters.BadRequest, "requests with a bad key, range or length"},
	{counters.NoReceivePosted, "messages that found no receive buffer"},
	{counters.Discards, "discarded packets"},
}

var portDrops = diagnosis.Check{
	For: condition.PortDrops,
	Run: func(p *diagnosis.Pass) {
		for _, port := range portsInScope(p) {
			for _, s := range portSignals {
				if risen := counters.Of(port.CounterChanges, s.signal); len(risen) > 0 {
					f := diagnosis.Sighting{
						Title:    fmt.Sprintf("%v is counting %s: %s", port, s.what, counters.DescribeChanges(risen)),
						Evidence: evidence(counterChanges(port, risen)), Suspicion: true,
					}
					if sentTraffic(p.Host) { // the tests say more, and their own failures are counted here too
						f.Severity = diagnosis.Info
					}
					p.Report(f)
				} else if totals := notableTotals(p, port, s.signal); len(totals) > 0 && p.Host.Run == nil {
					reportTotals(p, port, s.what, totals)
				}
			}
		}
	},
}

// sentTraffic reports whether this run sent RDMA traffic of its own.
func sentTraffic(host *facts.Host) bool {
	return len(host.Traffic) > 0 || host.Run != nil && !host.Run.Passive && len(host.Targets) > 0
}

// saturatedCounters returns the error counters that stand at their maximum.
func saturatedCounters(port topology.Port) facts.Counters {
	full := counters.Of(port.Counters, counters.Damage, counters.LinkDowned, counters.Discards, counters.Partition)
	maps.DeleteFunc(full, func(name string, value uint64) bool { return !counters.Saturated(name, value) })
	return full
}

var saturated = diagnosis.Check{
	For: condition.CounterSaturated,
	Run: func(p *diagnosis.Pass) {
		if p.Host.Run == nil {
			return // the totals are all there is, and port.errors judges them
		}
		for _, port := range portsInScope(p) {
			if full := saturatedCounters(port); len(full) > 0 {
				_, sources := describeTotals(port, full)
				p.Report(diagnosis.Sighting{
					Title: fmt.Sprintf("Whether %v has new errors is unknown: %s can count no higher",
						port, diagnosis.ShortList(slices.Sorted(maps.Keys(full)))),
					Evidence: sources, Suspicion: true, Names: portNames(port),
				})
			}
		}
	},
}
