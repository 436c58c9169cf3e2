package stack_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/observe"
)

// onLink raises one of an interface's counters of ethtool -S.
func onLink(iface, counter string, rise uint64) func(*fixture.Host) {
	return func(h *fixture.Host) { h.Interface(iface).Counters = map[string]uint64{counter: rise} }
}

func connectX3OnEthernet() *fixture.Host {
	h := fixture.New()
	h.AddEthernet(fixture.ConnectX3, "0000:05:00.0", "mlx4_0", "ens5", "40 Gb/sec (4X QDR)")
	h.Interface("ens5").Addresses = []string{"192.0.2.2/24"}
	return h
}

func TestEthernetCounters(t *testing.T) {
	const damaged, lossy = "warning port.errors", "warning traffic.packet-loss"
	crc := func(iface string) func(*fixture.Host) {
		return func(h *fixture.Host) { h.Interface(iface).CRCErrors += 52 }
	}
	run(t, []scenario{
		{
			name: "the slave of a LAG that has no RDMA device", host: fixture.BondedRoCE,
			meanwhile: onLink("ens1f1", "rx_crc_errors_phy", 52), verdict: damaged, says: `on ens1f1: rx_crc_errors_phy \+52`,
		},
		{
			name: "a standby slave", host: fixture.BondedRoCE, meanwhile: onLink("ens1f1", "rx_crc_errors_phy", 52),
			change: func(h *fixture.Host) { h.Interface("bond0").BondMode = "active-backup" },
			notes:  "port.errors", says: "ens1f1",
		},
		{name: "bnxt_en", host: fixture.Broadcom, meanwhile: onLink("ens2f0", "rx_fec_uncorrectable_blocks", 9), verdict: damaged},
		{name: "ice", host: fixture.Intel, meanwhile: onLink("ens3f0", "illegal_bytes.nic", 9), verdict: damaged},
		{name: "cxgb4", host: fixture.Chelsio, meanwhile: onLink("ens4f4", "rx_fcs_errors", 9), verdict: damaged},
		{name: "mlx4_en", host: connectX3OnEthernet, meanwhile: crc("ens5"), verdict: damaged, notes: "network.roce-v1", says: `rx_crc_errors \+52`},
		{name: "qede", host: fixture.FastLinQ, meanwhile: crc("ens6f0"), verdict: damaged, says: `rx_crc_errors \+52`},
		{name: "errors that FEC mends", host: fixture.BondedRoCE, meanwhile: onLink("ens1f0", "rx_corrected_bits_phy", 9e6)},
		{name: "a stray symbol", host: fixture.BondedRoCE, meanwhile: onLink("ens1f0", "rx_pcs_symbol_err_phy", 1), notes: "port.errors"},
		{name: "pauses", host: fixture.BondedRoCE, meanwhile: onLink("ens1f0", "rx_prio3_pause", 9000)},
		{name: "the IP stack's ring", host: fixture.BondedRoCE, meanwhile: onLink("ens1f0", "rx_out_of_buffer", 9000)},
		{name: "errors in the past", host: fixture.Intel, change: onLink("ens3f0", "rx_crc_errors.nic", 4000), notes: "port.errors"},
		{name: "discards", host: fixture.BondedRoCE, meanwhile: onLink("ens1f1", "rx_prio0_discards", 400), verdict: lossy},
		{
			name: "a little loss on a busy port", host: fixture.BondedRoCE,
			meanwhile: count("mlx5_bond_0", "out_of_sequence", 40, "port_rcv_packets", 90_000_000),
		},
		{
			name: "a slave that flaps", host: fixture.BondedRoCE,
			meanwhile: func(h *fixture.Host) { h.Interface("ens1f1").CarrierLosses += 2 },
			verdict:   damaged, says: `on ens1f1: carrier_down_count \+2`,
		},
	})
}

