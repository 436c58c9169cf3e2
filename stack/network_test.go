package stack_test

import (
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
)

func mountOf(server, client string) func(*fixture.Host) {
	return func(h *fixture.Host) { h.Mounts[0].Server, h.Mounts[0].Client = server, client }
}

func TestRouteFaults(t *testing.T) {
	const wrongRoute = "fault network.route-not-rdma"
	run(t, []scenario{
		{
			name: "the server's management address", host: fixture.InfiniBand, change: mountOf("203.0.113.1", "203.0.113.2"),
			verdict: wrongRoute, says: "through eno1.*192.0.2.0/24 on ib0",
		},
		{
			name: "the same through an adapter that could do RoCE", host: fixture.InfiniBand,
			change: func(h *fixture.Host) {
				h.AddEthernet(fixture.BCM57414, "0000:19:00.0", "", "eno3", "")
				h.Interface("eno3").Addresses = []string{"198.51.100.2/24"}
				mountOf("198.51.100.1", "198.51.100.2")(h)
			},
			verdict: wrongRoute, says: "through eno3.*on ib0.*modprobe bnxt_re",
		},
		{
			name: "the address is gone", host: fixture.Intel, change: func(h *fixture.Host) { h.Interface("ens3f0").Addresses = nil },
			verdict: wrongRoute, says: "made from 192.0.2.2.*dev ens3f0",
		},
		{
			name: "the address is gone, beside a spare port", host: fixture.InfiniBand, change: func(h *fixture.Host) { h.Interface("ib0").Addresses = nil },
			verdict: wrongRoute, says: "made from 192.0.2.2.*dev ib0",
		},
		{
			name: "a narrower route wins", host: fixture.Intel,
			change:  func(h *fixture.Host) { h.Interface("eno1").Addresses = []string{"192.0.2.5/29"} },
			verdict: wrongRoute, says: "in the subnet of ens3f0.*ip rule",
		},
		{
			name: "no route", host: fixture.Intel, change: func(h *fixture.Host) { h.Gateway, h.Mounts[0].Server = "", "198.51.100.1" },
			verdict: "fault network.no-route", says: "198.51.100.1",
		},
		{name: "IPoIB is off", host: fixture.InfiniBand, change: switchOff("ib0"), verdict: wrongRoute, says: "ip link set ib0 up"},
		{
			name: "IPoIB is off, and seen to hold the address", host: fixture.InfiniBand, verdict: "fault network.interface-down", says: "ip link set ib0 up",
			live: func(h *facts.Host) { h.Interface("ib0").Up = new(false) },
		},
		{
			name: "the VLAN is off", host: fixture.BondedRoCE, change: switchOff("bond0.100"),
			verdict: wrongRoute, says: "ip link set bond0.100 up",
		},
		{
			name: "no IPoIB address", host: unmounted(fixture.InfiniBand), change: func(h *fixture.Host) { h.Interface("ib0").Addresses = nil },
			verdict: "fault network.no-address", says: "dev ib0",
		},
		{
			name: "a container that was handed the mount", host: fixture.Broadcom,
			change: func(h *fixture.Host) { h.Files[".dockerenv"], h.Interface("ens2f0").Addresses = "", nil },
		},
	})
}

func TestBondFaults(t *testing.T) {
	withoutLAG := func(h *fixture.Host) {
		h.Adapters[1].Device, h.Adapters[1].LAG, h.Adapters[2].Device = "mlx5_0", "", "mlx5_1"
	}
	run(t, []scenario{
		{name: "a slave of a LAG is down", host: fixture.BondedRoCE, change: unplug("ens1f0"), verdict: "warning network.bond-degraded", says: "ens1f0 is down"},
		{
			name: "a slave is switched off", host: fixture.BondedRoCE, change: switchOff("ens1f1"),
			verdict: "warning network.bond-degraded", says: "ip link set ens1f1 up",
		},
		{
			name: "failed over to the second adapter", host: fixture.TwoAdapters, change: firstPort((*fixture.Port).Unplug),
			verdict: "warning network.bond-degraded", notes: "network.benchmark-port", says: "ib0 is down",
		},
		{
			name: "a benchmark would take the standby", host: fixture.TwoAdapters,
			change: func(h *fixture.Host) { h.Interface("bond0").Slaves = []string{"ib2", "ib0"} },
			notes:  "network.benchmark-port", says: "-d mlx4_1 -i 1",
		},
		{name: "LACP without hardware LAG", host: fixture.BondedRoCE, change: withoutLAG, verdict: "fault network.bond-no-lag", says: "mlx5_0 port 1 and mlx5_1"},
		{name: "the same on a server", host: server(fixture.BondedRoCE), change: withoutLAG, verdict: "warning network.bond-no-lag"},
		{name: "active-backup without hardware LAG", host: fixture.BondedRoCE, change: func(h *fixture.Host) {
			withoutLAG(h)
			h.Interface("bond0").BondMode = "active-backup"
		}},
		{
			name: "the active slave has no RDMA", host: fixture.Intel,
			change: func(h *fixture.Host) {
				h.AddEthernet(fixture.I350, "0000:01:00.1", "", "eno2", "")
				own := &h.Interface("ens3f0").Addresses
				h.Interfaces = append(h.Interfaces,
					&fixture.Interface{Name: "bond0", MTU: 9000, BondMode: "active-backup", Slaves: []string{"eno2", "ens3f0"}, Addresses: *own})
				*own = nil
			},
			verdict: "fault network.route-not-rdma", says: "active_slave ens3f0",
		},
		{
			name: "slaves in different IPoIB modes", host: fixture.TwoAdapters,
			change:  func(h *fixture.Host) { h.Interface("ib0").Connected, h.Interface("ib0").MTU = true, 65520 },
			verdict: "warning network.ipoib-mode", says: "ib2 .*datagram",
		},
	})
}

