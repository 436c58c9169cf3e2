package toolruns

import (
	"fmt"
	"strconv"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// A RoCE packet's payload is one of these sizes, or half or a quarter of the first.
const (
	payloadIn1500 = 1024
	maxPayload    = 4096
)

var mtuMismatch = diagnosis.Check{
	For: condition.PathMTU,
	Run: onEachRun(func(t *trial) *diagnosis.Sighting {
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

func mtuAbovePort(t *trial) *diagnosis.Sighting {
	asked, port := t.number(facts.OptionMTU), t.port()
	if port == nil || port.ActiveMTU == 0 || asked <= port.ActiveMTU || t.Family == facts.Perftest && t.Settings[facts.OptionMTU] == "" {
		return nil // perftest lowers what it is asked for
	}
	f := titled("%s used a path MTU of %d on %s, whose active MTU is %d", t.name(), asked, t.device(), port.ActiveMTU)
	f.Evidence = []facts.Source{port.MTUSource}
	return f
}

func mtuOfEnds(t *trial) *diagnosis.Sighting {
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

func passedWhenSmaller(t *trial) *diagnosis.Sighting {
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
		return &diagnosis.Sighting{
			Title:    fmt.Sprintf("%s moves messages of %s, and the next size never arrives", t.name(), units.Exact(r.Bytes)),
			Evidence: []facts.Source{r.Source},
		}
	}
	return nil
}

var fabricsDiffer = diagnosis.Check{
	For: condition.FabricsDiffer,
	Run: onEachRun(func(t *trial) *diagnosis.Sighting {
		if !t.unacknowledged() && !t.endedOn(facts.ToolSetPath) || t.Local == nil || t.Remote == nil || t.Local.QPN == 0 ||
			(t.Local.LID == 0) == (t.Remote.LID == 0) {
			return nil
		}
		f := titled("%s joined an InfiniBand port (LID %d) to one with no LID, on Ethernet or not active", t.name(), max(t.Local.LID, t.Remote.LID))
		f.Evidence, f.Side = t.addressLines(), diagnosis.Fabric
		return f
	}),
}
