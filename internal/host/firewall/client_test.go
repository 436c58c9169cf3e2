package firewall

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestOnlyRDMAInSoftwareMeetsTheRules(t *testing.T) {
	for driver, want := range map[string]string{
		"rdma_rxe": "udp/4791 tcp/2049", "siw": "tcp/20050 tcp/2049", "mlx5_core": "tcp/2049", "cxgb4": "tcp/2049",
	} {
		host := &facts.Host{Devices: []facts.Device{{Name: "rdma0", Driver: driver}}}
		host.Network.Interfaces = []facts.Interface{{Name: "eth0"}}
		target := &facts.Target{Port: 20050, Path: &facts.Path{Interfaces: []string{"eth0"}, Device: "rdma0"}}
		var got []string
		for _, packet := range ClientPackets(host, target, 2049) {
			got = append(got, fmt.Sprintf("%s/%d", packet.Protocol, packet.Port))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", driver, got, want)
		}
		target.Mount = &facts.Mount{OtherNetwork: new(true)}
		if packets := ClientPackets(host, target, 2049); packets != nil {
			t.Errorf("%s: a mount of another network is held to this one's rules", driver)
		}
	}
}

func TestOnlyADropOnTheWayOutEndangersSoftRoCE(t *testing.T) {
	for _, c := range []struct {
		protocol         string
		outgoing, danger bool
	}{{"udp", true, true}, {"udp", false, false}, {"tcp", true, false}} {
		test := &facts.FirewallTest{
			Protocol: c.protocol, Outcome: facts.FirewallDrops, Closed: []facts.FirewallChain{{Outgoing: c.outgoing}},
		}
		if got := Danger(test); (got != nil) != c.danger {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
