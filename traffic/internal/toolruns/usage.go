package toolruns

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var badUsage = diagnosis.Check{
	For: condition.ToolUsage,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		return titled("%s refused to run: %s", t.name(), t.cause.Subject)
	}, facts.ToolUsage, facts.ToolUnsupported),
}

var wrongDevice = diagnosis.Check{
	For: condition.ToolWrongDevice,
	Run: onEachRun(func(t *trial) *diagnosis.Sighting {
		switch {
		case t.askedForOtherPort():
			return titled("%s finds no port %s%s", t.name(), cmp.Or(t.cause.Subject, t.setting(facts.OptionDevicePort)), t.onDevice())
		case !t.endedOn(facts.ToolNoSuchDevice):
			return nil
		}
		f := titled("%s finds no RDMA device named %s", t.name(), cmp.Or(t.cause.Subject, t.setting(facts.OptionDevice), "as asked"))
		if devices := t.localDevices(); len(devices) > 0 && t.host.Device(t.cause.Subject) == nil {
			f.Title += "; this host has " + devices[0].Name
		}
		return f
	}),
}

func (t *trial) askedForOtherPort() bool {
	return t.endedOn(facts.ToolQueryPort) && (t.number(facts.OptionDevicePort) > 1 || t.cause.Subject != "" && t.cause.Subject != "1")
}

var needsCM = diagnosis.Check{
	For: condition.NeedsRDMACM,
	Run: onEachRun(func(t *trial) *diagnosis.Sighting {
		failed := t.unacknowledged() || t.endedOn(facts.ToolSetPath, facts.ToolModifyQueue, facts.ToolNoLID, facts.ToolPost)
		known := t.Typed || t.Settings[facts.OptionRDMACM] != ""
		if !failed || !known || t.usesCM() || !t.onIWARP() {
			return nil
		}
		return titled("%s ran on an iWARP device without rdma_cm", t.name())
	}),
}

func (t *trial) onIWARP() bool {
	name := t.setting(facts.OptionDevice)
	if device := t.host.Device(name); device != nil && device.IWARP {
		return true
	}
	return t.Settings[facts.OptionTransport] == "IW" || strings.HasPrefix(name, "siw") || strings.HasPrefix(name, "iwp") || strings.HasPrefix(name, "cxgb")
}

var cannotListen = diagnosis.Check{
	For: condition.ToolCannotListen,
	Run: onEachRun(func(t *trial) *diagnosis.Sighting {
		if !t.endedOn(facts.ToolSocketListen) && (t.cause == nil || t.cause.Errno != errAddressUsed) {
			return nil
		}
		return titled("%s cannot listen on its port%s", t.name(), t.errnoText())
	}),
}

var noServer = diagnosis.Check{
	For: condition.ToolNoServer,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		if t.endedOn(facts.ToolResolveName) {
			return &diagnosis.Sighting{
				Title:       fmt.Sprintf("%s cannot look up the address of %s", t.name(), cmp.Or(t.cause.Subject, t.peer())),
				Explanation: "The name does not resolve, or the address is of another family than the program expects. No RDMA was tried.",
				Fix:         []string{"Give the IP address of the server's RDMA interface; for IPv6, perftest needs --ipv6-addr."},
			}
		}
		return titled("%s cannot open its TCP connection to %s%s", t.name(), cmp.Or(t.cause.Subject, t.peer()), t.errnoText())
	}, facts.ToolSocketConnect, facts.ToolResolveName),
}

var endsDiffer = diagnosis.Check{
	For: condition.ToolEndsDiffer,
	Run: onEachRun(judgeEnds),
}

// perftestFlags names the options that take no value as people know them.
var perftestFlags = map[facts.ToolOption]string{
	facts.OptionAllSizes: "the option -a", facts.OptionRDMACM: "the option -R", facts.OptionBidirectional: "the option -b",
}

func judgeEnds(t *trial) *diagnosis.Sighting {
	if t.endedOn(facts.ToolEndsDiffer) {
		return titled("The ends of %s do not match: %s", t.name(), t.cause.Subject)
	}
	options := optionsToBlame(t)
	if options == nil {
		return nil
	}
	partner := t.partner()
	if partner == nil {
		return nil
	}
	client, server := t, partner
	if t.Role == facts.RoleServer {
		client, server = partner, t
	}
	var parts []string
	add := func(what, atClient, atServer string) {
		switch {
		case atClient == "" || atServer == "" || atClient == atServer:
		case atClient == set:
			parts = append(parts, fmt.Sprintf("%s (only the client has it)", what))
		case atServer == set:
			parts = append(parts, fmt.Sprintf("%s (only the server has it)", what))
		default:
			parts = append(parts, fmt.Sprintf("%s (client %s, server %s)", what, atClient, atServer))
		}
	}
	if t.Typed && partner.Typed && t.Family != facts.CMExample {
		add("program", client.Program, server.Program)
	}
	if t.endedOn(facts.ToolPeerLeft) {
		add("version", client.version(), server.version())
	}
	for _, d := range differences(client, server, options...) {
		add(cmp.Or(perftestFlags[d.option], string(d.option)), d.ours, d.theirs)
	}
	if parts == nil {
		return nil
	}
	f := titled("The ends of %s differ in %s", client.name(), diagnosis.List(parts))
	f.Evidence, f.Side = []facts.Source{client.Source, server.Source}, diagnosis.UnknownSide
	return f
}

// optionsToBlame returns the options that could end the run as it ended, if the ends did not share them.
func optionsToBlame(t *trial) []facts.ToolOption {
	meeting := []facts.ToolOption{facts.OptionServicePort, facts.OptionRDMACM}
	shape := []facts.ToolOption{facts.OptionConnection, facts.OptionQueuePairs, facts.OptionBidirectional, facts.OptionRDMACM}
	amount := []facts.ToolOption{facts.OptionAllSizes, facts.OptionSize, facts.OptionIterations, facts.OptionDuration}
	switch {
	case t.foundNoListener(), t.endedOn(facts.ToolSocketConnect):
		return meeting
	case t.Family == facts.Qperf || t.passed():
		return nil
	case t.Family == facts.Rping && t.endedOn(facts.ToolCompletion, facts.ToolPeerLeft) && !t.unacknowledged():
		return []facts.ToolOption{facts.OptionSize}
	case t.Family == facts.Rping:
		return nil
	case t.unacknowledged() && t.Result == nil:
		return shape // the first messages went nowhere, however many were to follow
	case t.endedOn(facts.ToolPeerLeft):
		if partner := t.partner(); partner == nil || partner.cause != nil && !partner.endedOn(facts.ToolPeerLeft) {
			return nil
		}
		return append(shape, amount...)
	case t.endedOn(facts.ToolCompletion, facts.ToolSilence):
		return append(shape, amount...)
	}
	return nil
}

// version is printed by a run of its own, with -V.
func (t *trial) version() string {
	for _, run := range t.host.Tools.Runs {
		if run.Family == t.Family && run.Version != "" {
			return strings.TrimSpace(run.Version)
		}
	}
	return ""
}
