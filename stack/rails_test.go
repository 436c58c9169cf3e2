package stack_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
)

// multipath is a vastnfs client with ib0 and ib1 in two subnets, and a mount of eight connections.
func multipath(remoteports string) func() *fixture.Host {
	return func() *fixture.Host {
		h := fixture.Large(2, 0)
		h.Files["proc/sys/net/ipv4/conf/all/arp_ignore"] = "1"
		options := "rw,vers=3,rsize=1048576,wsize=1048576,namlen=255,hard,proto=rdma,port=20049,nolock,nconnect=8," +
			"localports=10.0.0.200~10.0.1.200,remoteports=" + remoteports + ",addr=10.0.0.1"
		h.Files["proc/4242/mountinfo"] = "1 0 8:1 / / rw - xfs /dev/sda1 rw\n50 1 0:55 / /mnt/data rw - nfs vast:/data " + options
		h.Files["proc/4242/mountstats"] = "device vast:/data mounted on /mnt/data with fstype nfs statvers=1.1\n" +
			strings.Repeat("\txprt:\trdma 0 0 1 1 0 900 900 0 900 0 100 800 10 9000 9000 0 0 0 0 0 0 0 0 400 0 0 0\n", 8)
		return h
	}
}

var eightRails = multipath("10.0.0.1-10.0.0.4~10.0.1.1-10.0.1.4")

// probed gives each rail a probe that was answered, but for those to these addresses, where only TCP was.
func probed(silent ...string) func(*facts.Host) {
	return func(h *facts.Host) {
		result := func(rail facts.Rail) *facts.Probe {
			probe := &facts.Probe{Finished: true, Connects: []facts.Attempt{{}}, TCP: facts.TCPProbe{NFS: &facts.Attempt{}}}
			if slices.Contains(silent, rail.Address.String()) {
				timeout := &facts.RDMAFailure{Stage: facts.StageConnect, TimedOut: true}
				probe.Connects[0].Failure = &facts.CallFailure{Connecting: true, TimedOut: true, RDMA: timeout}
			} else {
				probe.Nulls = []facts.Attempt{{}}
			}
			return probe
		}
		target := &h.Targets[0]
		target.Probe = result(target.AllRails()[0])
		for i, rail := range target.Rails {
			target.Rails[i].Probe = result(rail)
		}
	}
}

func TestEachRailIsJudged(t *testing.T) {
	secondSubnet := []string{"10.0.1.1", "10.0.1.2", "10.0.1.3", "10.0.1.4"}
	unplugSecond := func(h *fixture.Host) { h.Port("mlx5_1", 1).Unplug() }
	run(t, []scenario{
		{name: "all answer", host: eightRails, live: probed()},
		{name: "a local port is down", host: eightRails, change: unplugSecond, verdict: "fault port.down", says: "mlx5_1"},
		{
			name: "a port that is down explains its silent rails", host: eightRails, change: unplugSecond,
			live: probed(secondSubnet...), verdict: "fault port.down", says: "mlx5_1",
		},
		{
			name: "a local address is gone", host: eightRails, change: func(h *fixture.Host) { h.Interface("ib1").Addresses = nil },
			verdict: "fault network.no-route", says: "10.0.1.200",
		},
		{
			name: "one address is silent", host: eightRails, live: probed("10.0.1.3"),
			verdict: "fault traffic.no-answer", says: "10.0.1.3:20049.*10.0.1.200",
		},
		{
			name: "the mount's own address is silent", host: eightRails, live: probed("10.0.0.1"),
			verdict: "fault traffic.no-answer", says: "10.0.0.1:20049",
		},
		{
			name: "a silent address of a range that is used in part", host: multipath("10.0.0.1-10.0.0.8~10.0.1.1-10.0.1.8"),
			live: probed("10.0.1.8"), verdict: "warning traffic.no-answer", says: "10.0.1.8",
		},
	})
}

func TestRailsStayInTheirSubnets(t *testing.T) {
	t.Parallel()
	var got []string
	for _, rail := range observeTree(t, multipath("10.0.1.7~10.0.0.1-10.0.0.2")().Write(t)).Targets[0].AllRails() {
		got = append(got, fmt.Sprint(rail, " on ", rail.Path.Device))
	}
	want := []string{
		"10.0.0.1 from 10.0.0.200 on mlx5_0", "10.0.1.7 from 10.0.1.200 on mlx5_1", "10.0.0.2 from 10.0.0.200 on mlx5_0",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestRootCausesOfSeveralRails(t *testing.T) {
	t.Parallel()
	all := strings.Fields("10.0.0.1 10.0.0.2 10.0.0.3 10.0.0.4 10.0.1.1 10.0.1.2 10.0.1.3 10.0.1.4")
	for name, c := range map[string]struct {
		s    scenario
		want []string
	}{
		"a port on one rail does not explain another's silence": {
			scenario{change: func(h *fixture.Host) { h.Port("mlx5_1", 1).Unplug() }, live: probed(all[3:]...)},
			[]string{"port.down", "traffic.no-answer"},
		},
		"nothing is reached from one local address": {scenario{live: probed(all[4:]...)}, []string{"traffic.no-answer"}},
		"the whole server is silent":                {scenario{live: probed(all...)}, []string{"traffic.no-answer"}},
	} {
		c.s.host = eightRails
		var roots []string
		for _, f := range doctor.Judge(c.s.observe(t)).Findings {
			if f.CausedBy == "" && f.Severity != "info" {
				roots = append(roots, f.Code)
			}
		}
		if !slices.Equal(roots, c.want) {
			t.Errorf("%s: got %v, want %v", name, roots, c.want)
		}
	}
}
