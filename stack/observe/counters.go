package observe

import (
	"context"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/hostfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/internal/kernel"
)

// Counters fills in Port.Counters, Port.Links and Interface.FlowControl for the ports on the targets' paths and,
// on a server or a host without targets, for the others too. Where an earlier call left counters,
// CounterChanges becomes their rise since then. It also sets Port.CameBack.
func Counters(ctx context.Context, root string, host *facts.Host) {
	var driver Ethernet
	if hostfs.Open(root).Live() {
		driver = kernel.Ethernet{}
	}
	CountersFrom(ctx, root, host, driver)
}

// CountersFrom is Counters with a stand-in for the running kernel's Ethernet drivers, or nil for none.
func CountersFrom(ctx context.Context, root string, host *facts.Host, driver Ethernet) {
	o := &observer{ctx: ctx, root: hostfs.Open(root), host: host}
	wanted := map[string][]int{}
	for _, port := range relevantPorts(host) {
		wanted[port.Device.Name] = append(wanted[port.Device.Name], port.Number)
	}
	each(host.Devices, func(device *facts.Device) {
		numbers := wanted[device.Name]
		if len(numbers) == 0 || device.Blocked {
			return
		}
		o.query(device, "the counters of "+device.Name, func(root hostfs.Dir, d *facts.Device) {
			for i := range d.Ports {
				if port := &d.Ports[i]; slices.Contains(numbers, port.Number) {
					readCounters(root, d.Name, port)
				}
			}
		})
	})
	// These come second: the RDMA counters have shown, with no lock held, whose firmware answers.
	answering := slices.DeleteFunc(relevantPorts(host), func(port topology.Port) bool { return port.Device.Blocked })
	if ctx.Err() == nil {
		o.links(answering, driver)
	}
}

// relevantPorts returns those on a path and, where the host is judged as a whole, those that are active or that
// may tell why they are not.
func relevantPorts(host *facts.Host) []topology.Port {
	wholeHost := len(host.Targets) == 0 || host.Server != nil
	onPath := map[*facts.Port]bool{}
	for i := range host.Targets {
		for _, path := range host.Targets[i].Paths() {
			onPath[host.Port(path.Device, path.Port)] = true
		}
	}
	return slices.DeleteFunc(topology.Ports(host), func(port topology.Port) bool {
		iface := host.Interface(port.Interface)
		lostLink := port.LinkLayer == facts.LinkEthernet && topology.IsDown(iface) && !topology.SwitchedOff(iface)
		judged := wholeHost && (port.State == facts.PortActive || lostLink)
		return !judged && !onPath[port.Port]
	})
}

func readCounters(root hostfs.Dir, device string, port *facts.Port) {
	dir := portDir(root, device, port.Number)
	var now facts.Counters
	if dir.Sub("counters").Confined() && dir.Sub("hw_counters").Confined() &&
		root.Sub(rdmaClass, device, "hw_counters").Confined() {
		dir.Expect(dir.Path("*counters"), 4) // a hundred files, most of them a call to the firmware
		now = counters.Read(root.Root(), device, port.Number)
	}
	port.Counters, port.CounterChanges = now, now.Since(port.Counters)
	port.CameBack = port.State == facts.PortDown && stateName(dir.Text("state")) == string(facts.PortActive)
}
