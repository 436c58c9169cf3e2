package toolruns

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var badUsage = diagnosis.Check{
	Code: "tool.usage", Layer: diagnosis.Tool,
	Summary:     "A test refused its own options",
	Explanation: "The program stopped before it tried any RDMA, because this version or this device does not support an option or a combination of them. That says nothing about the fabric.",
	Fix:         []string{"Correct the command at both ends (see its --help), or start from the default options."},
	Run: onCause(func(t *trial) *diagnosis.Finding {
		return titled("%s refused to run: %s", t.name(), t.cause.Subject)
	}, facts.ToolUsage, facts.ToolUnsupported),
}

var wrongDevice = diagnosis.Check{
	Code: "tool.wrong-device", Layer: diagnosis.Tool,
	Summary: "A test was given a device or a port that does not exist",
	Explanation: "-d takes the name of an RDMA device, such as mlx5_0, and not of a network interface; udev may have renamed it (rocep1s0, ibp1s0). " +
		"Many two-port adapters are two devices, each with only port 1.",
	Fix: []string{
		"List the devices and their ports:  ibv_devinfo",
		"If the device is missing there but is in /sys/class/infiniband, install its provider library (rdma-core).",
	},
	CausedBy: []string{"adapter.no-device", "adapter.no-driver", "modules.no-uverbs", "verbs.no-provider", "verbs.no-device-node", "verbs.none-listed"},
	Run: onEachRun(func(t *trial) *diagnosis.Finding {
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
	Code: "tool.needs-rdma-cm", Layer: diagnosis.Tool,
	Summary:     "A test ran on iWARP without the connection manager",
	Explanation: "An iWARP connection is a TCP connection, which only rdma_cm can set up. The pingpongs never use it, and perftest only when told to, so this run says nothing about the network.",
	Fix:         []string{"Use rping, or give both ends of perftest the option -R:  ib_write_bw -R SERVER"},
	Explains:    []string{"network.tool-no-path", "network.tool-gid", "verbs.create-failed", "port.tool-no-lid", "traffic.post-failed", "traffic.no-result", "traffic.retry-exceeded", "tool.needs-gid"},
	Run: onEachRun(func(t *trial) *diagnosis.Finding {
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
	Code: "tool.cannot-listen", Layer: diagnosis.Tool,
	Summary:     "A test's server cannot listen on its port",
	Explanation: "The port is most likely in use by an earlier server that is still running. No RDMA was tried.",
	Fix:         []string{"End the other server, or give both ends another port with -p. Find it with:  ss -ltnp; rdma resource show cm_id"},
	Run: onEachRun(func(t *trial) *diagnosis.Finding {
		if !t.endedOn(facts.ToolSocketListen) && (t.cause == nil || t.cause.Errno != errAddressUsed) {
			return nil
		}
		return titled("%s cannot listen on its port%s", t.name(), t.errnoText())
	}),
}

var noServer = diagnosis.Check{
	Code: "tool.no-server", Layer: diagnosis.Tool,
	Summary: "A test's client cannot reach its server over TCP",
	Explanation: "Before any RDMA, the two ends meet over an ordinary TCP connection, and that failed. The server was not started or had exited " +
		"(it serves one client), listens on another port or address family, or a firewall or a missing route is in the way.",
	Fix: []string{
		"Start the same program on the server first, with no address, and keep it running.",
		"On the server, see that it is listening, and open that port in the firewall:  ss -ltnp",
	},
	CausedBy: []string{"port.down", "port.no-subnet-manager", "port.tool-not-active", "network.ping-failed", "verbs.*", "tool.cannot-listen", "tool.usage", "tool.wrong-device"},
	Run: onCause(func(t *trial) *diagnosis.Finding {
		if t.endedOn(facts.ToolResolveName) {
			return &diagnosis.Finding{
				Title:       fmt.Sprintf("%s cannot look up the address of %s", t.name(), cmp.Or(t.cause.Subject, t.peer())),
				Explanation: "The name does not resolve, or the address is of another family than the program expects. No RDMA was tried.",
				Fix:         []string{"Give the IP address of the server's RDMA interface; for IPv6, perftest needs --ipv6-addr."},
			}
		}
		return titled("%s cannot open its TCP connection to %s%s", t.name(), cmp.Or(t.cause.Subject, t.peer()), t.errnoText())
	}, facts.ToolSocketConnect, facts.ToolResolveName),
}

var endsDiffer = diagnosis.Check{
	Code: "tool.ends-differ", Layer: diagnosis.Tool,
	Summary: "The two ends of a test were run differently",
	Explanation: "Each end follows its own options, so one stops, or expects other messages, while the other goes on. " +
		"The errors that follow look like faults of the fabric and are none.",
	Fix: []string{"Run the same version with the same options on both sides; only the server's address, the device and the GID index may differ."},
	Explains: []string{
		"traffic.retry-exceeded", "traffic.completion-error", "traffic.no-result", "traffic.rejected", "traffic.connect-error", "tool.no-server",
	},
	Run: onEachRun(judgeEnds),
}

// perftestFlags names the options that take no value as people know them.
var perftestFlags = map[facts.ToolOption]string{
	facts.OptionAllSizes: "the option -a", facts.OptionRDMACM: "the option -R", facts.OptionBidirectional: "the option -b",
}

func judgeEnds(t *trial) *diagnosis.Finding {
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
