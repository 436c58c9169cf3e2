package diagnosis

import (
	"cmp"
	"fmt"
	"slices"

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
	Server *InventoryServer `json:"server,omitempty"`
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
	// Fabric is "InfiniBand", "RoCE v2" or the like. It is known only for a port that a target uses.
	Fabric string `json:"fabric,omitempty"`
	// PCIeLink and FlowControl are in words: "16 GT/s x16", and "PFC on priority 3, pause frames off".
	PCIeLink    string `json:"pcie_link,omitempty"`
	FlowControl string `json:"flow_control,omitempty"`
}

// InventoryMount is a mount among the targets.
type InventoryMount struct {
	MountPoint string `json:"mount_point"`
	// Server is spelled as in Target.
	Server string `json:"server"`
	Export string `json:"export"`
	// Options holds every option in effect. A flag such as "hard" has an empty value.
	Options map[string]string `json:"options,omitempty"`
	// ReadAhead is in bytes.
	ReadAhead *int `json:"read_ahead,omitempty"`
}

// InventoryServer is the host's NFS server. A list that is empty was seen to be so.
type InventoryServer struct {
	Threads *int `json:"threads,omitempty"`
	// Listeners are spelled as in nfsd's portlist: "rdma 20049".
	Listeners []string          `json:"listeners,omitzero"`
	Exports   []InventoryExport `json:"exports,omitzero"`
}

// InventoryExport offers one directory to one set of clients.
type InventoryExport struct {
	Path    string   `json:"path"`
	Clients string   `json:"clients"`
	Options []string `json:"options,omitempty"`
}

func takeInventory(host *facts.Host) Inventory {
	inventory := Inventory{Kernel: host.System.Kernel, OFED: host.System.OFED, Ports: portsInUse(host)}
	for i := range host.Targets {
		if t := &host.Targets[i]; t.Mount != nil {
			m := InventoryMount{
				MountPoint: t.Mount.MountPoint, Server: serverOf(t), Export: t.Mount.Export, Options: t.Mount.Options,
			}
			if size, known := host.Tuning.ReadAhead[t.Mount.DeviceNumber]; known {
				m.ReadAhead = &size
			}
			inventory.Mounts = append(inventory.Mounts, m)
		}
	}
	if host.Server != nil {
		inventory.Server = describeServer(host.Server)
	}
	return inventory
}

func describeServer(server *facts.Server) *InventoryServer {
	described := &InventoryServer{Threads: server.Threads}
	if server.ListenerList != nil {
		described.Listeners = []string{}
		for _, l := range server.Listeners {
			described.Listeners = append(described.Listeners, fmt.Sprint(l.Protocol, " ", l.Port))
		}
		slices.Sort(described.Listeners)
		described.Listeners = slices.Compact(described.Listeners)
	}
	if server.ExportList != nil {
		described.Exports = []InventoryExport{}
		for _, e := range server.Exports {
			described.Exports = append(described.Exports, InventoryExport{e.Path, e.Clients, e.Options})
		}
	}
	return described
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
			entry.Fabric = fabricOf(p.Path)
		}
		entry.PCIeLink, entry.FlowControl = pcieLink(host, p.Device), flowControl(host.Interface(p.Interface))
		if p.Carrier != nil {
			entry.InterfaceMTU = p.Carrier.MTU
		}
		entries = append(entries, entry)
	}
	return entries
}

func pcieLink(host *facts.Host, device *facts.Device) string {
	for _, function := range host.PCI {
		if link := function.Link; function.Address == device.PCIAddress && link.Speed > 0 && link.Width > 0 {
			return PCIeLinkWords(link)
		}
	}
	return ""
}

// flowControl wants both settings, since a run that saw only one would seem to differ.
func flowControl(iface *facts.Interface) string {
	if iface == nil || iface.FlowControl == nil || iface.FlowControl.PFC == nil || iface.FlowControl.Pause == nil {
		return ""
	}
	pause := "off"
	if *iface.FlowControl.Pause {
		pause = "on"
	}
	return "PFC " + Priorities(*iface.FlowControl.PFC) + ", pause frames " + pause
}
