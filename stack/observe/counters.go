package observe

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/hostfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/internal/kernel"
)

// Counters fills in Port.Counters and Interface.FlowControl for the ports on the targets' paths and,
// on a server or a host without targets, for the active ones. Where an earlier call left counters,
// Port.CounterChanges becomes their rise since then. It also sets Port.CameBack.
func Counters(ctx context.Context, root string, host *facts.Host) {
	o := &observer{ctx: ctx, root: hostfs.Open(root), host: host}
	wanted := relevantPorts(host)
	var flowControl sync.Map // by interface; an abandoned reader may still write to it
	each(host.Devices, func(device *facts.Device) {
		numbers := wanted[device.Name]
		if len(numbers) == 0 || device.Blocked {
			return
		}
		o.query(device, "the counters of "+device.Name, func(root hostfs.Dir, d *facts.Device) {
			for i := range d.Ports {
				port := topology.Port{Device: d, Port: &d.Ports[i]}
				if !slices.Contains(numbers, port.Number) {
					continue
				}
				now := readCounters(root, port)
				if port.Fabric() == topology.RoCE && port.Interface != "" && !drivers.OfDevice(d).Software {
					settings, pauses := readFlowControl(root, port.Interface)
					flowControl.Store(port.Interface, settings)
					now = withCRCErrors(now, root, port.Interface)
					if now != nil {
						maps.Copy(now, pauses)
					}
				}
				port.Counters, port.CounterChanges = now, now.Since(port.Counters)
				port.CameBack = port.State == facts.PortDown &&
					stateName(portDir(root, d.Name, port.Number).Text("state")) == string(facts.PortActive)
			}
		})
	})
	for i := range host.Network.Interfaces {
		iface := &host.Network.Interfaces[i]
		if settings, ok := flowControl.Load(iface.Name); ok {
			iface.FlowControl = new(settings.(facts.FlowControl))
		}
	}
}

// relevantPorts returns port numbers by device: those on a path and, where the host is judged as a
// whole, the active ones.
func relevantPorts(host *facts.Host) map[string][]int {
	wanted := map[string][]int{}
	for i := range host.Targets {
		if path := host.Targets[i].Path; path != nil && path.Device != "" {
			wanted[path.Device] = append(wanted[path.Device], path.Port)
		}
	}
	if len(host.Targets) == 0 || host.Server != nil {
		for _, port := range topology.Ports(host) {
			if port.State == facts.PortActive {
				wanted[port.Device.Name] = append(wanted[port.Device.Name], port.Number)
			}
		}
	}
	return wanted
}

func readCounters(root hostfs.Dir, port topology.Port) facts.Counters {
	dir := portDir(root, port.Device.Name, port.Number)
	if !dir.Sub("counters").Confined() || !dir.Sub("hw_counters").Confined() {
		return nil
	}
	dir.Expect(dir.Path("*counters"), 4) // a hundred files, most of them a call to the firmware
	return counters.Read(root.Root(), port.Device.Name, port.Number)
}

// withCRCErrors adds the interface's count of damaged frames, which the RDMA port's own counters miss on Ethernet.
func withCRCErrors(read facts.Counters, root hostfs.Dir, iface string) facts.Counters {
	damaged, err := strconv.ParseUint(root.Sub(netClass, iface, "statistics").Text(counters.CRCErrors), 10, 64)
	if err != nil {
		return read
	}
	all := facts.Counters{counters.CRCErrors: damaged}
	maps.Copy(all, read)
	return all
}

func readFlowControl(root hostfs.Dir, iface string) (settings facts.FlowControl, pauses facts.Counters) {
	if root.Live() {
		root.Doing("the flow control of " + iface)
		settings, pauses = kernel.FlowControl(iface)
	}
	// Only Mellanox's own driver shows ECN in /sys.
	reaction := root.Sub(netClass, iface, "ecn/roce_rp/enable")
	if priorities := numbered(reaction.Names()); len(priorities) > 0 {
		settings.ECN = new(uint8)
		for _, priority := range priorities {
			if reaction.Number(strconv.Itoa(priority)) == 1 {
				*settings.ECN |= 1 << uint(priority)
			}
		}
	}
	return settings, pauses
}
