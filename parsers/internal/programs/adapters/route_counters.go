package adapters

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// nodePrefix starts the name of a device that is a node of the fabric, known only by its counters.
const nodePrefix = "node "

func nodeName(description string) string {
	return nodePrefix + `"` + strings.TrimSpace(description) + `"`
}

// fullGUID restores the leading zeros that some programs leave out.
func fullGUID(text string) string {
	number, _ := strconv.ParseUint(strings.TrimPrefix(text, "0x"), 16, 64)
	return fmt.Sprintf("0x%016x", number)
}

// JoinWalks moves the counters of the fabric's ports to the traced ways. Those of ports on no way cannot be blamed
// for it, and remain only as a quote.
func JoinWalks(host *facts.Host) {
	const quoted = 8
	if len(host.Walks) == 0 {
		return
	}
	host.Devices = slices.DeleteFunc(host.Devices, func(device facts.Device) bool {
		isNode := strings.HasPrefix(device.Name, nodePrefix)
		joined := 0
		for _, port := range device.Ports {
			if joinPort(host.Walks, &device, &port) {
				joined++
			} else if isNode && len(counters.Notable(port.Counters))+len(port.CounterChanges) > 0 {
				rules.Append(&host.Walks[0].Elsewhere, quoted, lastCounterLine(&port))
			}
		}
		return isNode || joined > 0 && joined == len(device.Ports)
	})
}

func joinPort(walks []facts.Walk, device *facts.Device, port *facts.Port) (joined bool) {
	for _, walk := range walks {
		for _, hop := range slices.Concat(walk.Out.Hops, walk.Back.Hops) {
			for _, end := range []*facts.HopPort{hop.In, hop.Out} {
				if end != nil && end.Number == port.Number && port.State == "" && isHop(device, &hop) {
					end.Counters, end.CounterChanges, end.CounterSource = port.Counters, port.CounterChanges, lastCounterLine(port)
					joined = true
				}
			}
		}
	}
	return joined
}

// isHop also goes by an adapter's name, since ibqueryerrors gives its port's GUID, and ibtracert its node's.
func isHop(device *facts.Device, hop *facts.Hop) bool {
	if !strings.HasPrefix(device.Name, nodePrefix) {
		lid, byNumber := strings.CutPrefix(device.Name, "LID ")
		return byNumber && hop.LID != 0 && rules.Number(lid) == hop.LID
	}
	const sameCard = len("0x") + 15
	return device.NodeGUID == hop.GUID ||
		hop.Kind == facts.HopHost && strings.HasPrefix(device.NodeGUID, hop.GUID[:sameCard]) &&
			(hop.Name == "" || strings.HasPrefix(device.Name, nodeName(hop.Name)))
}

func lastCounterLine(port *facts.Port) facts.Source {
	lines := append(slices.Collect(maps.Values(port.CounterSources)), port.Source)
	return slices.MaxFunc(lines, func(a, b facts.Source) int {
		return cmp.Or(a.Line-b.Line, strings.Compare(a.Text, b.Text))
	})
}