func TestNoErrorsAreVouchedForOnlyIfTheyWouldShow(t *testing.T) {
	t.Parallel()
	for virtual, want := range map[bool]bool{false: true, true: false} {
		h := fixture.Intel()
		root := h.Write(t)
		host := observeTree(t, root)
		for i := range host.PCI {
			host.PCI[i].VirtualFunction = virtual
		}
		observe.CountersFrom(t.Context(), root, host, fixture.Driver{Host: h})
		host.Run.Passive = false
		if got := doctor.Judge(host).Layers[3].Summary; strings.Contains(got, "no new link errors") != want {
			t.Errorf("a virtual function is %v: got %q", virtual, got)
		}
	}
}

func TestLinkStateAndOptics(t *testing.T) {
	receives := func(iface string, milliwatts ...float64) func(*fixture.Host) {
		return func(h *fixture.Host) {
			h.Interface(iface).Optics = &facts.Optics{
				Received: milliwatts, LeastReceived: 0.1, MostReceived: 2, Celsius: 40, MostCelsius: 70,
			}
		}
	}
	down := func(change func(*fixture.Host)) func(*fixture.Host) {
		return func(h *fixture.Host) {
			unplug("ens2f0")(h)
			change(h)
		}
	}
	noAgreement := down(func(h *fixture.Host) {
		h.Interface("ens2f0").Status = facts.LinkStatus{Trouble: facts.LinkNoAgreement, Text: "link training failed"}
	})
	run(t, []scenario{
		{name: "good light", host: fixture.Intel, change: receives("ens3f0", 0.5, 0.6, 0.5, 0.7)},
		{name: "the unused lanes of a split cable", host: fixture.Intel, change: receives("ens3f0", 0.5, 0.0001, 0, 0)},
		{name: "weak light that does no harm", host: fixture.Intel, change: receives("ens3f0", 0.5, 0.05), notes: "port.cable"},
		{
			name: "weak light and errors", host: fixture.Intel, change: receives("ens3f0", 0.5, 0.05),
			meanwhile: onLink("ens3f0", "rx_crc_errors.nic", 52),
			verdict:   "warning port.cable", says: `ens3f0 .*-13.0 dBm on lane 2.*-10.0.*ethtool -m ens3f0`,
		},
		{name: "no light", host: fixture.Broadcom, change: down(receives("ens2f0", 0)), verdict: "fault port.down", says: "no light"},
		{name: "the reason", host: fixture.Broadcom, change: noAgreement, verdict: "fault port.down", says: "training failed.*--show-fec ens2f0"},
		{name: "a server's reason", host: server(fixture.Broadcom), change: noAgreement, verdict: "fault port.down", says: "training failed"},
	})
}

// stuckDriver waits for its firmware until the test ends.
type stuckDriver struct {
	fixture.Driver
	t     *testing.T
	asked chan string
}

func (d stuckDriver) Statistics(name string) facts.Counters {
	d.asked <- name
	<-d.t.Context().Done()
	return nil
}

func TestAStuckDriverIsAskedOnce(t *testing.T) {
	t.Parallel()
	h := fixture.Broadcom()
	root := h.Write(t)
	host, driver := observeTree(t, root), stuckDriver{fixture.Driver{Host: h}, t, make(chan string, 2)}
	observe.CountersFrom(t.Context(), root, host, driver)
	observe.CountersFrom(t.Context(), root, host, driver)
	blocked := slices.ContainsFunc(host.Gaps, func(gap facts.Gap) bool { return gap.Blocked })
	if len(driver.asked) != 1 || !blocked || host.Port("bnxt_re0", 1).Counters == nil {
		t.Errorf("asked %d times, with the gaps %+v", len(driver.asked), host.Gaps)
	}

	host = observeTree(t, root)
	host.Device("bnxt_re1").Blocked = true
	observe.CountersFrom(t.Context(), root, host, driver)
	if len(driver.asked) != 1 {
		t.Error("the driver of a card whose firmware hangs was asked")
	}
}
