// Package checks judges the facts of the traffic tests.
package checks

import (
	"cmp"
	"net"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// All returns the checks.
func All() []diagnosis.Check {
	return []diagnosis.Check{
		noServer, unreachable, peerLeft, peerSilent, stuck,
		wrongPort, setupFailed, memlock,
		addressNotRDMA, blocked, managerFault, flakyConnects,
		jumboFrames, loss, corruption, transferFailed,
		results, slow, loopback,
	}
}

// run is one run against a peer, with the ways of reading it that the checks share.
type run struct{ *facts.Traffic }

// eachRun makes a check's function of one that judges a run against a peer.
func eachRun(judge func(*diagnosis.Pass, run)) func(*diagnosis.Pass) {
	return func(p *diagnosis.Pass) {
		for i := range p.Host.Traffic {
			if r := (run{&p.Host.Traffic[i]}); r.Peer != "" {
				judge(p, r)
			}
		}
	}
}

// eachTest makes a check's function of one that judges each way of connecting.
func eachTest(judge func(*diagnosis.Pass, run, test)) func(*diagnosis.Pass) {
	return eachRun(func(p *diagnosis.Pass, r run) {
		for i := range r.Tests {
			judge(p, r, r.test(i))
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

func (r run) haltedBy(reasons ...facts.HaltReason) bool {
	for _, reason := range reasons {
		if r.Halt != nil && r.Halt.Reason == reason {
			return true
		}
	}
	return false
}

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

// again is the command that repeats the run, with these flags.
func (r run) again(flags ...string) string {
	return strings.Join(append([]string{"nfsrdma-doctor traffic run", diagnosis.Shell(r.Peer)}, flags...), " ")
}

// unlessMountsWork lowers a fault that only kept the test from running, when NFS itself was seen to work.
func unlessMountsWork(p *diagnosis.Pass) diagnosis.Severity {
	if p.Proven(diagnosis.Reading) {
		return diagnosis.Warning
	}
	return diagnosis.Fault
}
