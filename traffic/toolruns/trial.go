package toolruns

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/outcome"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// maxHosts bounds the search for a run's far end in the output of a whole cluster.
const maxHosts = 16

// trial is a run with its surroundings.
type trial struct {
	*facts.ToolRun
	host *facts.Host
	// cause is the complaint that ended the run, if any did.
	cause *facts.ToolError
	// hosts starts with the host that is being judged, and all holds the runs of each in turn.
	hosts []*facts.Host
	all   []*trial
}

// trialsOf returns the runs of the host that is being judged.
func trialsOf(p *diagnosis.Pass) []*trial {
	if len(p.Host.Tools.Runs) == 0 {
		return nil
	}
	hosts := append([]*facts.Host{p.Host}, p.Peers[:min(len(p.Peers), maxHosts)]...)
	var all []*trial
	for _, host := range hosts {
		for i := range host.Tools.Runs {
			run := &host.Tools.Runs[i]
			all = append(all, &trial{ToolRun: run, host: host, cause: causeOf(run), hosts: hosts})
		}
	}
	isQuotation := func(t *trial) bool { return t.isBare() && slices.ContainsFunc(all, t.quotes) }
	all = slices.DeleteFunc(slices.Clone(all), isQuotation)
	var own []*trial
	for _, t := range all {
		t.all = all
		if t.host == p.Host {
			own = append(own, t)
		}
	}
	return own
}

// isBare reports whether the text shows nothing of the run but complaints.
func (t *trial) isBare() bool {
	return !t.Typed && t.Local == nil && t.Settings == nil && t.Result == nil
}

// quotes reports whether a bare run is only another's message, repeated in a subject line or in prose.
func (t *trial) quotes(o *trial) bool {
	if t.cause == nil || len(t.Errors) != 1 || o.isBare() {
		return false
	}
	return slices.ContainsFunc(o.Errors, func(e facts.ToolError) bool {
		return e.Kind == t.cause.Kind && e.Event == t.cause.Event && (t.cause.Vague || e.Status == t.cause.Status)
	})
}

// causeOf picks the first specific complaint: the programs give up at their first error, and the
// lines after it only unwind the calls.
func causeOf(run *facts.ToolRun) *facts.ToolError {
	var cause *facts.ToolError
	for i := range run.Errors {
		e := &run.Errors[i]
		if specificity(run, e) > 0 && (cause == nil || specificity(run, e) > specificity(run, cause)) {
			cause = e
		}
	}
	return cause
}

// specificity ranks complaints. It is 0 for one that cannot have ended the run.
func specificity(run *facts.ToolRun, e *facts.ToolError) int {
	switch {
	case e.Kind == facts.ToolCPUFrequency:
		return 0
	case isFlush(*e) && (run.Result != nil || run.Disconnected != nil):
		return 0 // every disconnect flushes the posted receives
	case e.Vague && run.Result != nil && run.Family == facts.Rping:
		return 0 // its server has no other way to end
	case e.Vague:
		return 1
	case e.Kind == facts.ToolTeardown:
		return 2
	case e.Kind == facts.ToolPeerLeft:
		return 3
	case isFlush(*e):
		return 4
	}
	return 5
}

func isFlush(e facts.ToolError) bool {
	return e.Kind == facts.ToolCompletion && outcome.Of(outcome.Signs{Completion: e.Status}).Is(outcome.Flushed)
}

func (t *trial) endedOn(kinds ...facts.ToolErrorKind) bool {
	return t.cause != nil && slices.Contains(kinds, t.cause.Kind)
}

func (t *trial) complaint(kind facts.ToolErrorKind) *facts.ToolError {
	for i := range t.Errors {
		if t.Errors[i].Kind == kind {
			return &t.Errors[i]
		}
	}
	return nil
}

// passed reports whether data moved, and nothing failed but the disconnect.
func (t *trial) passed() bool {
	return t.Result != nil && (t.cause == nil || t.endedOn(facts.ToolTeardown, facts.ToolPeerLeft))
}

