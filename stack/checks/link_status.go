package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// The checks of this file judge what an adapter says of its own link. portDown does so for a port known to be down.

var linkStatusChecks = []diagnosis.Check{impairedLink, interfaceWithoutLink}

// downBecause gives the condition of a link that is down.
var downBecause = map[facts.LinkTrouble]*diagnosis.Condition{
	facts.LinkClosed:      condition.PortDisabled,
	facts.LinkNoCable:     condition.PortNoCable,
	facts.LinkNoPartner:   condition.PortUnplugged,
	facts.LinkNoAgreement: condition.PortNoAgreement,
	facts.LinkBadSignal:   condition.PortBadSignal,
	facts.LinkBadCable:    condition.PortCable,
	facts.LinkTooHot:      condition.PortCableTooHot,
	facts.LinkSlowed:      condition.PortCable,
}

// linkStatusOf returns the adapter's reason, which may have been given for the port or for its interface.
func linkStatusOf(host *facts.Host, port topology.Port) facts.LinkStatus {
	for _, link := range port.Links {
		if link.Status.Trouble != "" && !link.Idle {
			return link.Status
		}
	}
	if iface := host.Interface(port.Interface); iface != nil && port.Link.Trouble == "" {
		return iface.Link
	}
	return port.Link
}

// linkCalled returns what a live run read of a physical interface, if anything.
func linkCalled(host *facts.Host, name string) facts.EthernetLink {
	for _, port := range topology.Ports(host) {
		for _, link := range port.Links {
			if link.Interface == name {
				return link
			}
		}
	}
	return facts.EthernetLink{}
}

func adapterSays(status facts.LinkStatus) string {
	return fmt.Sprintf(`: the adapter says "%s"`, status.Text)
}

var impairedLink = diagnosis.Check{
	For: condition.PortSpeedLimited,
	Run: func(p *diagnosis.Pass) {
		for _, port := range portsInScope(p) {
			if isDown(port) || port.Link.Text == "" {
				continue
			}
			f := diagnosis.Sighting{Evidence: evidence(port.RateSource, port.Link.Source), Names: portNames(port)}
			switch port.Link.Trouble {
			case "":
				if port.State == "" && strings.HasPrefix(port.Link.Text, "No issue") {
					p.Vouch("the adapter sees no issue with the link of %v", port)
				}
				continue
			case facts.LinkSlowed:
				f.Title = fmt.Sprintf("The speed of %v is held down", port)
				if port.Rate > 0 {
					f.Title = fmt.Sprintf("%v runs at only %s", port, gigabits(port.Rate))
				}
			case facts.LinkBadSignal:
				f.Condition, f.Title = condition.PortErrors, fmt.Sprintf("%v has a bad signal", port)
			default:
				f.Condition, f.Title = downBecause[port.Link.Trouble], fmt.Sprintf("The link of %v is in trouble", port)
				if port.State != "" { // it is up all the same
					f.Condition, f.Confidence = condition.PortErrors, diagnosis.Possible
				}
			}
			f.Title += adapterSays(port.Link)
			p.Report(f)
		}
	},
}

// interfaceWithoutLink is for an interface whose port was not shown. Few drivers but mlx5 give a reason.
var interfaceWithoutLink = diagnosis.Check{
	For: condition.PortDown, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		ports, interfaces := topology.Ports(p.Host), p.Host.Network.Interfaces
		othersUp := slices.ContainsFunc(ports, isActive) ||
			slices.ContainsFunc(interfaces, func(i facts.Interface) bool {
				return i.Name != "lo" && i.Carrier != nil && *i.Carrier
			})
		for i := range interfaces {
			iface := &interfaces[i]
			shown := func(port topology.Port) bool { return port.Interface == iface.Name && port.State != "" }
			if iface.Link.Text == "" || !topology.IsDown(iface) || slices.ContainsFunc(ports, shown) {
				continue
			}
			f := diagnosis.Sighting{
				Condition: cmp.Or(downBecause[iface.Link.Trouble], condition.PortUnplugged),
				Title:     iface.Name + " has no link" + adapterSays(iface.Link), Confidence: diagnosis.Likely,
				Evidence: evidence(iface.Link.Source), Names: diagnosis.Names{"fabric": topology.RoCE},
			}
			if !strings.Contains(iface.Name, " ") {
				f.Names["interface"] = iface.Name
			}
			unconnected := iface.Link.Trouble == facts.LinkNoCable || iface.Link.Trouble == facts.LinkNoPartner
			switch {
			case othersUp && unconnected && len(topology.Routable(iface)) == 0 && iface.Master == "":
				f.Condition = condition.SpareDown
			case othersUp:
				f.Severity = diagnosis.Warning
			}
			p.Report(f)
		}
	},
}
