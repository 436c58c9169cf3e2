package stack_test

import (
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
)

func TestHealthyHosts(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		host          func() *fixture.Host
		path, adapter string
	}{
		"mlx5 InfiniBand": {fixture.InfiniBand, "ib0, mlx5_0 port 1 (InfiniBand)", "mlx5_0, MT4123, firmware 20.39.1002"},
		"mlx5 RoCE": {
			fixture.BondedRoCE, "bond0.100, bond0, ens1f0, mlx5_bond_0 port 1 (RoCE v2, MTU 4096)", "mlx5_bond_0, MT4125, firmware 22.39.1002",
		},
		"mlx4":     {fixture.TwoAdapters, "bond0, ib0, mlx4_0 port 1 (InfiniBand)", "mlx4_0, MT4099, firmware 2.42.5000"},
		"bnxt_re":  {fixture.Broadcom, "ens2f0, bnxt_re0 port 1 (RoCE v2, MTU 4096)", "bnxt_re0, Broadcom NetXtreme"},
		"iw_cxgb4": {fixture.Chelsio, "ens4f4, cxgb4_0 port 1 (iWARP)", "cxgb4_0, Chelsio"},
		"qedr":     {fixture.FastLinQ, "ens6f0, qedr0 port 1 (RoCE v2, MTU 4096)", "qedr0, FastLinQ"},
		"hfi1":     {fixture.Cornelis, "ib0, hfi1_0 port 1 (InfiniBand)", "hfi1_0, Omni-Path"},
		"irdma":    {fixture.Intel, "ens3f0, rocep23s0f0 port 1 (RoCE v2, MTU 4096)", "rocep23s0f0, Intel Ethernet, firmware 1.72"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := doctor.Judge(observeTree(t, c.host().Write(t)))
			scenario{}.check(t, report)
			if got, want := strings.Join(report.Targets[0].Path, ", "), c.path+", 192.0.2.1:20049"; got != want {
				t.Errorf("the path is %s, want %s", got, want)
			}
			if got := report.Layers[0].Summary; !strings.HasPrefix(got, c.adapter) {
				t.Errorf("the adapter is %q, want %q", got, c.adapter)
			}
			for _, l := range report.Layers[:5] {
				if (l.Status == diagnosis.StatusOK) == (l.Layer == diagnosis.Verbs) { // a copy cannot show a process's access
					t.Errorf("%s is %s", l.Layer, l.Status)
				}
			}
			scenario{}.check(t, doctor.Judge(observeTree(t, server(c.host)().Write(t))))
			scenario{}.check(t, doctor.Judge(observeTree(t, unmounted(c.host)().Write(t))))
		})
	}
}

// managementBond moves the management network to an LACP bond of the board's two RoCE-capable ports.
func managementBond(h *fixture.Host) {
	h.AddEthernet(fixture.BCM57414, "0000:19:00.0", "bnxt_re0", "eno3", "25 Gb/sec (1X EDR)")
	h.AddEthernet(fixture.BCM57414, "0000:19:00.1", "bnxt_re1", "eno4", "25 Gb/sec (1X EDR)")
	addresses := &h.Interface("eno1").Addresses
	h.Interfaces = append(h.Interfaces,
		&fixture.Interface{Name: "mgmt", MTU: 9000, BondMode: "802.3ad", Slaves: []string{"eno3", "eno4"}, Addresses: *addresses})
	*addresses = nil
}

// secondFabric gives a host a faster fabric for computing, whose subnet manager has LID 1 too.
func secondFabric(h *fixture.Host) {
	h.Port("mlx5_0", 1).Rate = "100 Gb/sec (4X EDR)"
	h.AddInfiniBand(fixture.ConnectX6, "0000:86:00.0", "mlx5_2", "200 Gb/sec (4X HDR)", "ib2")
	h.Interface("ib2").Addresses = []string{"198.51.100.2/24"}
}

func connectX8() *fixture.Host {
	h := fixture.New()
	h.AddInfiniBand(fixture.ConnectX8, "0000:3b:00.0", "mlx5_0", "10 Gb/sec (4X SDR)", "ib0")
	h.Interface("ib0").Addresses = []string{"192.0.2.2/24"}
	return h
}

