package checks

import (
	"fmt"
	"math/bits"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// wrongPriority is silent where no priority is protected: such a network is lossy by design, or not yet set up.
var wrongPriority = diagnosis.Check{
	For: condition.PriorityUnprotected,
	Run: func(p *diagnosis.Pass) {
		priority, known := nfsPriority(p)
		if !known || priority.Link.FlowControl == nil {
			return
		}
		c := priority.Link.FlowControl
		settings, _ := describeFlowControl(priority.Link)
		f := diagnosis.Sighting{Evidence: evidence(settings), Names: diagnosis.Names{"interface": priority.Link.Name}}
		var feature string
		var mask uint8
		switch {
		case coversOnlyOthers(c.PFC, priority.Value):
			feature, mask = "PFC", *c.PFC
		case coversOnlyOthers(c.ECN, priority.Value):
			feature, mask = "ECN", *c.ECN
		default:
			p.Clear("NFS travels in priority %d; %s", priority.Value, settings.Text)
			return
		}
		f.Title = fmt.Sprintf("NFS travels in priority %d, but %s has %s only %s",
			priority.Value, priority.Link.Name, feature, diagnosis.Priorities(mask))
		f.Detail = fmt.Sprintf("It is priority %d, as %s.", priority.Value, priority.Why)
		if covers(c.PFC, priority.Value) || c.Pause != nil && *c.Pause {
			f.Severity = diagnosis.Info // pause frames keep it from being dropped all the same
		}
		nameRemedy(f.Names, p, c, bits.TrailingZeros8(mask))
		p.Report(f)
	},
}

// nfsPriority needs a target: a server adopts the ToS of each of its clients.
func nfsPriority(p *diagnosis.Pass) (topology.Priority, bool) {
	if p.Target == nil || overTCP(p) {
		return topology.Priority{}, false
	}
	return topology.PriorityOf(p.Host, p.Target)
}

func covers(mask *uint8, priority int) bool { return mask != nil && *mask&(1<<priority) != 0 }

func coversOnlyOthers(mask *uint8, priority int) bool {
	return mask != nil && *mask != 0 && !covers(mask, priority)
}

// nameRemedy names the one setting that would move NFS into the wanted priority.
func nameRemedy(names diagnosis.Names, p *diagnosis.Pass, c *facts.FlowControl, wanted int) {
	names["priority"] = wanted
	tos := topology.ToSOf(p.Host, p.Target)
	if len(c.DSCP) > 0 {
		if dscp, found := dscpFor(c.DSCP, wanted); found {
			const ecnCapable = 2
			names["tos"] = dscp<<2 | ecnCapable
			port, _ := pathPort(p)
			names[map[bool]string{false: "default_tos", true: "forced_tos"}[port.ForcedToS != nil]] = true
		}
		return
	}
	if vlan := topology.VLANOn(p.Host, p.Target.Path); vlan != nil && tos != nil {
		names["vlan"], names["kernel_priority"] = vlan.Name, topology.KernelPriority(*tos)
	} else if c.DSCP != nil {
		names["ignores_dscp"] = true
	}
}

// dscpFor prefers the value that vendors' guides use, which is 26 for priority 3.
func dscpFor(table map[int]int, priority int) (int, bool) {
	const values = 64
	for i := range values {
		dscp := (priority*8 + 2 + i) % values
		if mapped, listed := table[dscp]; listed && mapped == priority {
			return dscp, true
		}
	}
	return 0, false
}
