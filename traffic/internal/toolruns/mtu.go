package toolruns

import (
	"fmt"
	"strconv"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// A RoCE packet's payload is one of these sizes, or half or a quarter of the first.
const (
	payloadIn1500 = 1024
	maxPayload    = 4096
)

var mtuMismatch = diagnosis.Check{
	Code: "network.tool-mtu", Layer: diagnosis.Network,
	Summary: "A test's packets are larger than its path carries",
	Explanation: "RDMA packets are never fragmented. One that is larger than the MTU of a port, a switch or the peer is dropped, so small messages pass and large ones fail. " +
		"On RoCE an Ethernet MTU of 1500 carries an RDMA MTU of 1024; 4096 needs jumbo frames of about 4200 bytes all the way.",
	Fix: []string{
		"Run both ends with -m 1024. If that passes, the MTU is the cause.",
		"Set one MTU on both interfaces and on every switch port between them, and compare active_mtu:  ibv_devinfo",
	},
	Explains: []string{"traffic.retry-exceeded", "traffic.completion-error", "traffic.no-result", "network.tool-no-path"},
	Run: onEachRun(func(t *trial) *diagnosis.Finding {
		lengthError := t.endedOn(facts.ToolCompletion) && (t.cause.Status == statusLocalLength || t.cause.Status == statusRemoteInvalid)
		if !t.unacknowledged() && !lengthError && !t.endedOn(facts.ToolSetPath) {
			return nil
		}
		for _, suspect := range []judge{mtuAbovePort, mtuOfEnds, passedWhenSmaller} {
			if f := suspect(t); f != nil {
				f.Side = diagnosis.Fabric
				return f
			}
		}
		return nil
	}),
}

func mtuAbovePort(t *trial) *diagnosis.Finding {
	asked, port := t.number(facts.OptionMTU), t.port()
	if port == nil || port.ActiveMTU == 0 || asked <= port.ActiveMTU || t.Family == facts.Perftest && t.Settings[facts.OptionMTU] == "" {
		return nil // perftest lowers what it is asked for
	}
	f := titled("%s used a path MTU of %d on %s, whose active MTU is %d", t.name(), asked, t.device(), port.ActiveMTU)
	f.Evidence = []facts.Source{port.MTUSource}
	return f
}

func mtuOfEnds(t *trial) *diagnosis.Finding {
	partner := t.partner()
	if partner == nil {
		return nil
	}
	differ := differences(t, partner, facts.OptionMTU)
	if len(differ) == 0 {
		return nil
	}
	f := titled("The ends of %s use different MTUs: %s here, %s at %s", t.name(), differ[0].ours, differ[0].theirs, t.peer())
	f.Evidence = []facts.Source{partner.Source}
	return f
}

func passedWhenSmaller(t *trial) *diagnosis.Finding {
	if !t.unacknowledged() {
		return nil
	}
	for _, option := range []facts.ToolOption{facts.OptionMTU, facts.OptionSize} {
		twin, value := t.passedWith(option)
		passing, err := strconv.Atoi(value)
		if failing := t.number(option); err == nil && passing < maxPayload && (failing == 0 || passing < failing) {
			f := titled("%s passes with the %s at %d bytes, and fails above it", t.name(), option, passing)
			f.Evidence = []facts.Source{twin.Source, twin.Result.Source}
			return f
		}
	}
	// A sweep that stops after a size of one packet has met the path's limit.
	if r := t.Result; r != nil && r.Bytes >= payloadIn1500/2 && r.Bytes < maxPayload && t.linkLayer() != facts.LinkInfiniBand {
		return &diagnosis.Finding{
			Title:    fmt.Sprintf("%s moves messages of %s, and the next size never arrives", t.name(), units.Exact(r.Bytes)),
			Evidence: []facts.Source{r.Source},
		}
	}
	return nil
}

var fabricsDiffer = diagnosis.Check{
	Code: "network.tool-fabrics-differ", Layer: diagnosis.Network,
	Summary: "The two ends of a test used ports of different fabrics",
	Explanation: "An InfiniBand port cannot talk to an Ethernet port. The address on the command line only selects the TCP connection " +
		"over which the ends meet; without -d and -i each takes its first device and port 1.",
	Fix:      []string{"Name a port of the same fabric and link layer at each end with -d and -i:  ibstat"},
	Explains: []string{"traffic.retry-exceeded", "traffic.no-result", "network.tool-no-path", "network.tool-gid", "network.tool-mtu", "tool.needs-gid"},
	Run: onEachRun(func(t *trial) *diagnosis.Finding {
		if !t.unacknowledged() && !t.endedOn(facts.ToolSetPath) || t.Local == nil || t.Remote == nil || t.Local.QPN == 0 ||
			(t.Local.LID == 0) == (t.Remote.LID == 0) {
			return nil
		}
		f := titled("%s joined an InfiniBand port (LID %d) to one with no LID, on Ethernet or not active", t.name(), max(t.Local.LID, t.Remote.LID))
		f.Evidence, f.Side = t.addressLines(), diagnosis.Fabric
		return f
	}),
}
