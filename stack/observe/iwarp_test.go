package observe

import (
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestAnIWARPPortIsTiedByItsMACAddress(t *testing.T) {
	const mac = "52:54:00:00:00:02"
	port := facts.Port{Number: 1, LinkLayer: facts.LinkEthernet, GIDs: []facts.GID{{Value: "5254:0:2::"}}}
	host := &facts.Host{Devices: []facts.Device{{Name: "siw0", IWARP: true, Ports: []facts.Port{port}}}}
	host.Network.Interfaces = []facts.Interface{
		{Name: "br0", Kind: "bridge", HardwareAddress: mac},
		{Name: "eth0", Kind: "device", HardwareAddress: mac},
		{Name: "eth0.100", Kind: "vlan", HardwareAddress: mac},
		{Name: "eth1", Kind: "device", HardwareAddress: "52:54:00:00:00:03"},
	}
	tieIWARPPorts(host)
	if got := host.Devices[0].Ports[0].Interface; got != "eth0" {
		t.Errorf("siw0 is on %q", got)
	}
}
