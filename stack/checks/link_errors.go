package checks

import (
	"fmt"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
)

var linkErrorChecks = []diagnosis.Check{portErrors, idleLinkErrors, opticsOutOfRange}

var portErrors = diagnosis.Check{
	For: condition.PortErrors,
	Run: func(p *diagnosis.Pass) {
		for _, port := range portsInScope(p) {
			totals := notableTotals(p, port, counters.Damage, counters.LinkDowned)
			switch {
			case len(counters.LinkErrors(port.CounterChanges)) > 0:
				p.Report(describeLinkErrors(port))
			case len(totals) > 0 && (p.Host.Run == nil || len(saturatedCounters(port)) == 0):
				reportTotals(p, port, "link errors", totals)
			case len(saturatedCounters(port)) > 0:
			case p.Host.Run != nil && !p.Host.Run.Passive && isActive(port) && countsDamage(port):
				p.Vouch("no new link errors")
			case p.Host.Run == nil && port.State == "" && counters.Includes(port.Counters, counters.ErrorSignals...):
				p.Vouch("%v has counted few errors", port)
			}
		}
	},
}

// countsDamage reports whether damage would have shown, on every link. On Ethernet the RDMA port's own counters miss
// it.
func countsDamage(port topology.Port) bool {
	if port.LinkLayer != facts.LinkEthernet {
		return port.CounterChanges != nil && counters.Includes(port.Counters, counters.Damage)
	}
	for _, link := range port.Links {
		if !link.Idle && !counters.Includes(link.Counters, counters.Damage) {
			return false
		}
	}
	return port.CounterChanges != nil && len(port.Links) > 0
}

func describeLinkErrors(port topology.Port) diagnosis.Sighting {
	risen := counters.LinkErrors(port.CounterChanges)
	f := diagnosis.Sighting{Evidence: evidence(counterChanges(port, risen))}
	var faulty []string
	for _, link := range port.Links {
		if !link.Idle && len(counters.LinkErrors(link.CounterChanges)) > 0 {
			faulty = append(faulty, link.Interface)
			f.Evidence = append(f.Evidence, linkEvidence(link)...)
			f.Names = linkNames(port, link)
		}
	}
	where := ""
	if faulty != nil {
		where = " on " + diagnosis.ShortList(faulty)
	}
	what := "has link errors right now"
	if len(counters.Of(risen, counters.Damage)) == 0 {
		f.Condition, what = condition.PortFlaps, "has an unstable link"
	}
	f.Title = fmt.Sprintf("%v %s%s: %s", port, what, where, counters.DescribeChanges(risen))
	if counters.Stray(risen) {
		f.Severity = diagnosis.Info
	}
	return f
}

// linkEvidence includes what FEC mended, which is no fault by itself.
func linkEvidence(link facts.EthernetLink) []facts.Source {
	risen := counters.LinkErrors(link.CounterChanges)
	for name, value := range link.CounterChanges {
		if strings.Contains(name, "_corrected_") {
			risen[name] = value
		}
	}
	return evidence(facts.Source{Name: "counters of " + link.Interface, Text: counters.DescribeChanges(risen)},
		opticsLine(link))
}

func linkNames(port topology.Port, link facts.EthernetLink) diagnosis.Names {
	names := portNames(port)
	names["interface"] = link.Interface
	return names
}

// idleLinkErrors notes a slave that carries nothing now, and would after a failover.
var idleLinkErrors = diagnosis.Check{
	For: condition.PortErrors, Weight: diagnosis.Weight{Severity: diagnosis.Info},
	Run: func(p *diagnosis.Pass) {
		for _, port := range portsInScope(p) {
			for _, link := range port.Links {
				if risen := counters.LinkErrors(link.CounterChanges); link.Idle && !counters.Stray(risen) {
					p.Report(diagnosis.Sighting{
						Title: fmt.Sprintf("%s, a slave that %v does not use now, has link errors: %s",
							link.Interface, port, counters.DescribeChanges(risen)),
						Evidence: linkEvidence(link), Names: linkNames(port, link),
					})
				}
			}
		}
	},
}
