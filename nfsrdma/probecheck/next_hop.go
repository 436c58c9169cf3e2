package probecheck

import (
	"fmt"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var reachChecks = []diagnosis.Check{ownFirewall, wrongNeighbour, duplicateAddress, serverMoved}

// resolution is the name of the protocol that finds hardware addresses.
func (p probed) resolution() string {
	if p.NextHop.Address.Is6() {
		return "neighbour discovery"
	}
	return "ARP"
}

func (p probed) routed() bool { return p.NextHop.Address != p.Target.Address.WithZone("") }

func (p probed) nextHopName() string {
	if p.routed() {
		return "the router " + p.NextHop.Address.String()
	}
	return p.server()
}

func (p probed) nextHopNames() diagnosis.Names {
	hop := p.NextHop
	names := diagnosis.Names{
		"next_hop": hop.Address.String(), "stored_address": hop.HardwareAddress,
		"answered_address": strings.Join(hop.Answers, " or "), "rival_address": strings.Join(hop.Rivals, " and "),
	}
	if hop.Address.Is6() {
		names["ipv6"] = true
	}
	return names
}

func (p probed) nextHopEvidence() []facts.Source {
	hop := p.NextHop
	switch {
	case hop == nil:
		return nil
	case hop.NotAsked != "":
		return []facts.Source{
			hop.Source, line("%s for %v: not tried, as %s", p.resolution(), hop.Address, hop.NotAsked),
		}
	case hop.Silent():
		return []facts.Source{
			hop.Source, line("%s for %v on %s: no answer", p.resolution(), hop.Address, hop.Interface),
		}
	}
	return []facts.Source{hop.Source, line("%s for %v on %s: answered with %s",
		p.resolution(), hop.Address, hop.Interface, diagnosis.List(hop.Answers))}
}

// weighByHarm makes a finding about addresses a fault only where the server is out of reach. Where NFS still
// answers in some way, it is one possible reason for the rest.
func (p probed) weighByHarm(f *diagnosis.Sighting) {
	if p.nfsOverTCP() || p.serverAnswersRDMA() {
		f.Severity, f.Confidence = diagnosis.Warning, diagnosis.Possible
	}
}

var wrongNeighbour = diagnosis.Check{
	For: condition.WrongNeighbour,
	Run: onProbe(func(p probed) {
		hop := p.NextHop
		if !hop.Contradicted() || hop.Static() && p.Connected() {
			return
		}
		answers := diagnosis.List(hop.Answers)
		f := diagnosis.Sighting{
			Title: fmt.Sprintf("This host's static %s entry for %s has %s, but the address belongs to %s",
				p.resolution(), p.nextHopName(), hop.HardwareAddress, answers),
			Evidence: p.nextHopEvidence(), Names: p.nextHopNames(),
		}
		if hop.Static() {
			p.weighByHarm(&f)
		} else {
			// The answer has mended the entry, so what goes on failing has another cause.
			f.Condition, f.Suspicion = condition.StaleNeighbour, p.serverAnswers()
			f.Title = fmt.Sprintf("This host's %s entry for %s was stale: it had %s, and the address belongs to %s",
				p.resolution(), p.nextHopName(), hop.HardwareAddress, answers)
		}
		p.Report(f)
	}),
}

var duplicateAddress = diagnosis.Check{
	For: condition.DuplicateAddress,
	Run: onProbe(func(p probed) {
		hop := p.NextHop
		if hop == nil {
			return
		}
		if len(hop.Rivals) > 0 && p.Target.Path != nil {
			own, rivals := p.Target.Path.SourceAddress, diagnosis.List(hop.Rivals)
			f := diagnosis.Sighting{
				Condition: condition.OwnAddressTaken, Names: p.nextHopNames(),
				Title: fmt.Sprintf("This host's address %v is a duplicate: %s answers %s for it too", own,
					rivals, p.resolution()),
				Evidence: []facts.Source{
					line("%s for %v on %s: answered with %s", p.resolution(), own, hop.Interface, rivals),
				},
			}
			if p.serverAnswersRDMA() {
				f.Severity = diagnosis.Warning
			}
			p.Report(f)
		}
		// Two routers may well share an address.
		if len(hop.Answers) > 1 && !p.routed() && p.established() < len(p.Connects) {
			f := diagnosis.Sighting{
				Condition: condition.ServerAddressShared, Names: p.nextHopNames(), Evidence: p.nextHopEvidence(),
				Title: fmt.Sprintf("%s seems to be a duplicate address: %s answer %s for it",
					p.server(), diagnosis.List(hop.Answers), p.resolution()),
			}
			p.weighByHarm(&f)
			p.Report(f)
		}
	}),
}

// narrowByNextHop says how far the packets to a silent server get.
func (p probed) narrowByNextHop(f *diagnosis.Sighting) {
	hop := p.NextHop
	if hop == nil {
		return
	}
	f.Names = p.nextHopNames()
	switch {
	case hop.Static() && len(hop.Answers) == 0:
		f.Detail = fmt.Sprintf("This host has a fixed hardware address for %s, %s, which could not be checked.",
			p.nextHopName(), hop.HardwareAddress)
	case hop.Silent() && p.routed():
		f.Condition = condition.RouterSilent
		f.Title = fmt.Sprintf("The server %s is out of reach: %s does not answer %s", p.server(),
			p.nextHopName(), p.resolution())
	case hop.Silent():
		f.Condition = condition.ServerOffLink
		f.Title = fmt.Sprintf("The server %s answers nothing, not even %s on %s", p.server(),
			p.resolution(), hop.Interface)
	case len(hop.Answers) == 1 && !p.routed() && !hop.Contradicted() && len(p.Connects) > 0:
		f.Condition = condition.ServerOnlyAnswersARP
		f.Title = fmt.Sprintf("The server %s answers %s, but neither over RDMA nor over TCP",
			p.server(), p.resolution())
	}
}
