package toolruns

import (
	"cmp"
	"strconv"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// The payload of a RoCE packet at an Ethernet MTU of 1500, and with jumbo frames.
const (
	payloadIn1500 = 1024
	maxPayload    = 4096
)

func mtuMismatch(t *trial) *sighting {
	// A packet above the receiver's MTU is a length error there, and an invalid request for its sender.
	const localLength, remoteInvalid = 1, 9
	tooLong := t.endedOn(facts.ToolCompletion) && (t.cause.Status == localLength || t.cause.Status == remoteInvalid)
	if !t.missedPeer() && !tooLong {
		return nil
	}
	s := cmp.Or(mtuAbovePort(t), mtuOfEnds(t), passedWhenSmaller(t))
	if s != nil {
		s.Side = diagnosis.Fabric
	}
	return s
}

func mtuAbovePort(t *trial) *sighting {
	asked, port := t.number(facts.OptionMTU), t.port()
	mayBeLowered := t.Family == facts.Perftest && t.Settings[facts.OptionMTU] == "" // perftest fits it to the port
	if port == nil || port.ActiveMTU == 0 || asked <= port.ActiveMTU || mayBeLowered {
		return nil
	}
	s := seen(condition.PathMTU, "%s used a path MTU of %d on %s, whose active MTU is %d",
		t.name(), asked, t.device(), port.ActiveMTU)
	s.Evidence = []facts.Source{port.MTUSource}
	return s
}

func mtuOfEnds(t *trial) *sighting {
	partner := t.partner()
	if partner == nil {
		return nil
	}
	differ := differences(t, partner, facts.OptionMTU)
	if len(differ) == 0 {
		return nil
	}
	s := seen(condition.PathMTU, "The ends of %s use different MTUs: %s here, %s at %s",
		t.name(), differ[0].ours, differ[0].theirs, t.peer())
	s.Evidence = []facts.Source{partner.Source}
	return s
}

func passedWhenSmaller(t *trial) *sighting {
	if !t.unacknowledged() {
		return nil
	}
	for _, option := range []facts.ToolOption{facts.OptionMTU, facts.OptionSize} {
		good, value := t.passedWith(option)
		passing, err := strconv.Atoi(value)
		failing := t.number(option)
		if err == nil && passing < maxPayload && (failing == 0 || passing < failing) {
			s := seen(condition.PathMTU, "%s passes with the %s at %d bytes, and fails above it",
				t.name(), option, passing)
			s.Evidence = []facts.Source{good.Source, good.Result.Source}
			return s
		}
	}
	// A sweep that stops after a size of one packet has met the path's limit.
	r := t.Result
	if r == nil || r.Bytes < payloadIn1500/2 || r.Bytes >= maxPayload || t.linkLayer() == facts.LinkInfiniBand {
		return nil
	}
	s := seen(condition.PathMTU, "%s moves messages of %s, and no larger ones", t.name(), units.Exact(r.Bytes))
	s.Evidence = []facts.Source{r.Source}
	return s
}
