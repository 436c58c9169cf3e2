package stack_test

import (
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
)

func TestThePriorityOfNFS(t *testing.T) {
	const unprotected = "warning network.priority-unprotected"
	byTag, byDSCP := map[int]int{}, map[int]int{}
	for dscp := range 64 {
		byDSCP[dscp] = dscp / 8
	}
	// pfcOn3 takes the names and contents of further files.
	pfcOn3 := func(table map[int]int, files ...string) func(*fixture.Host) {
		return func(h *fixture.Host) {
			for _, iface := range h.Interfaces {
				iface.FlowControl = facts.FlowControl{PFC: new(uint8(1 << 3)), Pause: new(false), DSCP: table}
			}
			for i := 0; i < len(files); i += 2 {
				h.Files[files[i]] = files[i+1]
			}
		}
	}
	probed := func(tos, level int) func(*facts.Host) {
		return func(h *facts.Host) {
			endpoint := &facts.Endpoint{Fabric: "RoCE", TrafficClass: &tos, ServiceLevel: &level}
			h.Targets[0].Probe = &facts.Probe{Endpoint: endpoint, Nulls: []facts.Attempt{{}}, ProvenToServer: 1 << 20}
		}
	}
	const (
		defaultToS = "sys/kernel/config/rdma_cm/mlx5_bond_0/ports/1/default_roce_tos"
		forcedToS  = "sys/class/infiniband/mlx5_bond_0/tc/1/traffic_class"
		ecn        = "sys/class/net/ens1f0/ecn/roce_rp/enable/"
	)
	egress := func(table map[int]int) func(*facts.Host) {
		return func(h *facts.Host) { h.Interface("bond0.100").EgressPriorities = table }
	}
	run(t, []scenario{
		{
			name: "no ToS was set", host: fixture.BondedRoCE, change: pfcOn3(byDSCP), live: probed(0, 0), verdict: unprotected,
			says: "priority 0.*priority 3.*echo 106 > /sys/kernel/config/rdma_cm/mlx5_bond_0/ports/1/default_roce_tos",
		},
		{name: "ToS 106", host: fixture.BondedRoCE, change: pfcOn3(byDSCP), live: probed(106, 0)},
		{name: "an absent file is no ToS of 0", host: fixture.BondedRoCE, change: pfcOn3(byDSCP)},
		{name: "the file", host: fixture.BondedRoCE, change: pfcOn3(byDSCP, defaultToS, "0"), verdict: unprotected},
		{name: "NVIDIA's driver overrides it", host: fixture.BondedRoCE, change: pfcOn3(byDSCP, forcedToS, "Global tclass=106"), live: probed(0, 0)},
		{
			name: "and does so wrongly", host: fixture.BondedRoCE, change: pfcOn3(byDSCP, forcedToS, "Global tclass=160"),
			live: probed(106, 0), verdict: unprotected, says: "priority 5.*echo 106 > /" + forcedToS,
		},
		{
			name: "ToS 106 on a port that goes by the tag", host: fixture.BondedRoCE, change: pfcOn3(byTag), live: probed(106, 0),
			verdict: unprotected, says: "ip link set bond0.100 type vlan egress-qos-map 2:3",
		},
		{name: "a VLAN that maps it", host: fixture.BondedRoCE, change: pfcOn3(byTag), live: probed(106, 3)},
		{name: "the map, with no probe", host: fixture.BondedRoCE, change: pfcOn3(byTag, defaultToS, "106"), live: egress(map[int]int{2: 3})},
		{
			name: "a map of the wrong priority", host: fixture.BondedRoCE, change: pfcOn3(byTag, defaultToS, "106"),
			live: egress(map[int]int{3: 3}), verdict: unprotected,
		},
		{
			name: "the port's counters outrank its settings", host: fixture.BondedRoCE, change: pfcOn3(byDSCP),
			meanwhile: onLink("ens1f1", "tx_prio3_bytes", 9<<20), live: probed(0, 0),
		},
		{
			name: "ECN on another priority", host: fixture.BondedRoCE, live: probed(0, 0), verdict: unprotected, says: "ECN only on priority 3",
			change: func(h *fixture.Host) {
				pfcOn3(byDSCP, ecn+"0", "0", ecn+"3", "1")(h)
				*h.Interface("ens1f0").FlowControl.PFC = 0
			},
		},
		{
			name: "a lossy network", host: fixture.BondedRoCE, live: probed(0, 0),
			change: func(h *fixture.Host) {
				pfcOn3(byDSCP)(h)
				*h.Interface("ens1f0").FlowControl.PFC = 0
			},
		},
		{name: "irdma's own priority", host: fixture.Intel, change: pfcOn3(byTag), live: probed(106, 0), verdict: unprotected, says: "priority 2"},
		{name: "Broadcom decides in firmware", host: fixture.Broadcom, change: pfcOn3(byDSCP), live: probed(0, 0)},
		{name: "a server adopts its clients'", host: server(fixture.BondedRoCE), change: pfcOn3(byDSCP, defaultToS, "0")},
	})
}
