package toolruns

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var peerLeft = diagnosis.Check{
	Code: "tool.peer-left", Layer: diagnosis.Tool,
	Summary: "The other end of a test left early",
	Explanation: "These lines only say that the peer closed the connection, whatever error text comes with them. It may have met a real RDMA fault, " +
		"or have been stopped, or be of another version or have other options. This end's output alone decides nothing.",
	Fix: []string{
		"Read the output of the other side, where the first error is.",
		"Run the same version with the same options at both ends; perftest prints its own with:  ib_write_bw -V",
	},
	Symptom: true, Confidence: diagnosis.Possible,
	CausedBy: []string{"adapter.*", "modules.no-peer-memory", "verbs.*", "port.*", "network.*", "traffic.*", "traffic.no-result", "tool.*"},
	Run: onCause(func(t *trial) *diagnosis.Finding {
		f := titled("%s lost %s", t.name(), t.peer())
		f.Side = diagnosis.UnknownSide
		if t.passed() {
			f.Title, f.Severity = f.Title+" after a result, as when one end is stopped", diagnosis.Info
		}
		return f
	}, facts.ToolPeerLeft),
}

var cpuFrequency = diagnosis.Check{
	Code: "tool.cpu-frequency", Layer: diagnosis.Tool,
	Summary: "perftest objects to CPU frequency scaling",
	Explanation: "perftest times its run in CPU cycles, and found the cores at different frequencies. That is no fault of RDMA: the transfers had completed. " +
		"Versions before mid-2015 then refuse to report; later ones only warn.",
	Fix: []string{
		"Add -F at both ends.",
		"For exact figures, fix the frequency with the performance governor:  cpupower frequency-set -g performance",
	},
	Run: onEachRun(func(t *trial) *diagnosis.Finding {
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
	Code: "tool.teardown", Layer: diagnosis.Tool,
	Summary: "A test failed while cleaning up",
	Explanation: "The error came in the teardown, after the test itself. The two ends race to disconnect, and the slower finds the connection already closed, " +
		"above all on iWARP. It is harmless if the results were printed.",
	Fix:      []string{"Go by the results above the message. A newer version of the test may end more quietly."},
	Severity: diagnosis.Warning,
	Run: onCause(func(t *trial) *diagnosis.Finding {
		f := titled("%s failed to disconnect or free its resources at the end of the run%s", t.name(), t.errnoText())
		if t.passed() {
			f.Severity = diagnosis.Info
		}
		return f
	}, facts.ToolTeardown),
}

var crashed = diagnosis.Check{
	Code: "tool.crashed", Layer: diagnosis.Tool,
	Summary:     "A test program crashed",
	Explanation: "No state of the fabric should crash a program. This is a bug in the test or in the provider library, or a mismatch between their versions.",
	Fix:         []string{"Update the test and rdma-core from one source, and meanwhile try another program, such as rping."},
	CausedBy:    []string{"adapter.firmware-failure", "verbs.no-provider"},
	Run: onCause(func(t *trial) *diagnosis.Finding {
		return titled("%s crashed: %s", t.name(), t.cause.Subject)
	}, facts.ToolCrash),
}
