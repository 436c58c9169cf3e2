package toolruns

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/outcome"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// perftestFlags names the options that take no value as people know them.
var perftestFlags = map[facts.ToolOption]string{
	facts.OptionAllSizes:      "the option -a",
	facts.OptionRDMACM:        "the option -R",
	facts.OptionBidirectional: "the option -b",
}

func endsDiffer(t *trial) *sighting {
	if t.endedOn(facts.ToolEndsDiffer) {
		return seen(condition.ToolEndsDiffer, "The ends of %s do not match: %s", t.name(), t.cause.Subject)
	}
	options := optionsToBlame(t)
	partner := t.partner()
	if options == nil || partner == nil {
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
	s := seen(condition.ToolEndsDiffer, "The ends of %s differ in %s", client.name(), diagnosis.List(parts))
	s.Evidence, s.Side = []facts.Source{client.Source, server.Source}, diagnosis.UnknownSide
	return s
}

// optionsToBlame returns the options that could end the run as it ended, if the ends did not share them.
func optionsToBlame(t *trial) []facts.ToolOption {
	connecting := []facts.ToolOption{facts.OptionServicePort, facts.OptionRDMACM}
	shape := []facts.ToolOption{
		facts.OptionConnection, facts.OptionQueuePairs, facts.OptionBidirectional, facts.OptionRDMACM,
	}
	amount := []facts.ToolOption{facts.OptionAllSizes, facts.OptionSize, facts.OptionIterations, facts.OptionDuration}
	switch {
	case t.outcome().Is(outcome.NoListener), t.endedOn(facts.ToolSocketConnect):
		return connecting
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