func TestRoCEFaults(t *testing.T) {
	const (
		zero     = "0000:0000:0000:0000:0000:0000:0000:0000"
		gids     = "sys/class/infiniband/rocep23s0f0/ports/1/gids/"
		roceMode = "sys/kernel/config/rdma_cm/mlx5_bond_0/ports/1/default_roce_mode"
	)
	run(t, []scenario{
		{
			name: "no GID for the address", host: fixture.Intel, change: func(h *fixture.Host) { h.Files[gids+"1"] = zero },
			verdict: "fault network.no-gid", says: "no GID for 192.0.2.2 on ens3f0",
		},
		{name: "a GID far down the table", host: fixture.Intel, change: func(h *fixture.Host) {
			h.Files[gids+"1"], h.Files[gids+"15"] = zero, "0000:0000:0000:0000:0000:ffff:c000:0202"
		}},
		{
			name: "RoCE is switched off", host: fixture.BondedRoCE, change: func(h *fixture.Host) { h.Adapter("mlx5_bond_0").RoCEOff = true },
			verdict: "fault network.no-gid", says: "pci/0000:3b:00.0 name enable_roce value true",
		},
		{
			name: "RoCE v1 by choice", host: fixture.BondedRoCE, change: func(h *fixture.Host) { h.Files[roceMode] = "IB/RoCE v1" },
			notes: "network.roce-v1", says: "echo 'RoCE v2'",
		},
		{
			name: "RoCE v1 through a router", host: fixture.New,
			change: func(h *fixture.Host) {
				h.AddEthernet(fixture.ConnectX3, "0000:05:00.0", "mlx4_0", "ens4", "40 Gb/sec (4X QDR)")
				h.Interface("ens4").Addresses, h.Gateway, h.Mounts[0].Server = []string{"192.0.2.2/24"}, "192.0.2.254", "198.51.100.1"
			},
			verdict: "fault network.roce-v1", says: "router 192.0.2.254",
		},
		{
			name: "a slave's MTU is small", host: fixture.BondedRoCE, change: func(h *fixture.Host) { h.Interface("ens1f0").MTU = 1500 },
			verdict: "fault network.interface-mtu", says: "ip link set ens1f0 mtu 9000",
		},
		{
			name: "MTU 4096", host: fixture.Broadcom, change: func(h *fixture.Host) { h.Interface("ens2f0").MTU = 4096 },
			notes: "network.interface-mtu", says: "2048 bytes; 4192 would allow 4096",
		},
	})
}

// oneSubnet puts a second adapter into the storage subnet.
func oneSubnet(h *fixture.Host) {
	h.AddInfiniBand(fixture.ConnectX6, "0000:86:00.0", "mlx5_2", "200 Gb/sec (4X HDR)", "ib2")
	h.Interface("ib2").Addresses = []string{"192.0.2.3/24"}
}

func TestARP(t *testing.T) {
	run(t, []scenario{
		{name: "two ports in a subnet", host: server(fixture.InfiniBand), change: oneSubnet, verdict: "warning network.arp-flux", says: "ib0 and ib2.*arp_ignore=1"},
		{name: "the same with arp_ignore", host: server(fixture.InfiniBand), change: func(h *fixture.Host) {
			oneSubnet(h)
			h.Files["proc/sys/net/ipv4/conf/all/arp_ignore"] = "1"
		}},
		{
			name: "no answer", host: fixture.Intel, verdict: "warning network.no-neighbour", says: "192.0.2.1 does not answer ARP on ens3f0",
			live: func(h *facts.Host) {
				h.Network.Neighbours = []facts.Neighbour{{Address: h.Targets[0].Address, Interface: "ens3f0", State: "FAILED"}}
			},
		},
	})
}
