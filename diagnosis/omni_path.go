package diagnosis

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// OmniPath is a key of [Condition.ExplanationOn]. To the kernel and to the checks that fabric is InfiniBand,
// but it has a manager and tools of its own.
const OmniPath = "Omni-Path"

// OnOmniPath gives the step other words and another command on that fabric.
func (s Step) OnOmniPath(text, command string) Step {
	s.omniPath = &Step{Text: text, Command: command}
	return s
}

// InOmniPathTerms has other terms put into the step on that fabric. That is left until it is needed, since each
// process of a run declares every step.
func (s Step) InOmniPathTerms(terms *strings.Replacer) Step {
	s.omniPathTerms = terms
	return s
}

func (s Step) onOmniPath() (text, command string) {
	switch {
	case s.omniPath != nil:
		return s.omniPath.Text, s.omniPath.Command
	case s.omniPathTerms != nil:
		return s.omniPathTerms.Replace(s.Text), s.omniPathTerms.Replace(s.Command)
	}
	return s.Text, s.Command
}

// IsOmniPath reports whether the scene's device is an Omni-Path adapter or, if it has none, whether all
// that may be InfiniBand on its host is.
func (s Scene) IsOmniPath() bool { return s.omniPath }

func usesOmniPath(host *facts.Host, names Names) bool {
	if fabric := names.Get("fabric"); fabric != "" && fabric != topology.InfiniBand {
		return false
	}
	name, found := names.Get("device"), false
	if HasOmniPathName(name) {
		return true
	}
	for i := range host.Devices {
		d := &host.Devices[i]
		ethernet := len(d.Ports) > 0 && d.Ports[0].LinkLayer == facts.LinkEthernet
		switch {
		case name != "" && d.Name != name, ethernet:
		case d.Driver == "hfi1" || HasOmniPathName(d.Name):
			found = true
		default:
			return false
		}
	}
	if found || name != "" || len(host.Devices) > 0 {
		return found
	}
	// A log shows its adapters only by their drivers' lines.
	return slices.ContainsFunc(host.Log.Events, func(e facts.Event) bool {
		return HasOmniPathName(e.Fields["device"]) ||
			len(e.Samples) > 0 && strings.Contains(e.Samples[0].Text, " hfi1_")
	})
}

// HasOmniPathName knows the kernel's names, and those that rdma-core gives by the PCI address or slot.
func HasOmniPathName(device string) bool {
	return strings.HasPrefix(device, "hfi1_") || strings.HasPrefix(device, "opa")
}