func TestWhatOnlyLooksWrong(t *testing.T) {
	gen3 := fixture.Link{Speed: 8, Width: 16}
	run(t, []scenario{
		{name: "a PCIe 4 adapter in a PCIe 3 slot that is enough", host: fixture.BondedRoCE, change: func(h *fixture.Host) {
			h.Adapter("mlx5_bond_0").Link = gen3
		}},
		{name: "Socket Direct", host: server(fixture.InfiniBand), change: func(h *fixture.Host) {
			second := h.AddInfiniBand(fixture.ConnectX6, "0000:af:00.0", "mlx5_2", "200 Gb/sec (4X HDR)", "ib2")
			second.CardGUID = h.Adapter("mlx5_0").CardGUID
			h.Adapter("mlx5_0").Link, h.Adapter("mlx5_1").Link, second.Link = gen3, gen3, gen3
		}},
		{name: "an unused adapter in a slow slot", host: server(fixture.InfiniBand), change: func(h *fixture.Host) {
			spare := h.AddInfiniBand(fixture.ConnectX6, "0000:af:00.0", "mlx5_2", "", "ib2")
			spare.Link = fixture.Link{Speed: 2.5, Width: 8}
			spare.Ports[0].Unplug()
		}},
		{name: "iWARP in the chipset", host: fixture.New, change: func(h *fixture.Host) {
			h.AddEthernet(fixture.X722, "0000:1a:00.0", "irdma0", "eno2", "10 Gb/sec (1X QDR)").IWARP = true
			h.Interface("eno2").Addresses = []string{"192.0.2.2/24"}
		}},
		{name: "a virtual function in a guest", host: fixture.New, change: func(h *fixture.Host) {
			h.AddInfiniBand(fixture.ConnectX6VF, "0101:00:00.0", "mlx5_0", "200 Gb/sec (4X HDR)", "ib0").Ports[0].PKeys = []uint16{0x8003, 0x7fff}
			h.Interface("ib0").Addresses = []string{"192.0.2.2/24"}
		}},
		{name: "an adapter that is passed to a guest", host: server(fixture.InfiniBand), change: func(h *fixture.Host) {
			h.AddInfiniBand(fixture.ConnectX6, "0000:af:00.0", "", "", "ib2").Driver = "vfio-pci"
		}},
		{name: "a few PCIe errors", host: fixture.Intel, change: func(h *fixture.Host) {
			h.Adapter("rocep23s0f0").Correctable, h.Adapter("rocep23s0f0").NonFatal = 40, 1
		}},
		{name: "XDR, which Linux 6.1 shows as SDR", host: connectX8},
		{name: "HDR100 on a split cable", host: fixture.InfiniBand, change: func(h *fixture.Host) {
			h.Port("mlx5_0", 1).Rate = "100 Gb/sec (2X HDR)"
		}},
		{name: "a faster second fabric", host: server(fixture.InfiniBand), change: secondFabric, notes: "network.arp-flux port.degraded"},
		{name: "a second fabric and rp_filter", host: server(fixture.InfiniBand), notes: "port.degraded", change: func(h *fixture.Host) {
			secondFabric(h)
			h.Files["proc/sys/net/ipv4/conf/all/rp_filter"] = "1"
		}},
		{name: "a client's management bond", host: fixture.InfiniBand, change: managementBond},
		{name: "a server's management bond", host: server(fixture.InfiniBand), change: managementBond, notes: "network.bond-no-lag"},
		{name: "a partition's child interface", host: fixture.InfiniBand, change: partitioned(0x7fff, 0x8001)},
		{name: "IPv6", host: fixture.BondedRoCE, change: func(h *fixture.Host) {
			h.Mounts[0].Server, h.Mounts[0].Client = "2001:db8::1", "2001:db8::2"
		}},
		{name: "hardware LAG, active on the function without a device", host: fixture.BondedRoCE, change: func(h *fixture.Host) {
			h.Interface("bond0").BondMode, h.Interface("bond0").Slaves = "active-backup", []string{"ens1f1", "ens1f0"}
		}},
		{name: "RoCE through a router", host: fixture.Intel, change: func(h *fixture.Host) {
			h.Gateway, h.Mounts[0].Server = "192.0.2.254", "198.51.100.1"
		}},
		{name: "MTU 1500", host: fixture.Broadcom, change: func(h *fixture.Host) { h.Interface("ens2f0").MTU = 1500 }},
		{name: "a vendor's stack with NFS/RDMA", host: fixture.InfiniBand, change: func(h *fixture.Host) {
			vendorStack(h)
			h.Module("rpcrdma").File = "updates/dkms/rpcrdma.ko"
		}},
		{name: "rpcrdma loads on demand", host: unmounted(fixture.InfiniBand), change: func(h *fixture.Host) {
			h.Module("rpcrdma").Loaded = false
			h.Files["etc/modprobe.d/rdma.conf"] = "blacklist rpcrdma"
		}},
		{
			name: "a busy port", host: fixture.BondedRoCE,
			change: count("mlx5_bond_0", "out_of_sequence", 90000, "link_downed", 3, "req_cqe_error", 800, "req_cqe_flush_error", 800),
			meanwhile: count("mlx5_bond_0", "out_of_sequence", 2, "np_cnp_sent", 5000, "rp_cnp_handled", 5000, "port_xmit_wait", 1000000,
				"port_rcv_data", 1<<30, "req_cqe_error", 64, "req_cqe_flush_error", 64),
		},
		{name: "one symbol error", host: fixture.InfiniBand, meanwhile: count("mlx5_0", "symbol_error", 1), notes: "port.errors"},
	})
}
