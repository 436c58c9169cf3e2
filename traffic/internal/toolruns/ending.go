package toolruns

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var peerLeft = diagnosis.Check{
	For: condition.ToolPeerLeft,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		f := titled("%s lost %s", t.name(), t.peer())
		f.Side = diagnosis.UnknownSide
		if t.passed() {
			f.Title, f.Severity = f.Title+" after a result, as when one end is stopped", diagnosis.Info
		}
		return f
	}, facts.ToolPeerLeft),
}

var cpuFrequency = diagnosis.Check{
	For: condition.ToolCPUFrequency,
	Run: onEachRun(func(t *trial) *diagnosis.Sighting {
		warning := t.complaint(facts.ToolCPUFrequency)
		f := titled("%s finished its transfers, but gave no report because the CPU frequencies differ", t.name())
		switch {
		case t.endedOn(facts.ToolNoReport):
		case warning != nil:
			f = titled("%s warns that the CPU frequencies differ, which is harmless but for its figures", t.name())
			f.Severity = diagnosis.Info
		default:
			return nil
		}
		if warning != nil {
			f.Evidence = []facts.Source{warning.Source}
		}
		return f
	}),
}

var teardown = diagnosis.Check{
	For: condition.ToolTeardown,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		f := titled("%s failed to disconnect or free its resources at the end of the run%s", t.name(), t.errnoText())
		if t.passed() {
			f.Severity = diagnosis.Info
		}
		return f
	}, facts.ToolTeardown),
}

var crashed = diagnosis.Check{
	For: condition.ToolCrashed,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		return titled("%s crashed: %s", t.name(), t.cause.Subject)
	}, facts.ToolCrash),
}
