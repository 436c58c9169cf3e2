package checks

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// Every link collects a few errors while it trains, and goes down when its other end reboots.
const (
	manyErrorsSinceBoot = 100
	manyFlapsSinceBoot  = 20
)

// straySymbolErrors is about what a sound link, at one bad bit in 10^12, may count during a run.
const straySymbolErrors = 2

func counterChanges(port topology.Port, changes facts.Counters) facts.Source {
	return facts.Source{Name: "counters of " + port.String(), Text: counters.DescribeChanges(changes)}
}

// notableTotals returns the counters of the signals that have grown large since boot.
func notableTotals(port topology.Port, signals ...counters.Signal) facts.Counters {
	totals := counters.Of(port.Counters, signals...)
	maps.DeleteFunc(totals, func(name string, value uint64) bool {
		events := name == "link_downed" || name == "link_error_recovery"
		return value < manyErrorsSinceBoot && !counters.Saturated(name, value) && (!events || value < manyFlapsSinceBoot)
	})
	return totals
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
	return few(parts), sources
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

var portErrors = diagnosis.Check{
	For: condition.PortErrors,
	Run: func(p *diagnosis.Pass) {
		signals := []counters.Signal{counters.Damage, counters.LinkDowned}
		for _, port := range portsInScope(p) {
			risen, totals := counters.Of(port.CounterChanges, signals...), notableTotals(port, signals...)
			switch {
			case len(risen) > 0:
				f := diagnosis.Sighting{
					Title:    fmt.Sprintf("%v has link errors right now: %s", port, counters.DescribeChanges(risen)),
					Evidence: evidence(counterChanges(port, risen)),
				}
				if symbols := risen["symbol_error"]; symbols == counters.Sum(risen) && symbols <= straySymbolErrors {
					f.Severity = diagnosis.Info
				}
				p.Report(f)
			case len(totals) > 0 && (p.Host.Run == nil || len(stuckCounters(port)) == 0):
				reportTotals(p, port, "link errors", totals)
			case len(stuckCounters(port)) > 0:
			case p.Host.Run != nil && port.Counters != nil && !p.Host.Run.Passive && isActive(port):
				p.Vouch("no new link errors")
			case p.Host.Run == nil && port.Counters != nil && port.State == "":
				p.Vouch("%v has counted few errors", port)
			}
		}
	},
}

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
					if tested(p.Host) { // the tests say more, and their own failures are counted here too
						f.Severity = diagnosis.Info
					}
					p.Report(f)
				} else if totals := notableTotals(port, s.signal); len(totals) > 0 && p.Host.Run == nil {
					reportTotals(p, port, s.what, totals)
				}
			}
		}
	},
}

// tested reports whether this run sent RDMA traffic of its own.
func tested(host *facts.Host) bool {
	return len(host.Traffic) > 0 || host.Run != nil && !host.Run.Passive && len(host.Targets) > 0
}

// stuckCounters returns the error counters that stand at their maximum.
func stuckCounters(port topology.Port) facts.Counters {
	stuck := counters.Of(port.Counters, counters.Damage, counters.LinkDowned, counters.Discards, counters.Partition)
	maps.DeleteFunc(stuck, func(name string, value uint64) bool { return !counters.Saturated(name, value) })
	return stuck
}

var saturated = diagnosis.Check{
	For: condition.CounterSaturated,
	Run: func(p *diagnosis.Pass) {
		if p.Host.Run == nil {
			return // the totals are all there is, and port.errors judges them
		}
		for _, port := range portsInScope(p) {
			if stuck := stuckCounters(port); len(stuck) > 0 {
				_, sources := describeTotals(port, stuck)
				p.Report(diagnosis.Sighting{
					Title:    fmt.Sprintf("Whether %v has new errors is unknown: %s can count no higher", port, few(slices.Sorted(maps.Keys(stuck)))),
					Fix:      []string{"As root, reset the counters and run this again:  perfquery -R" + selectPort(port)},
					Evidence: sources, Suspicion: true,
				})
			}
		}
	},
}

var lossy = diagnosis.Check{
	For: condition.PacketLoss, Weight: diagnosis.Weight{Confidence: diagnosis.Possible},
	Run: func(p *diagnosis.Pass) {
		const stray, manySinceBoot = 10, 10000 // an idle, healthy link repeats a packet now and then
		for _, port := range portsInScope(p) {
			if port.Fabric() == topology.InfiniBand || port.Fabric() == topology.IWARP {
				continue
			}
			lost := counters.Of(port.CounterChanges, counters.Loss)
			if totals := counters.Of(port.Counters, counters.Loss); p.Host.Run == nil && len(lost) == 0 && counters.Sum(totals) >= manySinceBoot {
				reportTotals(p, port, "lost packets", totals)
			}
			if counters.Sum(lost) < stray {
				continue
			}
			settings, unprotected := describeFlowControl(p.Host.Interface(port.Interface))
			f := diagnosis.Sighting{
				Title:    fmt.Sprintf("%v saw packets lost and sent again", port),
				Evidence: evidence(counterChanges(port, lost), settings), Suspicion: true,
			}
			if pressure := backPressure(port.CounterChanges); len(pressure) > 0 {
				f.Evidence = append(f.Evidence, counterChanges(port, pressure))
			}
			if unprotected {
				f.Title += fmt.Sprintf(", and %s has neither PFC nor pause frames on", port.Interface)
			}
			// The tests judge whether the loss hurts; this only adds what the link is doing about it.
			if tested(p.Host) && (!unprotected || !ownTransfersSuffered(p)) {
				f.Severity = diagnosis.Info
			}
			p.Report(f)
		}
	},
}

func ownTransfersSuffered(p *diagnosis.Pass) bool {
	return p.Target != nil && p.Target.Probe != nil && p.Target.Probe.Stalls() > 0
}

// backPressure returns the counts of pause frames and congestion notices.
func backPressure(changes facts.Counters) facts.Counters {
	pressure := counters.Of(changes, counters.Congestion)
	for name, value := range changes {
		if strings.Contains(name, "pause") || strings.Contains(name, "pfc") || strings.Contains(name, "xoff") {
			pressure[name] = value
		}
	}
	return pressure
}

func describeFlowControl(iface *facts.Interface) (settings facts.Source, unprotected bool) {
	if iface == nil || iface.FlowControl == nil {
		return facts.Source{}, false
	}
	c := iface.FlowControl
	var parts []string
	if c.PFC != nil {
		parts = append(parts, "PFC "+priorities(*c.PFC))
	}
	if c.Pause != nil {
		parts = append(parts, "pause frames "+map[bool]string{true: "on", false: "off"}[*c.Pause])
	}
	if c.ECN != nil {
		parts = append(parts, "ECN "+priorities(*c.ECN))
	}
	return facts.Source{Name: "flow control of " + iface.Name, Text: strings.Join(parts, "; ")},
		c.PFC != nil && *c.PFC == 0 && c.Pause != nil && !*c.Pause
}

func priorities(mask uint8) string {
	var on []string
	for priority := range 8 {
		if mask&(1<<priority) != 0 {
			on = append(on, fmt.Sprint(priority))
		}
	}
	if on == nil {
		return "off"
	}
	return "on priority " + strings.Join(on, ", ")
}
