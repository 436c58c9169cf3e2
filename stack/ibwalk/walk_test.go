//go:build linux && cgo

package ibwalk

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/umad"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/ibwalk/ibsim"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/route"
)

// The ways of the small subnet, as ibtracert shows them. They pass different spines.
var (
	wayOut = []string{
		"node1-1 port 1", "leaf1 port 1", "leaf1 port 4", "spine2 port 1", "spine2 port 2", "leaf2 port 4", "leaf2 port 2", "node2-2 port 1",
	}
	wayBack = []string{
		"node2-2 port 1", "leaf2 port 2", "leaf2 port 3", "spine1 port 2", "spine1 port 1", "leaf1 port 3", "leaf1 port 1", "node1-1 port 1",
	}
	onTheWay  = slices.Concat(wayOut, wayBack[2:6])
	offTheWay = "leaf2 port 1"
)

func asks(request umad.Request, what attribute) bool {
	return request.MAD[1] == umad.ClassDirectedRoute && word(request.MAD[:], 16) == int(what.id)
}

func TestASoundSubnetIsWalkedBothWaysWithGetAlone(t *testing.T) {
	r := newRig(t, small)
	walk := r.walk()
	expect(t, walk, "ok")
	if out, back := portsOf(walk.Out), portsOf(walk.Back); !slices.Equal(out, wayOut) || !slices.Equal(back, wayBack) {
		t.Errorf("out %q, back %q", out, back)
	}
	if got := walk.Out.Hops[1].Out; got.Active.String() != "4x EDR" || got.Supported.String() != "12x HDR" {
		t.Errorf("got %+v", got)
	}
	for _, request := range r.sent {
		if request.MAD[3] != 0x01 || request.LID == small.LID("node2-1") {
			t.Errorf("sent %x to LID %d", request.MAD[:24], request.LID)
		}
	}
	expect(t, r.walkTo(small.LID("leaf2"), Destination{}), "ok")
	expect(t, r.walkTo(500, Destination{}), "fault port.no-route", "leaf1", "LID 500")
	expect(t, r.walkTo(small.LID(client), Destination{}), "unknown", "own port")
}

func TestASlowLinkIsNamed(t *testing.T) {
	for settings, rate := range map[string]string{ibsim.OneLane: "1x EDR", ibsim.FDR: "4x FDR"} {
		for port := range slices.Chunk(append(slices.Clone(onTheWay), offTheWay), 2) {
			t.Run(port[0]+" at "+rate, func(t *testing.T) {
				t.Parallel()
				shape := small
				shape.Cables = map[string]string{port[0]: settings}
				if walk := newRig(t, shape).walk(); port[0] == offTheWay {
					expect(t, walk, "ok")
				} else {
					expect(t, walk, "warning port.degraded", port[0], port[1], rate)
				}
			})
		}
	}
}

func TestRisingCountersAreNamed(t *testing.T) {
	r := newRig(t, small)
	for _, c := range []struct{ field, name, verdict string }{
		{"SymbolErrorCounter", "symbol_error", "warning port.errors"},
		{"LinkErrorRecoveryCounter", "link_error_recovery", "warning port.errors"},
		{"LinkDownedCounter", "link_downed", "warning port.errors"},
		{"PortRcvErrors", "port_rcv_errors", "warning port.errors"},
		{"LocalLinkIntegrityErrors", "local_link_integrity_errors", "warning port.errors"},
		{"PortRcvRemotePhysicalErrors", "port_rcv_remote_physical_errors", "warning port.errors"},
		{"PortXmitDiscards", "port_xmit_discards", "warning port.drops"},
		{"PortXmitConstraintErrors", "port_xmit_constraint_errors", "warning port.drops"},
		{"PortRcvConstraintErrors", "port_rcv_constraint_errors", "warning port.drops"},
		{"ExcessiveBufferOverrunErrors", "excessive_buffer_overrun_errors", "warning port.drops"},
		{"PortXmitWait", "port_xmit_wait", "ok"},
		{"PortRcvSwitchRelayErrors", "port_rcv_switch_relay_errors", "ok"},
		{"VL15Dropped", "VL15_dropped", "ok"},
	} {
		for _, port := range append(slices.Clone(onTheWay), offTheWay) {
			r.Wait = func() { r.setCounter(port, c.field, 7) }
			walk := r.walk()
			r.setCounter(port, c.field, 0)
			if port == offTheWay {
				if findings := expect(t, walk, "ok").Findings; len(findings) > 0 {
					t.Errorf("%s off the way: %s", c.field, findings[0].Title)
				}
				continue
			}
			findings := expect(t, walk, c.verdict).Findings
			if len(findings) != 1 || !strings.Contains(findings[0].Title, c.name+" +7 at "+port) {
				t.Errorf("%s at %s: got %+v", c.field, port, findings)
			}
		}
	}
}

