//go:build linux && cgo

package ibwalk

import (
	"encoding/gob"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/umad"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/ibwalk/ibsim"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/route"
)

const client, server = "node1-1", "node2-2"

var small = ibsim.Shape{Leaves: 2, Spines: 2, Hosts: 2}

func TestMain(m *testing.M) {
	if os.Getenv("SIM_HOST") != "" {
		log.Fatal(relay())
	}
	m.Run()
}

type reply struct {
	MAD    [umad.Size]byte
	Silent bool
}

// relay runs with the simulator's library preloaded, and passes MADs between libibumad and the test.
func relay() error {
	port, err := umad.Open("", 0)
	if err != nil {
		return err
	}
	requests, replies := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	for err = replies.Encode(port.Local); err == nil; {
		var request umad.Request
		if err := requests.Decode(&request); err != nil {
			return err
		}
		answer, failure := port.Exchange(request)
		if failure != nil && !errors.Is(failure, umad.ErrSilent) {
			return failure
		}
		err = replies.Encode(reply{answer, failure != nil})
	}
	return err
}

// rig is a subnet, seen from the client.
type rig struct {
	*ibsim.Subnet
	Fabric
	t     testing.TB
	shape ibsim.Shape
	// sent has the last walk's requests, and alter may change their answers.
	sent  []umad.Request
	alter func(request umad.Request, answer *reply)
}

func newRig(t testing.TB, shape ibsim.Shape) *rig {
	subnet := ibsim.Start(t, shape)
	subnet.StartManager()
	return attach(t, subnet, shape)
}

func attach(t testing.TB, subnet *ibsim.Subnet, shape ibsim.Shape) *rig {
	r := &rig{Subnet: subnet, t: t, shape: shape, alter: func(umad.Request, *reply) {}}
	self, _ := os.Executable()
	child := subnet.Command(client, self)
	child.Stderr = os.Stderr
	in, _ := child.StdinPipe()
	out, _ := child.StdoutPipe()
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = child.Process.Kill()
		_ = child.Wait()
	})
	requests, replies := gob.NewEncoder(in), gob.NewDecoder(out)
	if err := replies.Decode(&r.Local); err != nil {
		t.Fatal(err)
	}
	r.Wait = func() {}
	r.Exchange = func(request umad.Request) ([umad.Size]byte, error) {
		r.sent = append(r.sent, request)
		var answer reply
		if err := errors.Join(requests.Encode(request), replies.Decode(&answer)); err != nil {
			t.Fatal(err)
		}
		r.alter(request, &answer)
		if answer.Silent {
			return answer.MAD, umad.ErrSilent
		}
		return answer.MAD, nil
	}
	return r
}

func (r *rig) walkTo(lid int, to Destination) (walk facts.Walk) {
	r.sent = nil
	r.Walk(r.t.Context(), facts.Walk{Fabric: topology.InfiniBand, LID: lid}, to, func(w facts.Walk) { walk = w })
	return walk
}

func (r *rig) walk() facts.Walk { return r.walkTo(r.shape.LID(server), Destination{}) }

// setCounter takes a port as in "leaf1 port 3".
func (r *rig) setCounter(port, field string, value int) {
	r.Console("PerformanceSet %s PortCounters.%s=%d", inConsole(port), field, value)
}

func inConsole(port string) string {
	node, number, _ := strings.Cut(port, " port ")
	return fmt.Sprintf("%q[%s]", node, number)
}

// portsOf lists a way's ports in the order in which a packet passes them.
func portsOf(way facts.Way) (ports []string) {
	for _, hop := range way.Hops {
		for _, port := range []*facts.HopPort{hop.In, hop.Out} {
			if port != nil {
				ports = append(ports, fmt.Sprint(hop.Name, " port ", port.Number))
			}
		}
	}
	return ports
}

// expect takes a verdict as in "warning port.errors", and what its summary must name.
func expect(t *testing.T, walk facts.Walk, verdict string, named ...string) *diagnosis.Report {
	t.Helper()
	host := &facts.Host{Run: &facts.Run{Scope: facts.ScopePath}, Walks: []facts.Walk{walk}}
	report := diagnosis.Judge(route.Checks(), host)
	v := report.Verdict
	if got := strings.TrimSpace(fmt.Sprint(v.Status, " ", v.Code)); got != verdict {
		t.Errorf("got %s: %s\nwant %s, naming %q", got, v.Summary, verdict, named)
	}
	for _, words := range named {
		if !strings.Contains(v.Summary, words) {
			t.Errorf("%q does not name %q", v.Summary, words)
		}
	}
	return report
}
