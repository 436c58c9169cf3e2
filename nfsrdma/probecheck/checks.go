// Package probecheck judges what the built-in NFS client saw of a server.
package probecheck

import (
	"cmp"
	"net/netip"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
)

// Checks returns the checks of facts.Probe.
func Checks() []diagnosis.Check {
	return slices.Concat(reachChecks, connectChecks, sizesChecks, lossChecks, spaceChecks, serviceChecks, exportChecks)
}

// unlessMountReads is the weight of the built-in client's failures: the kernel's own mount outranks them.
var unlessMountReads = diagnosis.Weight{RuledOutBy: diagnosis.Reading}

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

func (p probed) nfsOverTCP() bool { return p.TCP.NFS != nil && p.TCP.NFS.Arrived() }

// hostAnswers reports whether anything came from the server's address without RDMA, if only a reset.
func (p probed) hostAnswers() bool {
	pings := p.TCP.Echo != nil && p.TCP.Echo.Failure == nil
	if rulesForTCP(p.Target).Drops() { // A reset may be this host's own.
		return pings || p.nfsOverTCP() || p.TCP.RPCBind != nil && p.TCP.RPCBind.Arrived()
	}
	return pings || socketAnswered(p.TCP.NFS) || socketAnswered(p.TCP.RPCBind)
}

func socketAnswered(a *facts.Attempt) bool {
	return a != nil && (a.Failure == nil || !a.Failure.Connecting || socketRefused(a))
}

func socketRefused(a *facts.Attempt) bool {
	return a != nil && a.Failure != nil && codes.Errno(a.Failure.Errno).Name == "ECONNREFUSED"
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