// laterTryGotFurther holds only for a run that failed in its own set-up.
func (t *trial) laterTryGotFurther() bool {
	if !t.endedOn(facts.ToolUsage, facts.ToolNoSuchDevice, facts.ToolResolveName, facts.ToolSocketListen,
		facts.ToolSocketConnect, facts.ToolEndsDiffer, facts.ToolPeerLeft, facts.ToolNoReport) {
		return false
	}
	later := t.all[slices.Index(t.all, t)+1:]
	return slices.ContainsFunc(later, func(o *trial) bool {
		return o.host == t.host && o.Role == t.Role && o.sameFamily(t) &&
			(o.passed() || t.Remote == nil && o.Remote != nil)
	})
}

func (t *trial) sameFamily(o *trial) bool {
	return t.Family == o.Family || t.Family == "" || o.Family == ""
}

// setting returns what the program said that it used, or else what it was told to.
func (t *trial) setting(option facts.ToolOption) string {
	return cmp.Or(t.Settings[option], t.Options[option])
}

func (t *trial) number(option facts.ToolOption) int {
	n, _ := strconv.Atoi(t.setting(option))
	return n
}

func (t *trial) given(option facts.ToolOption) bool {
	_, given := t.Options[option]
	return given
}

// usesCM reports whether rdma_cm chose the device, the port and the GID.
func (t *trial) usesCM() bool {
	return t.Family == facts.Rping || t.Family == facts.CMExample ||
		t.given(facts.OptionRDMACM) || t.Settings[facts.OptionRDMACM] == "ON"
}

// port returns the facts of the port that the run used, where the text shows both.
func (t *trial) port() *facts.Port {
	device := t.setting(facts.OptionDevice)
	if devices := t.localDevices(); device == "" && len(devices) == 1 {
		device = devices[0].Name
	}
	return t.host.Port(device, cmp.Or(t.number(facts.OptionDevicePort), 1))
}

// localDevices leaves out the nodes that the fabric's tools know only by a LID or a description.
func (t *trial) localDevices() []facts.Device {
	return slices.DeleteFunc(slices.Clone(t.host.Devices), func(d facts.Device) bool {
		return d.Name == "" || strings.Contains(d.Name, " ")
	})
}

// linkLayer is empty when the text does not show it.
func (t *trial) linkLayer() string {
	port := t.port()
	switch {
	case t.Settings[facts.OptionLinkLayer] != "":
		return t.Settings[facts.OptionLinkLayer]
	case t.Local != nil && t.Local.LID != 0:
		return facts.LinkInfiniBand
	case port != nil && port.LinkLayer != "":
		return port.LinkLayer
	case t.Local != nil && t.Local.QPN != 0:
		return facts.LinkEthernet
	}
	return ""
}

func (t *trial) usesGPU() bool {
	return t.given(facts.OptionGPUMemory) || t.Settings[facts.OptionGPUMemory] != ""
}

func (t *trial) loaded(module string) bool {
	return t.host.Modules != nil && t.host.Modules.ByName[module].State == facts.ModuleLoaded
}

func (t *trial) onIWARP() bool {
	return t.Settings[facts.OptionTransport] == "IW" || topology.IsIWARP(t.host, t.setting(facts.OptionDevice))
}

func (t *trial) side() diagnosis.Side {
	switch t.Role {
	case facts.RoleClient:
		return diagnosis.Client
	case facts.RoleServer:
		return diagnosis.Server
	}
	return ""
}

func (t *trial) evidence() []facts.Source {
	var sources []facts.Source
	if t.Typed {
		sources = append(sources, t.Source)
	}
	if t.cause != nil {
		sources = append(sources, t.cause.Source)
	}
	return sources
}

func (t *trial) addressLines() []facts.Source {
	if t.Local == nil || t.Remote == nil {
		return nil
	}
	return []facts.Source{t.Local.Source, t.Remote.Source}
}
