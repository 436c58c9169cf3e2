package toolruns

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

var completionError = diagnosis.Check{
	For: condition.TrafficCompletionError,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		if t.unacknowledged() || isFlush(t.cause) {
			return nil
		}
		f := titled("A transfer of %s failed with %s", t.name(), t.completionText())
		f.Explanation = sentences("The connection came up.", statusMeaning(t), t.contrast())
		return f
	}, facts.ToolCompletion),
}

func statusMeaning(t *trial) string {
	switch t.cause.Status {
	case statusLocalLength, statusRemoteInvalid:
		return "A message arrived that was larger than the receiver's buffer or its MTU, or of a kind that it does not allow: " +
			"the ends differ in message size, MTU or the number of outstanding reads."
	case statusRemoteAccess:
		return "The peer refused access to its memory: the key, the length or the permission does not fit what it registered, " +
			"as when the client's message size is larger than the server's, or the server has already freed its buffer."
	case statusLocalProtection, statusRemoteOperation:
		meaning := "An adapter, the peer's for a remote error, could not reach registered memory: a bad key or length, or DMA that the IOMMU blocked (try iommu=pt)."
		if t.usesGPU() {
			meaning += " With GPU memory, PCIe ACS on a bridge between the GPU and the adapter does the same."
		}
		return meaning
	case statusRNRExceeded:
		return "The peer was reached but had no receive buffer posted: it was too slow, has a smaller receive depth, or had finished its own count of messages."
	}
	if cause := codes.Completion(t.cause.Status).Cause; cause != "" {
		return "The usual cause of this status: " + cause + "."
	}
	return ""
}

var flushed = diagnosis.Check{
	For: condition.TrafficFlushed,
	Run: onEachRun(func(t *trial) *diagnosis.Sighting {
		i := slices.IndexFunc(t.Errors, func(e facts.ToolError) bool { return isFlush(&e) })
		if i < 0 || t.cause == nil || t.passed() {
			return nil
		}
		f := titled("%s had requests flushed: status %s", t.name(), codes.Completion(statusFlushed))
		f.Evidence = []facts.Source{t.Errors[i].Source}
		return f
	}),
}

var postFailed = diagnosis.Check{
	For: condition.TrafficPostFailed,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		return titled("%s failed to post or poll%s%s", t.name(), t.onDevice(), t.errnoText())
	}, facts.ToolPost),
}

var wrongData = diagnosis.Check{
	For: condition.WrongData,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		return titled("%s received wrong data from %s", t.name(), t.peer())
	}, facts.ToolWrongData),
}

var slow = diagnosis.Check{
	For: condition.SlowResult,
	Run: onEachRun(func(t *trial) *diagnosis.Sighting {
		// One queue pair may well reach only half of a fast port, and a software device has no real rate.
		const fairShare, largeMessage = 0.25, 32 << 10
		port, device := t.port(), t.setting(facts.OptionDevice)
		if !t.passed() || t.Family != facts.Perftest || t.Result.Bytes < largeMessage || t.Result.BitsPerSecond == 0 ||
			port == nil || port.State != facts.PortActive || strings.Contains(device, "rxe") || strings.Contains(device, "siw") ||
			t.rateEachWay() >= fairShare*port.Rate*1e9 {
			return nil
		}
		f := titled("%s reached %s on a port of %g Gb/s", t.name(), units.BitRate(t.rateEachWay()), port.Rate)
		f.Evidence = []facts.Source{t.Result.Source, port.Source}
		return f
	}),
}

var passed = diagnosis.Check{
	For: condition.TrafficRoutine,
	Run: func(p *diagnosis.Pass) {
		for _, t := range trialsOf(p) {
			switch {
			case t.Family == facts.FabricQuery:
			case t.passed():
				p.Vouch("%s", resultText(t))
			case t.cause == nil && t.Disconnected != nil:
				p.Vouch("%s connected and disconnected without an error", t.name())
			}
		}
	},
}

func (t *trial) bidirectional() bool { return t.setting(facts.OptionBidirectional) == "ON" }

// rateEachWay is what compares with a port's rate: a bidirectional test prints the sum of both directions.
func (t *trial) rateEachWay() float64 {
	if t.bidirectional() {
		return t.Result.BitsPerSecond / 2
	}
	return t.Result.BitsPerSecond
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
