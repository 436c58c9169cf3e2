package diagnosis

import (
	"net/netip"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestInventory(t *testing.T) {
	options := map[string]string{"hard": "", "vers": "4.2"}
	host := &facts.Host{
		System: facts.System{Kernel: "6.1.0"},
		Devices: []facts.Device{{Name: "mlx5_0", Model: "MT4123", Firmware: "20.39.1002", Ports: []facts.Port{
			{Number: 1, State: facts.PortActive, Rate: 100, ActiveMTU: 4096, Interface: "eth0"},
			{Number: 2, State: facts.PortDown, Rate: 10, ActiveMTU: 1024, Interface: "eth1"},
		}}},
		Network: facts.Network{Interfaces: []facts.Interface{{Name: "eth0", MTU: 9000}, {Name: "eth1", MTU: 9000}, {Name: "eth1.7", MTU: 4200}}},
	}
	active := InventoryPort{Device: "mlx5_0", Port: 1, Model: "MT4123", Firmware: "20.39.1002", Rate: 100, MTU: 4096, InterfaceMTU: 9000}
	if diff := cmp.Diff(Inventory{Kernel: "6.1.0", Ports: []InventoryPort{active}}, Judge(nil, host).Inventory); diff != "" {
		t.Errorf("with no target:\n%s", diff)
	}

	host.Targets = []facts.Target{{
		Name: "/mnt/ib", Server: "nfs1", Address: netip.MustParseAddr("192.0.2.1"),
		Mount: &facts.Mount{MountPoint: "/mnt/ib", Export: "/export", Options: options},
		Path:  &facts.Path{Interfaces: []string{"eth1.7", "eth1"}, Device: "mlx5_0", Port: 2},
	}}
	want := Inventory{
		Kernel: "6.1.0",
		Ports:  []InventoryPort{{Device: "mlx5_0", Port: 2, Model: "MT4123", Firmware: "20.39.1002", InterfaceMTU: 4200}},
		Mounts: []InventoryMount{{MountPoint: "/mnt/ib", Server: "192.0.2.1", Export: "/export", Options: options}},
	}
	if diff := cmp.Diff(want, Judge(nil, host).Inventory); diff != "" {
		t.Errorf("with a mount over a VLAN on the port that is down:\n%s", diff)
	}
	if diff := cmp.Diff(Inventory{}, Judge(nil, host, host).Inventory); diff != "" {
		t.Errorf("with two hosts:\n%s", diff)
	}
}
