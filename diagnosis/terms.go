package diagnosis

import "slices"

// Layer is a part of the stack that can be at fault.
type Layer string

// The layers, bottom-up.
const (
	Adapter Layer = "adapter"
	Modules Layer = "modules"
	Verbs   Layer = "verbs"
	Port    Layer = "port"
	Network Layer = "network"
	Traffic Layer = "traffic"
	RPC     Layer = "rpc"
	NFS     Layer = "nfs"
	Data    Layer = "data"
	// Tool is no layer of the stack: a test program, or the way it was run, is at fault.
	Tool Layer = "tool"
)

// Layers returns the nine layers of the stack, bottom-up.
func Layers() []Layer {
	return []Layer{Adapter, Modules, Verbs, Port, Network, Traffic, RPC, NFS, Data}
}

// height orders the layers bottom-up with Tool last, and is -1 for an unknown one.
func (l Layer) height() int { return slices.Index(layersAndTool, l) }

var layersAndTool = append(Layers(), Tool)

// Severity says how much a finding matters.
type Severity string

// The severities.
const (
	Info    Severity = "info"
	Warning Severity = "warning"
	Fault   Severity = "fault"
)

func (s Severity) weight() int { return slices.Index([]Severity{Info, Warning, Fault}, s) }

func (s Severity) status() Status {
	if s == Info {
		return StatusOK
	}
	return Status(s)
}

// Side says where a fault lies.
type Side string

// The sides.
const (
	Client      Side = "client"
	Server      Side = "server"
	Fabric      Side = "fabric"
	UnknownSide Side = "unknown"
)

// Confidence says how well the evidence supports a finding.
type Confidence string

// The degrees of confidence.
const (
	Certain  Confidence = "certain"
	Likely   Confidence = "likely"
	Possible Confidence = "possible"
)

func (c Confidence) weight() int { return slices.Index([]Confidence{Possible, Likely, Certain}, c) }

// Status is the outcome of a whole run, a layer or a check.
type Status string

// The statuses. Only a verdict can be unknown, and only a layer or a check can be skipped.
const (
	StatusOK      Status = "ok"
	StatusWarning Status = "warning"
	StatusFault   Status = "fault"
	StatusUnknown Status = "unknown"
	StatusSkipped Status = "skipped"
)

// ExitCode returns the exit status that monitoring plugins use for s.
func (s Status) ExitCode() int {
	switch s {
	case StatusOK:
		return 0
	case StatusWarning:
		return 1
	case StatusFault:
		return 2
	default:
		return 3
	}
}
