package checks

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/internal/wire"
)

const startServer = "On the other host, start the test's server:  nfsrdma-doctor traffic serve"

func (r run) haltEvidence() []facts.Source {
	return append([]facts.Source{said(diagnosis.Client, "%s", r.Halt.Message)}, r.evidence()...)
}

var noServer = diagnosis.Check{
	Code: "tool.test-server", Layer: diagnosis.Tool, Side: diagnosis.Server, Confidence: diagnosis.Certain, PerHost: true,
	Summary:     "No traffic server takes the test",
	Explanation: "The traffic tests need their own server on the other host. RDMA has not been tested, and may be sound.",
	Fix:         []string{startServer},
	Run: eachRun(func(p *diagnosis.Pass, r run) {
		f := diagnosis.Finding{Severity: unlessMountsWork(p)}
		switch {
		case r.haltedBy(facts.HaltRefused):
			f.Title = "No traffic server is listening on " + r.Peer
			f.Fix = []string{startServer, "If it is running, a firewall rejects its TCP port; the server prints which that is."}
		case r.haltedBy(facts.HaltBadName):
			f.Title, f.Side = fmt.Sprintf("%q is not the name or address of a host", r.Peer), diagnosis.Client
			f.Fix = []string{"Give the other host's address on the RDMA network."}
		case r.haltedBy(facts.HaltStranger):
			f.Title, f.Confidence = "What listens on "+r.Peer+" does not answer as a traffic server", diagnosis.Likely
			f.Fix = []string{"If a traffic server runs there, it is frozen or swamped: start it anew.", "Otherwise serve on a free port, and name it here as HOST:PORT:  nfsrdma-doctor traffic serve --listen :PORT"}
		case r.haltedBy(facts.HaltDeclined) && r.Halt.Message == wire.Busy:
			p.CannotTell("The traffic server on "+r.Peer+" is busy with another client, so RDMA was not tested",
				"Try again when that test has ended:  "+r.again())
			return
		case r.haltedBy(facts.HaltDeclined):
			f.Title = fmt.Sprintf("The traffic server on %s declined: %s", r.Peer, r.Halt.Message)
			f.Fix = []string{"Remove that reason, and try again:  " + r.again()}
		default:
			return
		}
		f.Evidence = r.haltEvidence()
		p.Report(f)
	}),
}

var unreachable = diagnosis.Check{
	Code: "network.test-unreachable", Layer: diagnosis.Network, Side: diagnosis.UnknownSide, Confidence: diagnosis.Possible, PerHost: true,
	Summary: "The traffic test's TCP connection gets no answer",
	Explanation: "The two ends agree on the test over TCP, and that failed before any RDMA was tried. " +
		"The host is down, the route is wrong, or a firewall drops the test's port.",
	Fix:      []string{"See whether the host answers ping. If it does, open the TCP port that the server prints."},
	CausedBy: []string{"adapter.*", "port.*", "network.*"},
	Run: eachRun(func(p *diagnosis.Pass, r run) {
		if !r.haltedBy(facts.HaltUnreachable) {
			return
		}
		p.Report(diagnosis.Finding{
			Title: r.Peer + " does not answer the traffic test over TCP", Severity: unlessMountsWork(p), Evidence: r.haltEvidence(),
			Fix: []string{
				"See whether the host is there:  ping -c 3 " + diagnosis.Shell(r.host()),
				"If it is, open the TCP port that 'traffic serve' prints, in that host's firewall.",
			},
		})
	}),
}

var peerLeft = diagnosis.Check{
	Code: "tool.test-peer-left", Layer: diagnosis.Tool, Side: diagnosis.Server, PerHost: true,
	Summary: "The traffic server ended in mid-test",
	Explanation: "Its host closed the TCP side channel, so the network works and the program is gone: " +
		"it was stopped, was killed or crashed. RDMA errors at that moment are the result.",
	Fix: []string{"Read the server's last output, and its host's kernel log.", startServer},
	Run: eachRun(func(p *diagnosis.Pass, r run) {
		if r.haltedBy(facts.HaltPeerClosed) {
			p.Report(diagnosis.Finding{
				Title:    fmt.Sprintf("The traffic server on %s ended in mid-test (%s)", r.Peer, r.Halt.During),
				Severity: unlessMountsWork(p), Evidence: r.haltEvidence(),
			})
		}
	}),
}

var peerSilent = diagnosis.Check{
	Code: "network.test-peer-silent", Layer: diagnosis.Network, Side: diagnosis.UnknownSide, Confidence: diagnosis.Possible, PerHost: true,
	Summary: "The other host fell silent in mid-test",
	Explanation: "The TCP side channel stopped answering, so this is no fault of RDMA alone. " +
		"The link went down, the host crashed, or the server is frozen or stuck in its adapter's driver.",
	Fix:      []string{"See whether the host still answers ping.", "Read the kernel log on both hosts:  dmesg | nfsrdma-doctor analyze -"},
	CausedBy: []string{"adapter.*", "port.*"},
	Run: eachRun(func(p *diagnosis.Pass, r run) {
		if r.haltedBy(facts.HaltPeerSilent) {
			p.Report(diagnosis.Finding{Title: fmt.Sprintf("%s fell silent in mid-test (%s)", r.host(), r.Halt.During), Evidence: r.haltEvidence()})
		}
	}),
}

var stuck = diagnosis.Check{
	Code: "adapter.test-stuck", Layer: diagnosis.Adapter, Confidence: diagnosis.Possible, PerHost: true, Symptom: true,
	Summary: "A traffic test did not return from the kernel",
	Explanation: "Every wait in the test has a deadline, so a call into the driver blocked. " +
		"That happens when an adapter's firmware has stopped answering, or on a host that is starved of CPU.",
	Fix:      []string{"Look for the driver's complaints:  dmesg | nfsrdma-doctor analyze -"},
	CausedBy: []string{"adapter.*"},
	Run: func(p *diagnosis.Pass) {
		for i := range p.Host.Traffic {
			if r := (run{&p.Host.Traffic[i]}); r.haltedBy(facts.HaltUnfinished) {
				p.Report(diagnosis.Finding{
					Title: fmt.Sprintf("The traffic test never came back (%s)", r.Halt.During), Severity: unlessMountsWork(p),
				})
			}
		}
	},
}
