package facts

import "net/netip"

// Network is a host's IP configuration.
type Network struct {
	Interfaces []Interface `json:"interfaces,omitempty"`
	Neighbours []Neighbour `json:"neighbours,omitempty"`
	// Routes and Pings come from text or a copied tree; a live run asks the kernel for each target's Path.
	Routes []Route `json:"routes,omitempty"`
	Pings  []Ping  `json:"pings,omitempty"`
	// Sysctls holds settings by their dotted names, such as net.ipv4.conf.all.arp_ignore.
	Sysctls map[string]int `json:"sysctls,omitempty"`
}

// Interface is a network interface.
type Interface struct {
	Name string `json:"name"`
	// Kind is "ipoib", "bond", "vlan", "device" or another of the kernel's link kinds.
	Kind            string         `json:"kind,omitempty"`
	Up              *bool          `json:"up,omitempty"`
	Carrier         *bool          `json:"carrier,omitempty"`
	MTU             int            `json:"mtu,omitempty"`
	HardwareAddress string         `json:"hardware_address,omitempty"`
	Addresses       []netip.Prefix `json:"addresses,omitempty"`
	// Parent is the interface under a VLAN or an IPoIB child, and Master the bond or bridge above.
	Parent string `json:"parent,omitempty"`
	Master string `json:"master,omitempty"`
	VLAN   int    `json:"vlan,omitempty"`
	Bond   *Bond  `json:"bond,omitempty"`
	IPoIB  *IPoIB `json:"ipoib,omitempty"`
	// EgressPriorities is a VLAN's map from the kernel's priorities to those of its tag. The rest map to 0.
	EgressPriorities map[int]int `json:"egress_priorities,omitzero"`
	// PCIAddress is that of the function behind a physical interface.
	PCIAddress  string       `json:"pci_address,omitempty"`
	FlowControl *FlowControl `json:"flow_control,omitempty"`
	// Link is the driver's reason for having no carrier.
	Link   LinkStatus `json:"link_status,omitzero"`
	Source Source     `json:"source,omitzero"`
}

// FlowControl holds the settings that keep an Ethernet link from dropping RoCE packets under load.
type FlowControl struct {
	// PFC and ECN have a bit for each priority that they are enabled on.
	PFC *uint8 `json:"pfc,omitempty"`
	ECN *uint8 `json:"ecn,omitempty"`
	// Pause says whether the link sends and obeys global pause frames.
	Pause *bool `json:"pause,omitempty"`
	// DSCP maps DSCP values to priorities. It is empty, and not nil, for a port that goes by the VLAN tag.
	DSCP map[int]int `json:"dscp,omitzero"`
}

// Bond describes a bonding interface.
type Bond struct {
	Mode        string   `json:"mode,omitempty"`
	Slaves      []string `json:"slaves,omitempty"`
	ActiveSlave string   `json:"active_slave,omitempty"`
	Primary     string   `json:"primary,omitempty"`
}

// IPoIB describes an IP over InfiniBand interface.
type IPoIB struct {
	// Mode is "datagram" or "connected".
	Mode string `json:"mode,omitempty"`
	PKey uint16 `json:"pkey,omitempty"`
}

// Neighbour is an entry of the ARP or neighbour discovery table.
type Neighbour struct {
	Address         netip.Addr `json:"address"`
	Interface       string     `json:"interface,omitempty"`
	HardwareAddress string     `json:"hardware_address,omitempty"`
	// State is spelled as ip neigh prints it.
	State  string `json:"state,omitempty"`
	Source Source `json:"source,omitzero"`
}

// Route is an entry of the routing table.
type Route struct {
	Destination netip.Prefix `json:"destination"`
	Gateway     netip.Addr   `json:"gateway,omitzero"`
	Interface   string       `json:"interface"`
	Metric      int          `json:"metric,omitempty"`
	Source      Source       `json:"source,omitzero"`
}

// Ping is a run of ping.
type Ping struct {
	Target string `json:"target" redact:"place"`
	// Bytes is the size of the payload.
	Bytes int `json:"bytes,omitempty"`
	// Sent is 0 when the summary was not shown.
	Sent     int `json:"sent,omitempty"`
	Received int `json:"received"`
	// Error is ping's complaint, such as "Destination Host Unreachable" or "Message too long".
	Error  string `json:"error,omitempty"`
	Source Source `json:"source,omitzero"`
}

// Path is the way that a connection to one server takes out of this host.
type Path struct {
	// RouteError is the kernel's answer when it has no route. The rest then describes the interface
	// that holds the mount's own address or the server's subnet, if there is one.
	RouteError string `json:"route_error,omitempty"`
	// Detour is the interface that the route has fallen back to because the one described is down.
	Detour string `json:"detour,omitempty"`
	// Local is set when the server's address is this host's own.
	Local         bool       `json:"local,omitempty"`
	SourceAddress netip.Addr `json:"source_address,omitzero"`
	Gateway       netip.Addr `json:"gateway,omitzero"`
	// Interfaces runs from the route's interface down through VLAN and bond to the active slave.
	Interfaces []string `json:"interfaces,omitempty"`
	// Device is empty when no RDMA device serves those interfaces.
	Device string `json:"device,omitempty"`
	Port   int    `json:"port,omitempty"`
	// Fabric is spelled as in Endpoint.
	Fabric string `json:"fabric,omitempty"`
	GID    *GID   `json:"gid,omitempty"`
	// MTU is the payload of one RDMA packet, in bytes.
	MTU int `json:"mtu,omitempty"`
	// Firewall is what this host's own rules do with NFS on this way. It is empty where there are none to read.
	Firewall []FirewallTest `json:"firewall,omitempty"`
	Source   Source         `json:"source,omitzero"`
}

// LeavesByInterface reports whether the path is known to lead out of this host by its first interface. It takes nil.
func (p *Path) LeavesByInterface() bool {
	return p != nil && !p.Local && p.RouteError == "" && p.Detour == "" && len(p.Interfaces) > 0
}
