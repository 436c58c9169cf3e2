package stack_test

import (
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
)

// count raises counters of a device's first port. It takes a name, a number, a name and so on.
func count(device string, rises ...any) func(*fixture.Host) {
	return func(h *fixture.Host) {
		for i := 0; i < len(rises); i += 2 {
			h.Port(device, 1).Counters[rises[i].(string)] += uint64(rises[i+1].(int))
		}
	}
}

// partitioned moves the address to ib0.8001, a child of ib0, whose port has these P_Keys.
func partitioned(keys ...uint16) func(*fixture.Host) {
	return func(h *fixture.Host) {
		h.Port("mlx5_0", 1).PKeys = keys
		parent := h.Interface("ib0")
		h.Interfaces = append(h.Interfaces, &fixture.Interface{Name: "ib0.8001", MTU: 2044, Parent: "ib0", PKey: 0x8001, Addresses: parent.Addresses})
		parent.Addresses = nil
	}
}

func firstPort(change func(*fixture.Port)) func(*fixture.Host) {
	return func(h *fixture.Host) { change(h.Adapters[1].Ports[0]) }
}

func rate(text string) func(*fixture.Host) { return firstPort(func(p *fixture.Port) { p.Rate = text }) }

func unplug(names ...string) func(*fixture.Host) {
	return func(h *fixture.Host) {
		for _, name := range names {
			h.Interface(name).Unplugged = true
		}
	}
}

func switchOff(name string) func(*fixture.Host) {
	return func(h *fixture.Host) { h.Interface(name).Off = true }
}

func TestPortFaults(t *testing.T) {
	physically := func(state string) func(*fixture.Host) {
		return firstPort(func(p *fixture.Port) { p.State, p.PhysicalState = "DOWN", state })
	}
	const down, unmanaged, slow = "fault port.down", "fault port.no-subnet-manager", "warning port.degraded"
	run(t, []scenario{
		{name: "polling", host: fixture.InfiniBand, change: physically("Polling"), verdict: down, says: "mlx5_0 port 1 is down: it is polling"},
		{name: "disabled", host: fixture.InfiniBand, change: physically("Disabled"), verdict: down, says: "ibportstate -C mlx5_0 -P 1"},
		{name: "training", host: fixture.InfiniBand, change: physically("PortConfigurationTraining"), verdict: down, says: "stuck.*swap the cable"},
		{name: "a server's only link", host: server(fixture.InfiniBand), change: physically("Polling"), verdict: down, says: "All 2 .*mlx5_0 port 1"},
		{name: "no carrier", host: fixture.Broadcom, change: unplug("ens2f0"), verdict: down, says: "ens2f0 has no carrier.*cable"},
		{
			name: "the carrier came back for the probe", host: fixture.Broadcom, change: unplug("ens2f0"),
			live:    func(h *facts.Host) { h.Targets[0].Probe = &facts.Probe{Nulls: []facts.Attempt{{}}} },
			verdict: "warning port.down", says: "was down for part of this run.*watch",
		},
		{
			name: "the carrier came back too late for the probe", host: fixture.Broadcom, change: unplug("ens2f0"),
			meanwhile: func(h *fixture.Host) { h.Interface("ens2f0").Unplugged = false },
			verdict:   down, says: "was down for part of this run.*watch",
		},
		{name: "both slaves of a LAG", host: fixture.BondedRoCE, change: unplug("ens1f0", "ens1f1"), verdict: down, says: "mlx5_bond_0 port 1"},
		{name: "switched off", host: fixture.Intel, change: switchOff("ens3f0"), verdict: down, says: "ip link set ens3f0 up"},
		{name: "the bond of a LAG is switched off", host: fixture.BondedRoCE, change: switchOff("bond0"), verdict: down, says: "ip link set bond0 up"},
		{
			name: "the address went with the link, beside a port that works", host: fixture.InfiniBand,
			change: func(h *fixture.Host) {
				secondFabric(h)
				h.Port("mlx5_0", 1).Unplug()
				h.Interface("ib0").Addresses = nil
			},
			verdict: down, says: "mlx5_0 port 1.*192.0.2.2 may have gone",
		},
		{name: "no subnet manager", host: fixture.InfiniBand, change: firstPort((*fixture.Port).LoseManager), verdict: unmanaged, says: "INIT.*opensm"},
		{name: "no subnet manager for a server", host: server(fixture.InfiniBand), change: firstPort((*fixture.Port).LoseManager), verdict: unmanaged},
		{
			name: "no fabric manager", host: fixture.InfiniBand, change: firstPort((*fixture.Port).LoseManager),
			live: func(h *facts.Host) { h.Devices[0].Driver = "hfi1" }, verdict: unmanaged, says: "opafm",
		},
		{
			name: "armed", host: fixture.InfiniBand, change: firstPort(func(p *fixture.Port) { p.State = "ARMED" }),
			verdict: unmanaged, says: `ARMED.*\(LID 1\)`,
		},
		{
			name: "no LID", host: fixture.InfiniBand, change: firstPort(func(p *fixture.Port) { p.LID, p.SMLID = 0, 0 }),
			verdict: unmanaged, says: "without a LID",
		},
		{name: "one lane", host: fixture.InfiniBand, change: rate("50 Gb/sec (1X HDR)"), verdict: slow, says: "four lanes"},
		{name: "SDR", host: fixture.InfiniBand, change: rate("10 Gb/sec (4X SDR)"), verdict: slow, says: "lowest speed"},
		{name: "SDR under a kernel that knows XDR", host: connectX8, change: func(h *fixture.Host) { h.Kernel = "6.12.0" }, verdict: slow},
		{name: "slower than the other slave", host: fixture.TwoAdapters, change: rate("40 Gb/sec (4X QDR)"), verdict: slow, says: "mlx4_1 port 1.* 56 Gb/s"},
		{name: "not in the partition", host: fixture.InfiniBand, change: partitioned(0xffff), verdict: "fault port.pkey", says: "ib0.8001 uses P_Key 0x8001"},
		{name: "a limited client", host: fixture.InfiniBand, change: partitioned(0x7fff, 0x0001), notes: "port.pkey"},
		{name: "a limited server", host: server(fixture.InfiniBand), change: partitioned(0x7fff, 0x0001), verdict: "warning port.pkey", says: "limited"},
		{name: "a P_Key far down the table", host: fixture.InfiniBand, change: partitioned(append(append([]uint16{0xffff}, make([]uint16, 40)...), 0x8001)...)},
		{
			name: "QP 1 has failed", host: fixture.InfiniBand, live: func(h *facts.Host) { h.Devices[0].Ports[0].QP1 = "ERR" },
			verdict: "fault port.qp1-not-ready",
		},
		{name: "a driver that does not know QP 1's state", host: fixture.Broadcom, live: func(h *facts.Host) { h.Devices[0].Ports[0].QP1 = "RESET" }},
	})
}

