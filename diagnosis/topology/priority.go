package topology

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Priority is the Ethernet priority, 0 to 7, in which a RoCE connection's packets leave this host.
type Priority struct {
	Value int
	// Why completes "in priority 0, as ...".
	Why string
	// Link is the physical interface whose flow control applies.
	Link *facts.Interface
}

// ToSOf returns the type of service of a new RoCE connection to the target, or nil. rpcrdma sets none, so it gets
// the same as the probe. The server adopts the client's.
func ToSOf(host *facts.Host, target *facts.Target) *int {
	if target.Path == nil || target.Path.Fabric != RoCE {
		return nil
	}
	port := host.Port(target.Path.Device, target.Path.Port)
	if port == nil {
		return nil
	}
	return cmp.Or(port.ForcedToS, endpointOf(target).TrafficClass, port.DefaultToS)
}

func endpointOf(target *facts.Target) facts.Endpoint {
	if target.Probe == nil || target.Probe.Endpoint == nil {
		return facts.Endpoint{}
	}
	return *target.Probe.Endpoint
}

// PriorityOf works out the priority of a new RoCE connection to the target, and reports whether the facts tell.
func PriorityOf(host *facts.Host, target *facts.Target) (Priority, bool) {
	path := target.Path
	if path == nil || path.Fabric != RoCE || len(path.Interfaces) == 0 {
		return Priority{}, false
	}
	port, link := host.Port(path.Device, path.Port), host.Interface(path.Interfaces[len(path.Interfaces)-1])
	if port == nil || link == nil {
		return Priority{}, false
	}
	priority, known := configuredPriority(host, target, link.FlowControl)
	// What the port counted outranks what the settings imply.
	if used := prioritiesUsed(port, target.Probe); len(used) == 1 && (!known || used[0] != priority.Value) {
		why := "the port's count of " + sentBytes(used[0]) + " during the tests shows"
		priority, known = Priority{Value: used[0], Why: why}, true
	}
	priority.Link = link
	return priority, known
}

// sentBytes names mlx5's count of the bytes that left the port in one priority.
func sentBytes(priority int) string { return fmt.Sprintf("tx_prio%d_bytes", priority) }

// prioritiesUsed returns those in which the port sent at least as much as the probe's largest call.
func prioritiesUsed(port *facts.Port, probe *facts.Probe) (used []int) {
	const telling = 256 << 10 // well above a quiet host's other traffic
	if probe == nil || probe.ProvenToServer < telling {
		return nil
	}
	for priority := range 8 {
		if port.CounterChanges[sentBytes(priority)] >= uint64(probe.ProvenToServer) {
			used = append(used, priority)
		}
	}
	return used
}

// configuredPriority follows iboe_tos_to_sl, mlx5's trust states and irdma_modify_qp_roce. Other adapters decide
// in firmware.
func configuredPriority(host *facts.Host, target *facts.Target, settings *facts.FlowControl) (Priority, bool) {
	driver := drivers.OfDevice(host.Device(target.Path.Device)).Module
	if settings == nil || settings.DSCP == nil || !slices.Contains([]string{"mlx5_ib", "mlx4_ib", "irdma"}, driver) {
		return Priority{}, false
	}
	tos, level, vlan := ToSOf(host, target), endpointOf(target).ServiceLevel, VLANOn(host, target.Path)
	byDSCP := len(settings.DSCP) > 0
	var priority Priority
	switch {
	case byDSCP && tos != nil:
		value, mapped := settings.DSCP[*tos>>2]
		if !mapped {
			return Priority{}, false
		}
		priority = Priority{
			Value: value, Why: fmt.Sprintf("its ToS is %d, and the port goes by DSCP %d", *tos, *tos>>2),
		}
		if driver != "irdma" || vlan == nil {
			return priority, true
		}
	case byDSCP:
		return Priority{}, false
	case driver != "irdma" && vlan == nil && (level == nil || *level == 0):
		return Priority{Why: "the port goes by the VLAN tag and not by DSCP, and the packets have no tag"}, true
	case driver != "irdma" && level != nil:
		return Priority{Value: *level, Why: "the port goes by the VLAN's priority, and the route has that one"}, true
	case tos != nil:
		priority = Priority{Value: KernelPriority(*tos), Why: fmt.Sprintf("its ToS is %d", *tos)}
	default:
		return Priority{}, false
	}
	if vlan == nil {
		return priority, true
	}
	priority.Why += fmt.Sprintf(", which gives priority %d to the egress map of %s", priority.Value, vlan.Name)
	priority.Value = vlan.EgressPriorities[priority.Value]
	return priority, vlan.EgressPriorities != nil
}

// KernelPriority is rt_tos2priority. It looks at other bits than DSCP does, so the usual ToS of 106 gives 2, not 3.
func KernelPriority(tos int) int { return [...]int{0, 2, 6, 4}[tos>>3&3] }

// VLANOn returns the VLAN that the path leads through, or nil.
func VLANOn(host *facts.Host, path *facts.Path) *facts.Interface {
	for _, name := range path.Interfaces {
		if iface := host.Interface(name); iface != nil && iface.Kind == "vlan" {
			return iface
		}
	}
	return nil
}
