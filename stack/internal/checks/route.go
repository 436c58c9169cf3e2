package checks

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/internal/drivers"
)

// portFaults leave the interfaces above the port without a link.
var portFaults = []string{"port.down", "port.no-subnet-manager", "port.pkey"}

var noRoute = diagnosis.Check{
	For: condition.NoRoute,
	Run: func(p *diagnosis.Pass) {
		path := pathOf(p)
		switch {
		case p.Target != nil && path == nil && p.Target.Address.IsValid() && len(p.Host.Network.Interfaces) > 0:
			p.Skip("the route to %v is not known", p.Target.Address)
		case path == nil:
		case path.RouteError != "":
			f := diagnosis.Sighting{Title: fmt.Sprintf("There is no route to %v: %s", p.Target.Address, path.RouteError), Evidence: evidence(path.Source)}
			if address, lost := lostAddress(p.Host, p.Target); lost {
				f.Fix = restoreSteps(p.Host, address)
			} else if step, overruled := overruledStep(p); overruled {
				f.Fix = []string{step}
			}
			if overTCP(p) && !topology.Isolated(p.Host) {
				p.Report(f) // TCP needs the route too
			} else {
				reportUnreachable(p, f)
			}
		case path.Detour != "":
			reportObstacle(p, diagnosis.Sighting{
				Title:    fmt.Sprintf("The route to %v has left %s for %s, which has no RDMA device", p.Target.Address, path.Interfaces[0], path.Detour),
				Evidence: evidence(path.Source),
			})
		}
	},
}

// overruledStep is the fix where the server lies in the subnet of a working RDMA interface, and the
// routing table says otherwise.
func overruledStep(p *diagnosis.Pass) (string, bool) {
	server := p.Target.Address
	for _, a := range topology.Attachments(p.Host) {
		if !topology.IsDown(a.Interface) && slices.ContainsFunc(a.Interface.Addresses, func(prefix netip.Prefix) bool { return prefix.Contains(server) }) {
			ip := "ip"
			if server.Is6() {
				ip = "ip -6"
			}
			return fmt.Sprintf("%v is in the subnet of %s (%v), whose route is missing or loses to another route or rule. Find and correct that:  %s rule; %[4]s route show table all match %[1]v",
				server, a.Interface.Name, a.Port, ip), true
		}
	}
	return "", false
}

var interfaceDown = diagnosis.Check{
	For: condition.InterfaceDown,
	Run: func(p *diagnosis.Pass) {
		if path := pathOf(p); path != nil {
			port, _ := pathPort(p)
			if f, down := describeLowestDown(p.Host, path.Interfaces, port); down {
				f.Suspicion = p.Proven(diagnosis.Reading)
				p.Report(f)
			}
			return
		}
		attachments := attachmentsInScope(p)
		for _, a := range attachments {
			if f, down := describeLowestDown(p.Host, a.Chain, a.Port); down {
				if len(attachments) > 1 {
					f.Severity = diagnosis.Warning
				}
				p.Report(f)
			}
		}
	},
}

func describeLowestDown(host *facts.Host, chain []string, port topology.Port) (diagnosis.Sighting, bool) {
	if port.Port != nil && isDown(port) {
		return diagnosis.Sighting{}, false // port.down names the interface too
	}
	for _, name := range slices.Backward(chain) {
		iface := host.Interface(name)
		if !topology.IsDown(iface) {
			continue
		}
		f := diagnosis.Sighting{Title: name + " is down: it has no carrier", Evidence: evidence(iface.Source), Fix: []string{cableStep}}
		if topology.SwitchedOff(iface) {
			f.Title, f.Fix = name+" is administratively down", []string{"Bring it up:  ip link set " + diagnosis.Shell(name) + " up"}
		} else if iface.IPoIB != nil {
			f.Fix = []string{
				"IPoIB has a carrier once it has joined its broadcast group; see why that failed:  dmesg | grep -i 'multicast join'",
				"On the subnet manager, the partition needs the ipoib flag, and a rate and MTU that this port can meet.",
			}
		}
		return f, true
	}
	return diagnosis.Sighting{}, false
}

var routeNotRDMA = diagnosis.Check{
	For: condition.RouteNotRDMA,
	Run: func(p *diagnosis.Pass) {
		path := pathOf(p)
		switch {
		case path == nil:
			vouchForAttachments(p)
		case path.RouteError != "" || len(path.Interfaces) == 0:
		case path.Device != "":
			vouchForAttachments(p)
		case hasNoDevice(p.Host):
			p.Skip("there is a route through %s, but no RDMA device", path.Interfaces[0])
		case p.Host.DeviceList == nil || slices.ContainsFunc(p.Host.Devices, func(d facts.Device) bool { return mayServe(p.Host, &d, path) }):
			p.Skip("which RDMA device serves %s is not known", path.Interfaces[0])
		default:
			reportUnreachable(p, describeWrongRoute(p, path))
		}
	},
}

