package stack_test

import (
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
)

// farEnd turns a host into the server of the fixtures' mount.
func farEnd(h *fixture.Host, iface string) *fixture.Host {
	h.Interface(iface).Addresses, h.Interface("eno1").Addresses = []string{fixture.ServerIP + "/24"}, []string{"203.0.113.1/24"}
	for _, a := range h.Adapters {
		a.GUID += 1 << 16
	}
	return h.AsServer()
}

func TestBothEnds(t *testing.T) {
	t.Parallel()
	look := func(t *testing.T, h *fixture.Host) *facts.Host { return observeTree(t, h.Write(t)) }
	t.Run("healthy", func(t *testing.T) {
		scenario{}.check(t, doctor.Judge(look(t, fixture.BondedRoCE()), look(t, farEnd(fixture.Intel(), "ens3f0"))))
	})
	t.Run("two limited members", func(t *testing.T) {
		client, server := fixture.InfiniBand(), farEnd(fixture.InfiniBand(), "ib0")
		client.Port("mlx5_0", 1).PKeys, server.Port("mlx5_0", 1).PKeys = []uint16{0x7fff}, []uint16{0x7fff}
		scenario{verdict: "fault port.pkey", says: "both limited"}.check(t, doctor.Judge(look(t, client), look(t, server)))
	})
	t.Run("IPoIB modes", func(t *testing.T) {
		client := fixture.InfiniBand()
		client.Interface("ib0").Connected, client.Interface("ib0").MTU = true, 65520
		scenario{verdict: "warning network.ipoib-mode"}.check(t, doctor.Judge(look(t, client), look(t, farEnd(fixture.InfiniBand(), "ib0"))))
	})
	t.Run("RoCE versions", func(t *testing.T) {
		client := fixture.Broadcom()
		client.Files["sys/kernel/config/rdma_cm/bnxt_re0/ports/1/default_roce_mode"] = "IB/RoCE v1"
		scenario{verdict: "fault network.roce-v1", says: "only v2"}.check(t, doctor.Judge(look(t, client), look(t, farEnd(fixture.Intel(), "ens3f0"))))
	})
	t.Run("the wrong port answered ARP", func(t *testing.T) {
		h := farEnd(fixture.InfiniBand(), "ib0")
		oneSubnet(h)
		client, server := look(t, fixture.InfiniBand()), look(t, h)
		client.Network.Neighbours = []facts.Neighbour{{Address: client.Targets[0].Address, HardwareAddress: server.Interface("ib2").HardwareAddress}}
		scenario{verdict: "fault network.arp-flux", says: "belongs to mlx5_0 port 1.*learnt mlx5_2"}.check(t, doctor.Judge(client, server))
	})
}
