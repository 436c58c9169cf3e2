// Package probecheck judges what the own NFS client saw of a server.
package probecheck

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// Checks returns the checks of facts.Probe.
func Checks() []diagnosis.Check {
	return []diagnosis.Check{
		nameUnresolved, serverUnreachable, pathMTU,
		addressError, connectUnanswered, connectFailed, flakyConnects, transferFailed, packetLoss,
		nfsdDown, noListener, noReply, callsFail, pingsLost,
		exportDenied, exportMissing, exportFailed, versionUnsupported, sessionLeft,
	}
}

// Linux's numbers, whichever system judges the facts.
const (
	errnoNoDevice = 19
	errnoRefused  = 111
)

// probed is a pass over a target that has been probed.
type probed struct {
	*diagnosis.Pass
	*facts.Probe
}

func onProbe(judge func(probed)) func(*diagnosis.Pass) {
	return func(p *diagnosis.Pass) {
		if p.Target != nil && p.Target.Probe != nil {
			judge(probed{p, p.Target.Probe})
		}
	}
}

// fail reports a failure of the own client. A mount that works outranks it.
func (p probed) fail(f diagnosis.Sighting) {
	if p.Proven(diagnosis.Reading) {
		f.Severity, f.Fix = diagnosis.Info, []string{}
		f.Explanation = "Only this program's own NFS client met this; the mount reads well. " +
			"The mount keeps an older connection, so it may meet the same when it next connects."
	}
	p.Report(f)
}

func (p probed) server() string { return p.Target.Address.String() }

func (p probed) rdmaPort() int { return cmp.Or(p.Target.Port, nfstext.RDMAPort) }

func (p probed) listener() string {
	return netip.AddrPortFrom(p.Target.Address, uint16(p.rdmaPort())).String()
}

func (p probed) fabric() string {
	if p.Endpoint != nil && p.Endpoint.Fabric != "" {
		return p.Endpoint.Fabric
	}
	if path := p.Target.Path; path != nil {
		return path.Fabric
	}
	return ""
}

// routeInterface is the interface towards the server, as a word of a command.
func (p probed) routeInterface() string {
	if path := p.Target.Path; path != nil && len(path.Interfaces) > 0 {
		return diagnosis.Shell(path.Interfaces[0])
	}
	return "INTERFACE"
}

func (p probed) nfsOverTCP() bool { return p.TCP.NFS != nil && p.TCP.NFS.Arrived() }

// hostAnswers reports whether anything came from the server's address without RDMA, if only a reset.
func (p probed) hostAnswers() bool {
	return socketAnswered(p.TCP.NFS) || socketAnswered(p.TCP.RPCBind) || p.TCP.Echo != nil && p.TCP.Echo.Failure == nil
}

func socketAnswered(a *facts.Attempt) bool {
	return a != nil && (a.Failure == nil || !a.Failure.Connecting || socketRefused(a))
}

func socketRefused(a *facts.Attempt) bool {
	return a != nil && a.Failure != nil && a.Failure.Errno == errnoRefused
}

// connectEvidence has a line for each way in which connects ended, and then what happened without RDMA.
func (p probed) connectEvidence() []facts.Source {
	var outcomes []string
	count := map[string]int{}
	for _, connect := range p.Connects {
		outcome := "connected"
		if connect.Failure != nil {
			outcome = connect.Failure.Message
		}
		if count[outcome]++; count[outcome] == 1 {
			outcomes = append(outcomes, outcome)
		}
	}
	var evidence []facts.Source
	for _, outcome := range outcomes {
		evidence = append(evidence, line("RDMA to %s, %d of %d tries: %s", p.listener(), count[outcome], len(p.Connects), outcome))
	}
	return append(evidence,
		attemptLine(fmt.Sprintf("NFS over TCP, port %d", p.TCP.Port), p.TCP.NFS),
		attemptLine("rpcbind", p.TCP.RPCBind),
		attemptLine("ping", p.TCP.Echo))
}

func line(format string, args ...any) facts.Source {
	return facts.Source{Name: "probe", Text: fmt.Sprintf(format, args...)}
}

func attemptLine(what string, a *facts.Attempt) facts.Source {
	switch {
	case a == nil:
		return facts.Source{}
	case a.Arrived():
		return line("%s: answered in %s", what, units.Duration(a.Took))
	}
	return line("%s: %s (after %s)", what, a.Failure.Message, units.Duration(a.Took))
}

// medianTime is that of the attempts that were answered, and 0 if none was.
func medianTime(attempts []facts.Attempt) time.Duration {
	var times []time.Duration
	for _, a := range attempts {
		if a.Arrived() {
			times = append(times, a.Took)
		}
	}
	if len(times) == 0 {
		return 0
	}
	slices.Sort(times)
	return times[len(times)/2]
}
