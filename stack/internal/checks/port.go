package checks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/internal/drivers"
)

// standing says how much a port that is not working matters.
type standing int

const (
	spare  standing = iota // nothing is known to need it, and another port works
	wanted                 // someone means to use it, though another port works
	needed                 // it is on the path, or no port works
)

// standingOf takes a port from portsInScope.
func standingOf(p *diagnosis.Pass, port topology.Port) standing {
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
	if isTraining(port) || p.Target == nil && hasAddress(p.Host, port) || mayHaveCarried(p.Host, p.Target, port) {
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
	return port.State == facts.PortDown && (port.PhysicalState == "PortConfigurationTraining" || port.PhysicalState == "LinkErrorRecovery")
}

func awaitsManager(port topology.Port) bool {
	unconfigured := isActive(port) && port.Fabric() == topology.InfiniBand && port.LID != nil && *port.LID == 0 && port.SMLID != nil && *port.SMLID == 0
	return unconfigured || port.LinkLayer != facts.LinkEthernet && (port.State == facts.PortInit || port.State == facts.PortArmed)
}

// isDown includes an Ethernet port in INIT, which has no subnet manager to wait for.
func isDown(port topology.Port) bool {
	return port.State != "" && !isActive(port) && !awaitsManager(port)
}

var portDown = diagnosis.Check{
	For: condition.PortDown,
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
			case standingOf(p, port) == needed:
				dead = append(dead, port)
			case mayHaveCarried(p.Host, p.Target, port):
				suspects = append(suspects, port)
			case standingOf(p, port) == wanted:
				f := describeDown(p.Host, port)
				f.Severity, f.Confidence = diagnosis.Warning, diagnosis.Likely
				p.Report(f)
			}
		}
		if len(suspects) > 0 {
			f := describeSeveralDown(p.Host, suspects, "")
			f.Title += fmt.Sprintf("; the mount's address %v may have gone with the link", p.Target.Mount.ClientAddress)
			f.Fix = append(f.Fix, restoreSteps(p.Host, p.Target.Mount.ClientAddress)...)
			f.Severity, f.Confidence = diagnosis.Warning, diagnosis.Possible
			reportObstacle(p, f)
		}
		if len(dead) == 0 {
			return
		}
		f := describeSeveralDown(p.Host, dead, "All ")
		switch {
		case rdmaWorks(p), dead[0].CameBack:
			reportObstacle(p, describeDrop(dead[0], f.Evidence))
		case onPath && overTCP(p):
			p.Report(f) // TCP runs over the same link
		default:
			reportObstacle(p, f)
		}
	},
}

// describeDrop is for a port that was read as down in a run whose calls crossed RDMA, or at whose end it was active.
func describeDrop(port topology.Port, seen []facts.Source) diagnosis.Sighting {
	return diagnosis.Sighting{
		Title: port.String() + " was down for part of this run", Evidence: seen, Confidence: diagnosis.Likely,
		Explanation: "The link came back, or the traffic moved to another port. A link that comes and goes stalls the mount each time.",
		Fix:         []string{cableStep, "Catch the next drop:  nfsrdma-doctor watch --save drop.tar.gz"},
	}
}

const cableStep = "Check the cable and its transceivers at both ends, and that the switch port is enabled."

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

// whyDown returns the interface to look at when a port's own is down: the bond that a hardware LAG
// follows, or a slave of the bond that a software device sits on.
func whyDown(host *facts.Host, iface *facts.Interface) *facts.Interface {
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
	f := diagnosis.Sighting{Title: port.String() + " is down", Evidence: evidence(port.Source)}
	iface, name := whyDown(host, host.Interface(port.Interface)), word(port.Interface, "INTERFACE")
	if iface != nil {
		name = diagnosis.Shell(iface.Name)
		f.Evidence = append(f.Evidence, iface.Source)
	}
	bringUp := "Bring the interface up:  ip link set " + name + " up"
	ethernet := port.LinkLayer == facts.LinkEthernet
	switch {
	case ethernet && topology.SwitchedOff(iface):
		f.Title += ": " + iface.Name + " is administratively down"
		f.Fix = []string{bringUp}
	case ethernet && topology.IsDown(iface):
		f.Title += ": " + iface.Name + " has no carrier"
		f.Fix = []string{cableStep, "See that both ends agree on speed and FEC:  ethtool " + name}
	case ethernet:
		f.Title += ": its Ethernet interface is switched off or has no link"
		f.Fix = []string{bringUp, cableStep}
	case isTraining(port):
		f.Title += ": something is plugged in, but the link is stuck in " + port.PhysicalState
		f.Fix = []string{"Reseat or swap the cable, and try another switch port.", "See that the adapter, the cable and the switch have a speed in common."}
	case port.PhysicalState == "LinkUp":
		f.Title += ", although its cable has a link"
		f.Explanation = "The port is most likely a virtual one. It comes up only when it has a GUID and the subnet manager supports virtualization."
		f.Fix = []string{
			"Have the subnet manager support virtual ports (opensm: virt_enabled 2; on a switch: ib sm virt enable), and restart it.",
			"For a virtual function, on the machine that owns it:  ip link set PARENT vf NUMBER node_guid GUID port_guid GUID state auto",
		}
	case port.PhysicalState == "Disabled":
		f.Title += " and disabled"
		f.Fix = []string{
			"Some adapters disable a port that has no cable, or one that they do not support. " + cableStep,
			fmt.Sprintf("If it was switched off, enable it:  ibportstate%s -D 0 %d enable", selectPort(port), max(port.Number, 1)),
		}
	default:
		if port.PhysicalState == "Polling" {
			f.Title += ": it is polling, and hears nothing from the other end"
		}
		f.Fix = []string{cableStep, "See that the other end is powered, and set to InfiniBand and not to Ethernet."}
	}
	return f
}

var sparePort = diagnosis.Check{
	For: condition.SpareDown, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		ports := topology.Ports(p.Host)
		if !slices.ContainsFunc(ports, isActive) {
			return
		}
		wholeHost := len(p.Host.Targets) == 0 || p.Host.Server != nil
		var names []string
		var f diagnosis.Sighting
		for _, port := range ports {
			if port.State == "" || isActive(port) {
				continue
			}
			suspected := slices.ContainsFunc(p.Host.Targets, func(t facts.Target) bool { return mayHaveCarried(p.Host, &t, port) })
			judged := onAnyPath(p.Host, port) || suspected || wholeHost && (awaitsManager(port) || isDown(port) && standingOf(p, port) != spare)
			if !judged {
				names, f.Evidence = append(names, port.String()), append(f.Evidence, port.Source)
			}
		}
		if names != nil {
			f.Title = fmt.Sprintf("%s %s down, but not in use", few(names), isAre(names))
			f.Evidence = f.Evidence[:min(len(names), 8)]
			p.Report(f)
		}
	},
}

func onAnyPath(host *facts.Host, port topology.Port) bool {
	return host.PathThrough(port.Device.Name, port.Number) != nil
}
