package checks

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// The lab shows these checks on Soft-RoCE. Here are the facts that only other adapters or rare luck would give.

var (
	retryExceeded = &facts.RDMAFailure{Stage: facts.StageComplete, Completion: 12, Message: "status 12"}
	accessError   = &facts.RDMAFailure{Stage: facts.StageComplete, Completion: 10, Message: "status 10"}
	flushed       = &facts.RDMAFailure{Stage: facts.StageComplete, Completion: 5, Message: "status 5"}
	unanswered    = &facts.RDMAFailure{Stage: facts.StageConnect, TimedOut: true}
	rejected      = &facts.RDMAFailure{Stage: facts.StageConnect, Event: new(8), EventStatus: 8}
	noDevice      = &facts.RDMAFailure{Stage: facts.StageResolveAddr, Event: new(1), EventStatus: -19}
)

// passing is a test on 100 Gb/s InfiniBand in which every size up to limit has passed.
func passing(limit int) facts.TrafficTest {
	end := facts.TrafficEnd{
		Endpoint: facts.Endpoint{Device: "mlx5_0", Port: 1, Fabric: "InfiniBand", PathMTU: 4096},
		Route:    facts.PortChoice{Device: "mlx5_0", Port: 1}, PortMTU: 4096, Rate: 100, PCIe: facts.PCIeLink{Speed: 8, Width: 16},
	}
	t := facts.TrafficTest{Client: end, Server: end, Connects: make([]facts.TrafficConnect, 1), Climbed: true, AckTimeout: 268 * time.Millisecond}
	for size := 1; size <= limit; size *= 2 {
		for _, verb := range []facts.Verb{facts.VerbSend, facts.VerbWrite, facts.VerbRead} {
			t.Transfers = append(t.Transfers, rung(verb, size, nil), rung(verb, size, nil))
			t.Transfers[len(t.Transfers)-1].ToServer = false
		}
	}
	return t
}

func rung(verb facts.Verb, size int, failure *facts.RDMAFailure) facts.Transfer {
	return facts.Transfer{Purpose: facts.ForLadder, Operation: verb, ToServer: true, Size: size, EndFailures: facts.EndFailures{ClientFailure: failure}}
}

func failingAt(size int, failure *facts.RDMAFailure) facts.TrafficTest {
	t := passing(size / 2)
	t.Climbed = false
	t.Transfers = append(t.Transfers, rung(facts.VerbWrite, size, failure), rung(facts.VerbSend, 1, nil), rung(facts.VerbWrite, size, failure))
	return t
}

func unconnected(failure *facts.RDMAFailure) facts.TrafficTest {
	t := passing(0)
	t.Climbed, t.Connects[0].ClientFailure = false, failure
	return t
}

func byHand() facts.TrafficTest {
	return with(passing(4096), func(t *facts.TrafficTest) { t.NoCM = true })
}

func with(t facts.TrafficTest, changes ...func(*facts.TrafficTest)) facts.TrafficTest {
	for _, change := range changes {
		change(&t)
	}
	return t
}

func counted(name string) func(*facts.TrafficTest) {
	return func(t *facts.TrafficTest) { t.Server.CounterChanges = facts.Counters{name: 9} }
}

func stalled(t *facts.TrafficTest) { t.Transfers[0].LongestWait = 300 * time.Millisecond }

func measured(gigabits int) func(*facts.TrafficTest) {
	return func(t *facts.TrafficTest) {
		t.Transfers = append(t.Transfers, facts.Transfer{
			Purpose: facts.ForBandwidth, Operation: facts.VerbWrite, Size: 125_000, Messages: 1000 * gigabits, Elapsed: time.Second,
		})
	}
}

func against(tests ...facts.TrafficTest) facts.Traffic {
	return facts.Traffic{Peer: "node7", Tests: tests}
}

func halted(reason facts.HaltReason, run facts.Traffic) facts.Traffic {
	run.Halt = &facts.TrafficHalt{Reason: reason, Message: "as it was"}
	return run
}