func TestCountersThatAreOldFullOrReset(t *testing.T) {
	const port = "spine2 port 1"
	r := newRig(t, small)
	for _, c := range []struct {
		before, after int
		verdict       string
	}{
		{500, 500, "ok"}, {0, 1, "ok"}, {500, 0, "ok"}, {500, 40, "warning port.errors"},
		{65535, 65535, "warning port.counter-saturated"},
	} {
		r.setCounter(port, "SymbolErrorCounter", c.before)
		r.Wait = func() { r.setCounter(port, "SymbolErrorCounter", c.after) }
		if findings := expect(t, r.walk(), c.verdict).Findings; len(findings) == 0 || !strings.Contains(findings[0].Title, port) {
			t.Errorf("from %d to %d: got %+v", c.before, c.after, findings)
		}
	}
}

// The walk names a link by the end that it reached.
func TestAPortThatDropsQueriesIsNamed(t *testing.T) {
	r := newRig(t, small)
	for link := range slices.Chunk(onTheWay, 2) {
		for _, port := range link {
			r.Console("Error %s 100", inConsole(port))
			walk := r.walk()
			r.Console("Error %s 0", inConsole(port))
			if port == onTheWay[0] {
				expect(t, walk, "unknown", "ibsim0 port 1")
				continue
			}
			v := diagnosis.Judge(route.Checks(), &facts.Host{Run: &facts.Run{}, Walks: []facts.Walk{walk}}).Verdict
			if v.Status != diagnosis.StatusWarning || !strings.Contains(v.Summary, link[0]) {
				t.Errorf("%s drops: got %s: %s", port, v.Status, v.Summary)
			}
		}
	}
}

func TestNothingNewIsAskedAfterASilence(t *testing.T) {
	r := newRig(t, small)
	r.Console(`Error "spine2"[1] 100`)
	expect(t, r.walk(), "warning port.query-unanswered", "leaf1 port 4")
	beyond := 0
	for _, request := range r.sent {
		if request.MAD[7] > 1 || request.LID != 0 && request.LID != small.LID(client) && request.LID != small.LID("leaf1") {
			beyond++
		}
	}
	if beyond != tries {
		t.Errorf("%d queries went beyond leaf1", beyond)
	}
}

func TestAPulledCable(t *testing.T) {
	r := newRig(t, small)
	r.Console(`Unlink "spine2"[2]`)
	r.AwaitSweep()
	if walk := r.walk(); slices.Contains(portsOf(walk.Out), "spine2 port 2") {
		t.Errorf("the way is still %q", portsOf(walk.Out))
	}
	r.StopManager()
	expect(t, r.walk(), "fault port.no-subnet-manager", "LID 5")
	r.Console(`Unlink "leaf2"[2]`)
	expect(t, r.walk(), "fault port.down", "leaf2 port 2")
}

func TestASubnetThatNeverHadAManager(t *testing.T) {
	expect(t, attach(t, ibsim.Start(t, small), small).walk(), "fault port.no-subnet-manager", "node1-1 port 1")
}

