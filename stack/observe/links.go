package observe

import (
	"maps"
	"slices"
	"strconv"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/hostfs"
)

// Ethernet answers, by an interface's name, what only its driver knows. Any call may block.
type Ethernet interface {
	Statistics(name string) facts.Counters
	FlowControl(name string) facts.FlowControl
	LinkStatus(name string) facts.LinkStatus
	Optics(name string) *facts.Optics
}

// linkReading is one look at a physical interface.
type linkReading struct {
	facts.EthernetLink
	settings facts.FlowControl
}

// linkRequest is a link to read, and what came of it.
type linkRequest struct {
	iface facts.Interface
	// earlier has no Interface before the first reading.
	earlier facts.EthernetLink
	// underHardware says that an RDMA adapter owns the link. Other drivers may show a count that they never keep.
	underHardware, virtual bool
	reading                linkReading
}

// links reads the Ethernet links under the ports, each once, and adds their counters to the ports'.
func (o *observer) links(ports []topology.Port, driver Ethernet) {
	var requests []linkRequest
	indexOf := map[string]int{}
	for _, port := range ports {
		port.Links = linksUnder(o.host, port)
		for _, link := range port.Links {
			if _, listed := indexOf[link.Interface]; !listed {
				indexOf[link.Interface] = len(requests)
				requests = append(requests, o.newLinkRequest(port, link))
			}
		}
	}
	each(requests, func(r *linkRequest) { o.readLink(r, driver) })

	for _, r := range requests {
		if s := r.reading.settings; s.PFC != nil || s.Pause != nil || s.ECN != nil {
			o.host.Interface(r.iface.Name).FlowControl = &s
		}
	}
	for _, port := range ports {
		for i, before := range port.Links {
			link := requests[indexOf[before.Interface]].reading.EthernetLink
			link.Interface, link.Idle = before.Interface, before.Idle
			port.Links[i] = link
			if !link.Idle {
				port.Counters = added(port.Counters, link.Counters)
				port.CounterChanges = added(port.CounterChanges, link.CounterChanges)
			}
		}
	}
}

func added(sum, more facts.Counters) facts.Counters {
	if sum == nil {
		return maps.Clone(more)
	}
	for name, value := range more {
		sum[name] += value
	}
	return sum
}

// linksUnder returns a port's interface or, if that is or is in a bond, all the slaves. They keep their last readings.
func linksUnder(host *facts.Host, port topology.Port) (links []facts.EthernetLink) {
	own := host.Interface(port.Interface)
	if own == nil || port.LinkLayer != facts.LinkEthernet {
		return nil
	}
	names, active := []string{own.Name}, ""
	for _, iface := range []*facts.Interface{host.Interface(own.Master), own} {
		if iface != nil && iface.Bond != nil {
			names, active = iface.Bond.Slaves, iface.Bond.ActiveSlave
		}
	}
	for _, name := range names {
		if host.Interface(name) == nil {
			continue
		}
		link := facts.EthernetLink{Interface: name}
		if i := slices.IndexFunc(port.Links, func(l facts.EthernetLink) bool { return l.Interface == name }); i >= 0 {
			link = port.Links[i]
		}
		hasOwnPort := func(other topology.Port) bool { return other.Interface == name && other != port }
		link.Idle = active != "" && active != name ||
			name != own.Name && slices.ContainsFunc(topology.Ports(host), hasOwnPort)
		links = append(links, link)
	}
	return links
}

func (o *observer) newLinkRequest(port topology.Port, earlier facts.EthernetLink) linkRequest {
	iface := *o.host.Interface(earlier.Interface)
	isVirtual := func(f facts.PCIDevice) bool { return f.Address == iface.PCIAddress && f.VirtualFunction }
	return linkRequest{
		iface: iface, earlier: earlier, underHardware: !drivers.OfDevice(port.Device).Software,
		virtual: slices.ContainsFunc(o.host.PCI, isVirtual),
	}
}

// readLink leaves a card alone whose firmware has hung, and a link that hung before. The driver would wait for
// the firmware with the lock that all changes to the host's network need.
func (o *observer) readLink(r *linkRequest, driver Ethernet) {
	what := "the link of " + r.iface.Name
	onHungCard := func(d facts.Device) bool {
		return d.Blocked && d.PCIAddress != "" && topology.Slot(d.PCIAddress) == topology.Slot(r.iface.PCIAddress)
	}
	if slices.ContainsFunc(o.host.Devices, onHungCard) || o.wasBlocked(what) {
		return
	}
	request := *r // an abandoned reader must share nothing
	r.reading, _ = attempt(o, diagnosis.Network, what, func(root hostfs.Dir) linkReading {
		return request.read(root, driver)
	})
}

func (r linkRequest) read(root hostfs.Dir, driver Ethernet) (now linkReading) {
	name := r.iface.Name
	dir := root.Sub(netClass, name)
	now.Counters = facts.Counters{}
	if driver != nil {
		root.Doing("the statistics of " + name)
		now.Counters = counters.OfLink(driver.Statistics(name))
		root.Doing("the flow control of " + name)
		now.settings = driver.FlowControl(name)
	}
	now.settings.ECN = readECN(dir)
	r.addFileCounters(dir, now.Counters)
	now.CounterChanges = now.Counters.Since(r.earlier.Counters)
	if driver == nil || r.virtual || topology.SwitchedOff(&r.iface) {
		return now
	}

	if topology.IsDown(&r.iface) {
		root.Doing("the link state of " + name)
		now.Status = driver.LinkStatus(name)
	}
	// A module is slow to read, so it is read once, and again when trouble begins.
	now.Optics = r.earlier.Optics
	troubled := func(changes facts.Counters) bool {
		return len(counters.LinkErrors(changes)) > 0
	}
	if now.Status.Trouble == facts.LinkNoCable {
		now.Optics = nil
	} else if r.earlier.Counters == nil || troubled(now.CounterChanges) && !troubled(r.earlier.CounterChanges) {
		root.Doing("the optical module of " + name)
		now.Optics = driver.Optics(name)
	}
	return now
}

// addFileCounters adds what sysfs has for any driver. A virtual function's counts of damage always stay 0.
func (r linkRequest) addFileCounters(dir hostfs.Dir, read facts.Counters) {
	if losses, err := strconv.ParseUint(dir.Text(counters.CarrierLosses), 10, 64); err == nil {
		read[counters.CarrierLosses] = losses
	}
	if r.virtual {
		maps.DeleteFunc(read, func(name string, _ uint64) bool {
			return counters.Includes(facts.Counters{name: 0}, counters.Damage)
		})
		return
	}
	if counters.Includes(read, counters.Damage) {
		return
	}
	damaged, err := strconv.ParseUint(dir.Sub("statistics").Text(counters.CRCErrors), 10, 64)
	if err == nil && (r.underHardware || damaged > 0) {
		read[counters.CRCErrors] = damaged
	}
}

// readECN works only with NVIDIA's own driver.
func readECN(iface hostfs.Dir) *uint8 {
	reaction := iface.Sub("ecn/roce_rp/enable")
	priorities := numbered(reaction.Names())
	if len(priorities) == 0 {
		return nil
	}
	var mask uint8
	for _, priority := range priorities {
		if reaction.Number(strconv.Itoa(priority)) == 1 {
			mask |= 1 << uint(priority)
		}
	}
	return &mask
}