func TestVerdicts(t *testing.T) {
	partly := with(passing(512), func(t *facts.TrafficTest) { t.Climbed = false })
	lostOnce := with(failingAt(2048, retryExceeded), func(t *facts.TrafficTest) { t.Transfers = t.Transfers[:len(t.Transfers)-2] })
	for _, c := range []struct {
		name          string
		run           facts.Traffic
		verdict, says string
	}{
		{"near the port's rate", against(with(passing(4096), measured(92))), "ok", "92% of the client's port"},
		{"bound by PCIe", against(with(passing(4096), measured(60), func(t *facts.TrafficTest) { t.Server.PCIe.Width = 8 })),
			"ok", "95% of the server's PCIe link"},
		{"slow for no known reason", against(with(passing(4096), measured(10))), "ok", "reached only"},
		{"slow, with loss", against(with(passing(4096), measured(10), counted("packet_seq_err"))), "warning traffic.packet-loss", "bandwidth is low"},
		{"others' loss", against(with(passing(4096), measured(92), counted("out_of_sequence"))), "ok", "did not suffer"},
		{"a busy peer", against(with(passing(4096), stalled, counted("duplicate_request"))), "ok", "verified up to 4 KiB"},
		{"a record without its connects", against(with(failingAt(4096, retryExceeded), func(t *facts.TrafficTest) { t.Connects = nil })),
			"fault network.path-mtu", "never arrive"},
		{"a bad cable", against(with(passing(4096), stalled, counted("symbol_error"))), "warning traffic.packet-loss", "symbol_error +9"},

		{"full packets are dropped", against(failingAt(4096, retryExceeded)), "fault network.path-mtu", "2,048 bytes pass, but those of 4,096"},
		{"lost once, above the server's MTU", halted(facts.HaltOutOfTime, against(with(lostOnce, func(t *facts.TrafficTest) { t.Server.PortMTU = 1024 }))),
			"fault network.path-mtu", "carries only 1024"},
		{"a disconnect above the server's MTU", against(with(failingAt(2048, &facts.RDMAFailure{Stage: facts.StageComplete, Event: new(10)}),
			func(t *facts.TrafficTest) { t.Server.PortMTU = 1024 })), "fault network.path-mtu", "carries only 1024"},
		{"lost once, for no known reason", halted(facts.HaltOutOfTime, against(lostOnce)), "fault traffic.transfer-failed", "2,048 bytes"},
		{"many packets are, which is no MTU", against(failingAt(65536, retryExceeded)), "fault traffic.transfer-failed", "65,536 bytes"},
		{"with loss", against(with(failingAt(65536, retryExceeded), counted("out_of_sequence"))), "fault traffic.packet-loss", "stalled"},
		{"an access error is no MTU", against(failingAt(2048, accessError)), "fault traffic.transfer-failed", "REM_ACCESS_ERR"},
		{"the server's status outranks our flush", against(with(failingAt(2048, flushed), func(t *facts.TrafficTest) {
			t.Transfers[len(t.Transfers)-3].ServerFailure = accessError
		})), "fault traffic.transfer-failed", "failed on node7: the other end refused it"},

		{"rejected, and fine by hand", against(unconnected(rejected), byHand()), "fault traffic.connect-failed", "The fabric carries RDMA"},
		{"no IPoIB", against(with(unconnected(noDevice), func(t *facts.TrafficTest) { t.Client.Route = facts.PortChoice{} }), byHand()),
			"fault network.route-not-rdma", "messages pass"},
		{"the server's address has no device", against(with(unconnected(unanswered), func(t *facts.TrafficTest) {
			t.Server.Route = facts.PortChoice{}
		})), "fault network.server-address-not-rdma", "node7"},
		{"iWARP has no second way", against(with(unconnected(unanswered), func(t *facts.TrafficTest) {
			t.Client.Endpoint.Fabric, t.Server.Endpoint.Fabric = "iWARP", ""
		})), "fault traffic.filtered", "iwpmd"},
		{"unlike fabrics", against(with(unconnected(unanswered), func(t *facts.TrafficTest) { t.Server.Endpoint.Fabric = "RoCE" })),
			"fault network.fabrics-differ", "cannot talk"},
		{"one reject in four", against(with(passing(4096), func(t *facts.TrafficTest) {
			t.Connects = make([]facts.TrafficConnect, 8)
			t.Connects[2].ClientFailure, t.Connects[5].ClientFailure = rejected, rejected
		})), "fault traffic.flaky-connects", "2 of 8 attempts to connect to node7 failed (25%)"},
		{"by hand, beside the route", against(with(byHand(), func(t *facts.TrafficTest) { t.Server.Route.Device = "mlx5_1" })),
			"warning tool.wrong-device", "the route uses mlx5_1 port 1"},

		{"out of time is not sound", halted(facts.HaltOutOfTime, against(partly)), "unknown", "up to 512 bytes had passed"},
		{"the server is taken", facts.Traffic{Peer: "node7", Halt: &facts.TrafficHalt{
			Reason: facts.HaltDeclined, Message: "it is busy with another client",
		}}, "unknown", "node7"},
		{"the link died", halted(facts.HaltPeerSilent, against(failingAt(65536, retryExceeded))), "fault network.server-unreachable", "fell silent"},
		{"stuck in the driver", halted(facts.HaltUnfinished, against(partly)), "fault adapter.unresponsive", "never came back"},
		{"loopback", facts.Traffic{Tests: []facts.TrafficTest{passing(4096)}}, "ok", "proves nothing about the wire"},
		{"loopback fails", facts.Traffic{Tests: []facts.TrafficTest{unconnected(unanswered)}}, "warning verbs.loopback", "with itself"},
	} {
		report := diagnosis.Judge(All(), &facts.Host{Traffic: []facts.Traffic{c.run}})
		verdict := strings.TrimSpace(fmt.Sprint(report.Verdict.Status, " ", report.Verdict.Code))
		said := fmt.Sprint(report.Layers, report.Findings, report.Tables)
		if verdict != c.verdict || !strings.Contains(said, c.says) {
			t.Errorf("%s: got %q, want %q with %q in\n%s", c.name, verdict, c.verdict, c.says, said)
		}
	}
}

func TestACommandQuotesThePeer(t *testing.T) {
	r := run{Traffic: &facts.Traffic{Peer: "[fe80::1%eth0]:99"}}
	if got := r.again(); got != "nfsrdma-doctor traffic run '[fe80::1%eth0]:99'" || r.host() != "fe80::1%eth0" {
		t.Errorf("got %s for %s", got, r.host())
	}
}
