package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// importance says how much a port that is not working matters.
type importance int

const (
	spare  importance = iota // nothing is known to need it, and another port works
	wanted                   // someone means to use it, though another port works
	needed                   // it is on the path, or no port works
)

func importanceOf(p *diagnosis.Pass, port topology.Port) importance {
	if _, onPath := pathPort(p); onPath {
		return needed
	}
	all := topology.Ports(p.Host)
	if !slices.ContainsFunc(all, isActive) {
		// A port with a link is the one in use, and its subnet manager the thing to look for.
		if port.State == facts.PortDown && slices.ContainsFunc(all, awaitsManager) {
			return spare
		}
		return needed
	}
	cabled := isTraining(port) || hasUnusedLink(p.Host, port)
	if cabled || p.Target == nil && hasAddress(p.Host, port) || mayOwnLostAddress(p.Host, p.Target, port) {
		return wanted
	}
	return spare
}

// hasAddress leaves out the slaves of a bond, which network.bond-degraded judges.
func hasAddress(host *facts.Host, port topology.Port) bool {
	return slices.ContainsFunc(topology.Attachments(host), func(a topology.Attachment) bool { return a.Port == port })
}

// isTraining reports whether something is plugged in and the link still does not come up.
func isTraining(port topology.Port) bool {
	return port.State == facts.PortDown &&
		(port.PhysicalState == "PortConfigurationTraining" || port.PhysicalState == "LinkErrorRecovery")
}

// hasUnusedLink reports whether an InfiniBand port stays down although its link is up. For a virtual function that
// is the normal state until it is given to a guest.
func hasUnusedLink(host *facts.Host, port topology.Port) bool {
	if port.State != facts.PortDown || port.PhysicalState != "LinkUp" || port.Fabric() != topology.InfiniBand {
		return false
	}
	function := functionAt(host, port.Device.PCIAddress)
	noGUID := port.GUID != "" && strings.Trim(port.GUID, "0x:") == ""
	return !noGUID && !drivers.IsVirtualModel(port.Device.Model) && (function == nil || !function.VirtualFunction)
}

func awaitsManager(port topology.Port) bool {
	if isActive(port) {
		noLID := port.LID != nil && *port.LID == 0 && port.SMLID != nil && *port.SMLID == 0
		return noLID && port.Fabric() == topology.InfiniBand
	}
	return port.LinkLayer != facts.LinkEthernet && (port.State == facts.PortInit || port.State == facts.PortArmed)
}

// isDown includes an Ethernet port in INIT, which has no subnet manager to wait for.
func isDown(port topology.Port) bool {
	return port.State != "" && !isActive(port) && !awaitsManager(port)
}

var portChecks = []diagnosis.Check{portDown, sparePort}

var portDown = diagnosis.Check{
	For: condition.PortDown, Weight: unlessConnects,
	Run: func(p *diagnosis.Pass) {
		if hasNoDevice(p.Host) && p.Host.Run != nil {
			p.Skip("there is no RDMA device")
		}
		_, onPath := pathPort(p)
		var dead, suspects []topology.Port
		for _, port := range portsInScope(p) {
			switch {
			case isActive(port) && !awaitsManager(port):
				p.Vouch("%s", describeActive(port, onPath))
			case port.State == "" && onPath:
				p.Skip("the state of %v could not be read", port)
			case !isDown(port):
			case importanceOf(p, port) == needed:
				dead = append(dead, port)
			case mayOwnLostAddress(p.Host, p.Target, port):
				suspects = append(suspects, port)
			case importanceOf(p, port) == wanted:
				f := describeDown(p.Host, port)
				f.Severity, f.Confidence = diagnosis.Warning, diagnosis.Likely
				p.Report(f)
			}
		}
		if len(suspects) > 0 {
			address, _ := lostAddress(p.Host, p.Target)
			f := describeSeveralDown(p.Host, suspects, "")
			f.Title += fmt.Sprintf("; the mount's address %v may have gone with the link", address)
			f.Names["lost_address"] = address
			f.Severity, f.Confidence = diagnosis.Warning, diagnosis.Possible
			reportRDMAOnly(p, f)
		}
		if len(dead) == 0 {
			return
		}
		f := describeSeveralDown(p.Host, dead, "All ")
		switch {
		case p.Proven(diagnosis.Connecting), dead[0].CameBack:
			f.Condition, f.Title = condition.PortCameBack, dead[0].String()+" was down for part of this run"
		case onPath:
			p.Report(f) // TCP runs over the same link
			return
		}
		reportRDMAOnly(p, f)
	},
}

