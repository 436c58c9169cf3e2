// Package checks judges the facts of the traffic tests.
package checks

import (
	"cmp"
	"net"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// All returns the checks.
func All() []diagnosis.Check {
	return slices.Concat(
		haltsChecks, setupChecks, connectsChecks, transfersChecks, resultsChecks, bandwidthChecks, loopbackChecks,
	)
}

// run is one run of the traffic test, within a check's pass.
type run struct {
	*facts.Traffic
	pass *diagnosis.Pass
}

// report adds the names that the advice needs.
func (r run) report(s diagnosis.Sighting) {
	s.Names = diagnosis.Names{"server": r.host(), "peer": r.Peer, "fabric": r.asked().fabric()}
	r.pass.Report(s)
}

// runs includes the loopback runs, which have no peer.
func runs(p *diagnosis.Pass) (all []run) {
	for i := range p.Host.Traffic {
		all = append(all, run{&p.Host.Traffic[i], p})
	}
	return all
}

// eachRun makes a check's function of one that judges a run against a peer.
func eachRun(judge func(run)) func(*diagnosis.Pass) {
	return func(p *diagnosis.Pass) {
		for _, r := range runs(p) {
			if r.Peer != "" {
				judge(r)
			}
		}
	}
}

// eachTest makes a check's function of one that judges each way of connecting.
func eachTest(judge func(run, test)) func(*diagnosis.Pass) {
	return eachRun(func(r run) {
		for i := range r.Tests {
			judge(r, r.test(i))
		}
	})
}

// test returns an empty test for one that was not made.
func (r run) test(i int) test {
	if i >= len(r.Tests) {
		return test{&facts.TrafficTest{}}
	}
	return test{&r.Tests[i]}
}

// asked is the test that the user asked for, and fallback the one without the connection manager that followed it.
func (r run) asked() test    { return r.test(0) }
func (r run) fallback() test { return r.test(1) }

func (r run) haltedBy(reason facts.HaltReason) bool { return r.Halt != nil && r.Halt.Reason == reason }

// host is the peer without its TCP port.
func (r run) host() string {
	host, _, _ := net.SplitHostPort(r.Peer)
	return cmp.Or(host, strings.Trim(r.Peer, "[]"))
}

func (r run) name(side diagnosis.Side) string {
	if side == diagnosis.Server {
		return r.host()
	}
	return "this host"
}

// again is the command that repeats the run.
func (r run) again() string { return "nfsrdma-doctor traffic run " + diagnosis.Shell(r.Peer) }

// onlyStopsTheTest is the weight of a fault that is a mere warning where NFS itself is seen to work.
var onlyStopsTheTest = diagnosis.Weight{RuledOutBy: diagnosis.Reading, Lingers: true}