func TestCounters(t *testing.T) {
	const damaged, lossy, drops = "warning port.errors", "warning traffic.packet-loss", "warning port.drops"
	run(t, []scenario{
		{
			name: "symbol errors", host: fixture.InfiniBand, change: count("mlx5_0", "symbol_error", 7), meanwhile: count("mlx5_0", "symbol_error", 30),
			verdict: damaged, says: `symbol_error \+30`,
		},
		{name: "a flap", host: fixture.TwoAdapters, meanwhile: count("mlx4_0", "link_downed", 1), verdict: damaged, says: `link_downed \+1`},
		{name: "errors off the path", host: fixture.TwoAdapters, meanwhile: count("mlx4_1", "symbol_error", 500)},
		{name: "errors in the past", host: fixture.InfiniBand, change: count("mlx5_0", "port_rcv_errors", 4000), notes: "port.errors"},
		{
			name: "saturated", host: fixture.InfiniBand, change: count("mlx5_0", "symbol_error", 65535),
			verdict: "warning port.counter-saturated", says: "unknown: symbol_error.*perfquery -R -C mlx5_0 -P 1",
		},
		{name: "a full count of waits", host: fixture.InfiniBand, change: count("mlx5_0", "port_xmit_wait", 1<<32-1)},
		{name: "partition drops", host: fixture.InfiniBand, meanwhile: count("mlx5_0", "port_rcv_constraint_errors", 9), verdict: "warning port.pkey"},
		{name: "mlx5 loss", host: fixture.BondedRoCE, meanwhile: count("mlx5_bond_0", "packet_seq_err", 400), verdict: lossy, says: "PFC"},
		{name: "bnxt_re loss", host: fixture.Broadcom, meanwhile: count("bnxt_re0", "seq_err_naks_rcvd", 400), verdict: lossy},
		{name: "irdma loss", host: fixture.Intel, meanwhile: count("rocep23s0f0", "ip4InDiscards", 400), verdict: lossy},
		{
			name: "loss with no flow control", host: fixture.BondedRoCE, meanwhile: count("mlx5_bond_0", "out_of_sequence", 400),
			live: func(h *facts.Host) {
				h.Interface("ens1f0").FlowControl = &facts.FlowControl{PFC: new(uint8), Pause: new(false)}
			},
			verdict: lossy, says: "ens1f0 has neither PFC nor pause",
		},
		{name: "mlx5 without buffers", host: fixture.InfiniBand, meanwhile: count("mlx5_0", "out_of_buffer", 3), verdict: drops, says: "no receive buffer"},
		{name: "mlx4 gives up", host: fixture.TwoAdapters, meanwhile: count("mlx4_0", "sq_num_tree", 1), verdict: drops, says: "given up"},
		{name: "bnxt_re on its PCIe link", host: fixture.Broadcom, meanwhile: count("bnxt_re0", "res_rx_pci_err", 1), verdict: drops, says: "PCIe"},
	})
}