func TestWrongTablesAndRefusals(t *testing.T) {
	r := newRig(t, small)
	atHop := func(hops byte, change func(answer []byte)) {
		r.alter = func(request umad.Request, answer *reply) {
			if asks(request, forwardingTable) && request.MAD[7] == hops {
				change(answer.MAD[:])
			}
		}
	}
	entry := dataAt + small.LID(server)
	atHop(2, func(answer []byte) { answer[entry] = 1 })
	expect(t, r.walk(), "fault port.no-route", "loop", "spine2 port 1", "leaf1")
	atHop(3, func(answer []byte) { answer[entry] = 1 })
	expect(t, r.walk(), "fault port.no-route", "leaf2 port 1", "node2-1")
	atHop(2, func(answer []byte) { answer[5] = 0x0C })
	expect(t, r.walk(), "unknown", "spine2 refuses")
	r.alter = func(request umad.Request, answer *reply) { answer.Silent = request.LID == small.LID("spine2") }
	expect(t, r.walk(), "unknown", "counters from spine2")
}

func TestAdaptiveRoutingIsStatedAndNoFault(t *testing.T) {
	r := newRig(t, small)
	r.alter = func(request umad.Request, answer *reply) {
		if asks(request, nodeInfo) { // the IDs of NVIDIA's Quantum
			copy(answer.MAD[dataAt+30:], "\xd2\xf0")
			copy(answer.MAD[dataAt+37:], "\x00\x02\xc9")
		}
	}
	notes := expect(t, r.walk(), "ok").Routes[0].Notes
	if len(notes) != 1 || !strings.Contains(notes[0], "adaptive") {
		t.Errorf("got %q", notes)
	}
}

func TestTheServersLIDComesFromItsAddress(t *testing.T) {
	address := netip.MustParseAddr("192.0.2.1")
	network := facts.Network{
		Interfaces: []facts.Interface{{Name: "ib0", IPoIB: &facts.IPoIB{PKey: 0xFFFF}}},
		Neighbours: []facts.Neighbour{{
			Address: address, Interface: "ib0", HardwareAddress: "80:00:02:08:fe:80:00:00:00:00:00:00:02:00:00:00:00:00:08:01",
		}},
	}
	to, found := destinationIn(network, address, []string{"ib0"})
	if !found || binary.BigEndian.Uint64(to.GID[8:]) != small.PortGUID(server) {
		t.Fatalf("got %x", to.GID)
	}
	r := newRig(t, small)
	expect(t, r.walkTo(0, to), "ok")
	if walk := r.walkTo(0, to); walk.LID != small.LID(server) {
		t.Errorf("got LID %d", walk.LID)
	}
	to.GID[14] = 0x77
	expect(t, r.walkTo(0, to), "fault port.no-path-record")
	r.StopManager()
	expect(t, r.walkTo(0, to), "fault port.no-subnet-manager")
}

// BenchmarkWalk goes to the last host of each subnet, over a different spine in each direction.
func BenchmarkWalk(b *testing.B) {
	fewest := 0
	for _, shape := range []ibsim.Shape{small, {Leaves: 40, Spines: 4, Hosts: 24}} {
		b.Run(fmt.Sprint(shape.Spines+shape.Leaves*(1+shape.Hosts), " nodes"), func(b *testing.B) {
			r := newRig(b, shape)
			lid := shape.LID(fmt.Sprintf("node%d-%d", shape.Leaves, shape.Hosts))
			var walk facts.Walk
			for b.Loop() {
				walk = r.walkTo(lid, Destination{})
			}
			b.ReportMetric(float64(walk.Queries), "queries")
			fewest = cmp.Or(fewest, walk.Queries)
			if walk.Queries > fewest || len(walk.Out.Hops) != 5 || walk.Back.End != facts.WayArrived {
				b.Errorf("%d queries, against %d, for %q", walk.Queries, fewest, portsOf(walk.Out))
			}
		})
	}
}
