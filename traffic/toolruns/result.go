package toolruns

import (
	"fmt"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

func vouch(p *diagnosis.Pass, t *trial) {
	switch {
	case t.Family == facts.FabricQuery:
		if t.passed() {
			p.About(condition.PortRoutine).Vouch("%s is answered", t.name())
		}
	case t.passed():
		p.Vouch("%s", resultText(t))
	case t.cause == nil && t.Disconnected != nil:
		p.Vouch("%s connected and disconnected without an error", t.name())
	}
}

func resultText(t *trial) string {
	switch r := t.Result; {
	case t.complaint(facts.ToolCPUFrequency) != nil:
		return t.name() + " moved data, at a rate that it could not time reliably"
	case r.BitsPerSecond > 0 && t.bidirectional():
		return fmt.Sprintf("%s moved %s each way", t.name(), units.BitRate(t.rateEachWay()))
	case r.BitsPerSecond > 0:
		return fmt.Sprintf("%s moved %s", t.name(), units.BitRate(r.BitsPerSecond))
	case r.Latency > 0:
		return fmt.Sprintf("%s measured %s", t.name(), units.Duration(r.Latency))
	}
	return t.name() + " moved data"
}

func (t *trial) bidirectional() bool { return t.setting(facts.OptionBidirectional) == "ON" }

// rateEachWay is what compares with a port's rate: a bidirectional test prints the sum of both directions.
func (t *trial) rateEachWay() float64 {
	if t.bidirectional() {
		return t.Result.BitsPerSecond / 2
	}
	return t.Result.BitsPerSecond
}

func slowResult(t *trial) *sighting {
	// One queue pair may well reach only half of a fast port, and a software device has no real rate.
	const fairShare, largeMessage = 0.25, 32 << 10
	if !t.passed() || t.Family != facts.Perftest || t.Result.Bytes < largeMessage {
		return nil
	}
	port, device, rate := t.port(), t.device(), t.rateEachWay()
	isSoftware := strings.Contains(device, "rxe") || strings.Contains(device, "siw")
	if port == nil || port.State != facts.PortActive || isSoftware || rate == 0 || rate >= fairShare*port.Rate*1e9 {
		return nil
	}
	s := seen(condition.SlowResult, "%s reached %s on a port of %g Gb/s", t.name(), units.BitRate(rate), port.Rate)
	s.Evidence = []facts.Source{t.Result.Source, port.Source}
	return s
}

func cpuFrequency(t *trial) *sighting {
	warning := t.complaint(facts.ToolCPUFrequency)
	s := seen(condition.ToolCPUFrequency, "%s finished, but gave no report as the CPU frequencies differ", t.name())
	if !t.endedOn(facts.ToolNoReport) {
		if warning == nil {
			return nil
		}
		s.Title = t.name() + " warns that the CPU frequencies differ, which is harmless but for its figures"
		s.Severity = diagnosis.Info
	}
	if warning != nil {
		s.Evidence = []facts.Source{warning.Source}
	}
	return s
}