func describeActive(port topology.Port, alone bool) string {
	text := "ACTIVE"
	if !alone {
		text = port.String() + " ACTIVE"
	}
	if port.Rate > 0 && !drivers.OfDevice(port.Device).Software {
		text += ", " + gigabits(port.Rate)
	}
	if port.Fabric() == topology.InfiniBand && port.LID != nil {
		text += fmt.Sprint(", LID ", *port.LID)
	}
	return text
}

// describeSeveralDown makes one finding of many ports, led by the one that says most.
func describeSeveralDown(host *facts.Host, ports []topology.Port, prefix string) diagnosis.Sighting {
	configured := slices.IndexFunc(ports, func(port topology.Port) bool { return hasAddress(host, port) })
	lead := ports[max(0, slices.IndexFunc(ports, isTraining))]
	if configured >= 0 {
		lead = ports[configured]
	}
	f := describeDown(host, lead)
	if len(ports) > 1 {
		f.Title = fmt.Sprintf("%s%d RDMA ports are down; %s", prefix, len(ports), f.Title)
		for _, port := range ports[:min(len(ports), 8)] {
			if port != lead {
				f.Evidence = append(f.Evidence, port.Source)
			}
		}
	}
	return f
}

// interfaceToBlame returns what keeps a port's interface down: a bond above it that is switched off, a slave
// if it is a bond itself, or else the interface.
func interfaceToBlame(host *facts.Host, iface *facts.Interface) *facts.Interface {
	switch {
	case iface == nil:
		return nil
	case topology.SwitchedOff(host.Interface(iface.Master)):
		return host.Interface(iface.Master)
	case iface.Bond != nil && len(iface.Bond.Slaves) > 0 && !topology.SwitchedOff(iface):
		return cmp.Or(host.Interface(iface.Bond.Slaves[0]), iface)
	}
	return iface
}

func describeDown(host *facts.Host, port topology.Port) diagnosis.Sighting {
	f := diagnosis.Sighting{Evidence: evidence(port.Source), Names: portNames(port)}
	iface := interfaceToBlame(host, host.Interface(port.Interface))
	if iface != nil {
		f.Names["interface"], f.Evidence = iface.Name, append(f.Evidence, iface.Source)
	}
	ethernet, why := port.LinkLayer == facts.LinkEthernet, ""
	status := linkStatusOf(host, port)
	switch {
	case ethernet && topology.SwitchedOff(iface):
		f.Condition, why = condition.PortSwitchedOff, ": "+iface.Name+" is administratively down"
	case status.Trouble != "":
		f.Condition, why = downBecause[status.Trouble], adapterSays(status)
		f.Evidence = append(f.Evidence, status.Source)
	case ethernet && topology.IsDown(iface):
		f.Condition, why = condition.PortUnplugged, ": "+iface.Name+" has no carrier"
	case ethernet:
		why = ": its Ethernet interface is switched off or has no link"
	case isTraining(port):
		f.Condition = condition.PortTraining
		why = ": something is plugged in, but the link is stuck in " + port.PhysicalState
	case port.PhysicalState == "LinkUp":
		f.Condition, why = condition.PortVirtual, ", although its cable has a link"
		f.Detail = "It is most likely a virtual port, which needs a GUID and the subnet manager's support."
	case port.PhysicalState == "Disabled":
		f.Condition, why = condition.PortDisabled, " and disabled"
	case port.PhysicalState == "Polling":
		why = ": it is polling, and hears nothing from the other end"
	}
	if iface != nil && !topology.SwitchedOff(iface) {
		link := linkCalled(host, iface.Name)
		f.Evidence = append(f.Evidence, opticsLine(link))
		if receivesNoLight(link.Optics) {
			why += ", and no light reaches its module"
		}
	}
	f.Title = port.String() + " is down" + why
	return f
}

var sparePort = diagnosis.Check{
	For: condition.SpareDown, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		ports := topology.Ports(p.Host)
		if !slices.ContainsFunc(ports, isActive) {
			return
		}
		var names []string
		var f diagnosis.Sighting
		for _, port := range ports {
			if port.State == "" || isActive(port) {
				continue
			}
			suspected := slices.ContainsFunc(p.Host.Targets, func(t facts.Target) bool {
				return mayOwnLostAddress(p.Host, &t, port)
			})
			matters := judgesAllPorts(p.Host) && (awaitsManager(port) || importanceOf(p, port) != spare)
			if !onAnyPath(p.Host, port) && !suspected && !matters {
				names, f.Evidence = append(names, port.String()), append(f.Evidence, port.Source)
			}
		}
		if names != nil {
			f.Title = listIs(names) + " down, but not in use"
			f.Evidence = f.Evidence[:min(len(names), 8)]
			p.Report(f)
		}
	},
}

func onAnyPath(host *facts.Host, port topology.Port) bool {
	return host.PathThrough(port.Device.Name, port.Number) != nil
}
