package diagnosis

import (
	"cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/portuse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Inventory says how a host is built and set up, so that hosts can be compared. What was not
// observed is left out.
type Inventory struct {
	Kernel string `json:"kernel,omitempty"`
	// OFED names the vendor's RDMA stack, if one is installed.
	OFED string `json:"ofed,omitempty"`
	// Ports are those that the targets use or, if none is known, those that are active.
	Ports  []InventoryPort  `json:"ports,omitempty"`
	Mounts []InventoryMount `json:"mounts,omitempty"`
}

// InventoryPort is a port of an RDMA device.
type InventoryPort struct {
	Device   string `json:"device"`
	Port     int    `json:"port"`
	Driver   string `json:"driver,omitempty"`
	Model    string `json:"model,omitempty"`
	Firmware string `json:"firmware,omitempty"`
	// Rate is in Gb/s. It is left out for a port that is down, which shows a default.
	Rate float64 `json:"rate,omitempty"`
	// MTU is the payload of an RDMA packet, and InterfaceMTU the MTU of the network interface.
	MTU          int `json:"mtu,omitempty"`
	InterfaceMTU int `json:"interface_mtu,omitempty"`
}

// InventoryMount is a mount among the targets.
type InventoryMount struct {
	MountPoint string `json:"mount_point"`
	// Server is spelled as in Target.
	Server string `json:"server"`
	Export string `json:"export"`
	// Options holds every option in effect. A flag such as "hard" has an empty value.
	Options map[string]string `json:"options,omitempty"`
}

func takeInventory(host *facts.Host) Inventory {
	inventory := Inventory{Kernel: host.System.Kernel, OFED: host.System.OFED, Ports: portsInUse(host)}
	for i := range host.Targets {
		if t := &host.Targets[i]; t.Mount != nil {
			inventory.Mounts = append(inventory.Mounts, InventoryMount{t.Mount.MountPoint, serverOf(t), t.Mount.Export, t.Mount.Options})
		}
	}
	return inventory
}

func portsInUse(host *facts.Host) (entries []InventoryPort) {
	for _, p := range portuse.Of(host) {
		if !p.InUse {
			continue
		}
		entry := InventoryPort{Device: p.Device.Name, Port: p.Number, Driver: p.Device.Driver, Model: p.Device.Model, Firmware: p.Device.Firmware}
		if p.State != facts.PortDown {
			entry.Rate, entry.MTU = p.Rate, p.ActiveMTU
		}
		if p.Path != nil {
			entry.MTU = cmp.Or(p.Path.MTU, entry.MTU)
		}
		if p.Carrier != nil {
			entry.InterfaceMTU = p.Carrier.MTU
		}
		entries = append(entries, entry)
	}
	return entries
}
