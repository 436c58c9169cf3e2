package probecheck

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/outcome"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// connectEvidence has a line for each way in which connects ended, and then what happened without RDMA.
func (p probed) connectEvidence() []facts.Source {
	var endings []string
	count := map[string]int{}
	for _, connect := range p.Connects {
		ending := "connected"
		if connect.Failure != nil {
			ending = describe(connect.Failure)
		}
		if count[ending] == 0 {
			endings = append(endings, ending)
		}
		count[ending]++
	}
	var evidence []facts.Source
	for _, ending := range endings {
		tries := ""
		if len(p.Connects) > 1 {
			tries = fmt.Sprintf(", %d of %d tries", count[ending], len(p.Connects))
		}
		evidence = append(evidence, line("RDMA to %s%s: %s", p.listener(), tries, ending))
	}
	evidence = append(evidence,
		attemptLine(fmt.Sprintf("NFS over TCP, port %d", p.TCP.Port), p.TCP.NFS),
		attemptLine("rpcbind", p.TCP.RPCBind),
		attemptLine("ping", p.TCP.Echo))
	return slices.Concat(evidence, p.firewallEvidence(), p.nextHopEvidence(), p.lookupEvidence())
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
	return line("%s: %s, after %s", what, describe(a.Failure), units.Duration(a.Took))
}

// describe words a failure from its numbers, as an old bundle's message may be a library's.
func describe(f *facts.CallFailure) string {
	switch {
	case f.RDMA != nil:
		return outcome.Describe(f.RDMA)
	case f.TimedOut:
		return "no answer"
	case codes.Errno(f.Errno).Name != "":
		return codes.Errno(f.Errno).Text
	}
	return f.Message
}
