package checks

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var routeChecks = []diagnosis.Check{noRoute, routeNotRDMA}

var noRoute = diagnosis.Check{
	For: condition.NoRoute, Weight: unlessConnects,
	Run: func(p *diagnosis.Pass) {
		path := pathOf(p)
		switch {
		case p.Target != nil && path == nil && p.Target.Address.IsValid() && len(p.Host.Network.Interfaces) > 0:
			p.Skip("the route to %v is not known", p.Target.Address)
		case path == nil:
		case path.RouteError != "":
			f := diagnosis.Sighting{
				Title:    fmt.Sprintf("There is no route to %v: %s", p.Target.Address, path.RouteError),
				Evidence: evidence(path.Source), Names: diagnosis.Names{},
			}
			explainRoute(p, &f, condition.NoRouteAddressLost, condition.NoRouteOverruled)
			if overTCP(p) && !topology.Isolated(p.Host) {
				p.Report(f) // TCP needs the route too
			} else {
				reportUnreachable(p, f, condition.NoRouteInContainer)
			}
		case path.Detour != "":
			reportRDMAOnly(p, diagnosis.Sighting{
				Title: fmt.Sprintf("The route to %v has left %s for %s, which has no RDMA device",
					p.Target.Address, path.Interfaces[0], path.Detour),
				Evidence: evidence(path.Source),
			})
		}
	},
}

// explainRoute chooses a variant where the cause of a missing or wrong route shows: the mount's address is
// gone, or the server is in the subnet of a working RDMA interface and the routing table says otherwise.
func explainRoute(p *diagnosis.Pass, f *diagnosis.Sighting, addressLost, overruled *diagnosis.Condition) {
	if address, lost := lostAddress(p.Host, p.Target); lost {
		f.Condition = addressLost
		nameLostAddress(p.Host, address, f.Names)
		return
	}
	server := p.Target.Address
	inSubnet := func(prefix netip.Prefix) bool { return prefix.Contains(server) }
	for _, a := range topology.Attachments(p.Host) {
		if !topology.IsDown(a.Interface) && hasPrefix(a, inSubnet) {
			f.Condition, f.Names["rdma_interface"] = overruled, a.Interface.Name
			if server.Is6() {
				f.Names["ip"] = []string{"ip", "-6"}
			}
			return
		}
	}
}

var routeNotRDMA = diagnosis.Check{
	For: condition.RouteNotRDMA, Weight: unlessConnects,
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
		case p.Host.DeviceList == nil || unreadDeviceMayServe(p.Host, path):
			p.Skip("which RDMA device serves %s is not known", path.Interfaces[0])
		default:
			f := describeWrongRoute(p, path)
			blameContainer(p, &f, path)
			reportUnreachable(p, f, condition.RouteInContainer)
		}
	},
}

// unreadDeviceMayServe reports whether a device whose ports could not all be read might be under the path.
func unreadDeviceMayServe(host *facts.Host, path *facts.Path) bool {
	address := ""
	if lowest := host.Interface(path.Interfaces[len(path.Interfaces)-1]); lowest != nil {
		address = lowest.PCIAddress
	}
	unread := func(port facts.Port) bool { return port.State == "" }
	return slices.ContainsFunc(host.Devices, func(d facts.Device) bool {
		elsewhere := address != "" && d.PCIAddress != "" && address != d.PCIAddress
		return !elsewhere && (len(d.Ports) == 0 || slices.ContainsFunc(d.Ports, unread))
	})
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
	way, lowest := path.Interfaces[0], path.Interfaces[len(path.Interfaces)-1]
	if lowest != way {
		way += " and then " + lowest
	}
	f := diagnosis.Sighting{
		Title:    fmt.Sprintf("The route to %v leaves through %s, which has no RDMA device", p.Target.Address, way),
		Evidence: evidence(path.Source), Names: diagnosis.Names{"interface": lowest},
	}
	if standby := standbyWithRDMA(p.Host, lowest); standby != nil {
		f.Condition = condition.RouteWrongSlave
		f.Names["bond"], f.Names["rdma_interface"] = standby.Master, standby.Name
		return f
	}

	var networks []string
	for _, a := range topology.Attachments(p.Host) {
		network := fmt.Sprintf("%v on %s", topology.Routable(a.Interface)[0].Masked(), a.Interface.Name)
		networks = append(networks, network)
		f.Evidence = append(f.Evidence, facts.Source{Name: a.Port.String(), Text: "serves " + network})
	}
	f.Names["networks"] = diagnosis.ShortList(networks)
	if function := pathFunction(p); function != nil && function.Driver != nil {
		f.Names["module"] = drivers.OfDriver(*function.Driver).Module
	}
	isSoft := func(d facts.Device) bool { return drivers.OfDevice(&d).Module == drivers.SoftRoCE }
	mark(f.Names, "soft_roce", slices.ContainsFunc(p.Host.Devices, isSoft) && !p.Target.Address.IsLoopback())
	explainRoute(p, &f, condition.RouteAddressLost, condition.RouteOverruled)
	if f.Condition == nil && networks == nil {
		f.Condition, f.Detail = condition.RouteNoAddress, "No RDMA interface has an address."
		nameUnaddressedPort(p.Host, f.Names)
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