// mayServe reports whether a device whose ports could not all be read might be the one under a path.
func mayServe(host *facts.Host, d *facts.Device, path *facts.Path) bool {
	lowest := host.Interface(path.Interfaces[len(path.Interfaces)-1])
	elsewhere := lowest != nil && lowest.PCIAddress != "" && d.PCIAddress != "" && lowest.PCIAddress != d.PCIAddress
	return !elsewhere && (len(d.Ports) == 0 || slices.ContainsFunc(d.Ports, func(port facts.Port) bool { return port.State == "" }))
}

func vouchForAttachments(p *diagnosis.Pass) {
	for _, a := range attachmentsInScope(p) {
		text := a.Interface.Name
		if path := pathOf(p); path != nil && path.SourceAddress.IsValid() {
			text += " " + path.SourceAddress.String()
		} else if addresses := topology.Routable(a.Interface); len(addresses) > 0 {
			text += " " + addresses[0].Addr().String()
		}
		if iface := ipoibOf(p.Host, a); iface != nil && iface.IPoIB.Mode != "" {
			text += ", " + iface.IPoIB.Mode + " mode"
		}
		if a.Interface.MTU > 0 {
			text += fmt.Sprint(", MTU ", a.Interface.MTU)
		}
		p.Vouch("%s", text)
	}
}

func describeWrongRoute(p *diagnosis.Pass, path *facts.Path) diagnosis.Sighting {
	top, lowest := path.Interfaces[0], path.Interfaces[len(path.Interfaces)-1]
	f := diagnosis.Sighting{
		Title:    fmt.Sprintf("The route to %v leaves through %s, which has no RDMA device", p.Target.Address, top),
		Evidence: evidence(path.Source),
	}
	if lowest != top {
		f.Title = fmt.Sprintf("The route to %v leaves through %s and then %s, which has no RDMA device", p.Target.Address, top, lowest)
	}
	if standby := standbyWithRDMA(p.Host, lowest); standby != nil {
		f.Fix = []string{
			fmt.Sprintf("Make the slave that has one active:  ip link set %s type bond active_slave %s", diagnosis.Shell(standby.Master), diagnosis.Shell(standby.Name)),
			"Bond only interfaces that all have an RDMA device, or the next failover breaks the mount again.",
		}
		return f
	}

	var networks []string
	for _, a := range topology.Attachments(p.Host) {
		networks = append(networks, fmt.Sprintf("%v on %s", topology.Routable(a.Interface)[0].Masked(), a.Interface.Name))
		f.Evidence = append(f.Evidence, facts.Source{Name: a.Port.String(), Text: "serves " + networks[len(networks)-1]})
	}
	if networks == nil {
		f.Fix = []string{"No RDMA interface has an address. " + addressStep(p.Host)}
	} else {
		f.Fix = []string{"Mount the server by its address on the RDMA network (" + few(networks) + "), or route it through there."}
	}
	if address, lost := lostAddress(p.Host, p.Target); lost {
		f.Fix = restoreSteps(p.Host, address)
		return f
	}
	if step, overruled := overruledStep(p); overruled {
		f.Fix = []string{step}
		return f
	}
	if function := pathFunction(p); function != nil && function.Driver != nil && drivers.OfDriver(*function.Driver).Module != "" {
		f.Fix = append(f.Fix, fmt.Sprintf("Or, if %s is meant to carry RDMA, enable that on its adapter and load the driver:  modprobe %s",
			lowest, drivers.OfDriver(*function.Driver).Module))
	}
	soft := slices.ContainsFunc(p.Host.Devices, func(d facts.Device) bool { return drivers.OfDevice(&d).Module == drivers.SoftRoCE })
	if soft && !p.Target.Address.IsLoopback() {
		f.Fix = append(f.Fix, "Or put Soft-RoCE on that interface too:  rdma link add NAME type rxe netdev "+diagnosis.Shell(lowest))
	}
	return f
}

func standbyWithRDMA(host *facts.Host, active string) *facts.Interface {
	iface := host.Interface(active)
	if iface == nil {
		return nil
	}
	for _, slave := range slavesBeside(host, iface) {
		if slave != nil && slave != iface {
			if _, ok := topology.PortUnder(host, slave.Name, netip.Addr{}); ok {
				return slave
			}
		}
	}
	return nil
}
