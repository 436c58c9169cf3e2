package facts

// The link layers, as sysfs names them.
const (
	LinkInfiniBand = "InfiniBand"
	LinkEthernet   = "Ethernet"
)

// PortState is a port's logical state, as sysfs names it.
type PortState string

// The logical states.
const (
	PortDown   PortState = "DOWN"
	PortInit   PortState = "INIT"
	PortArmed  PortState = "ARMED"
	PortActive PortState = "ACTIVE"
)

// PCIDevice is a PCI function that is, or could be, an RDMA adapter.
type PCIDevice struct {
	Address     string `json:"address"`
	Description string `json:"description,omitempty" redact:"public"`
	// Driver points to "" when no driver is bound.
	Driver          *string `json:"driver,omitempty"`
	VirtualFunction bool    `json:"virtual_function,omitempty"`
	// FabricOnly is set for an InfiniBand or Omni-Path function, which is of no use without an RDMA device.
	FabricOnly bool     `json:"fabric_only,omitempty"`
	Link       PCIeLink `json:"link,omitzero"`
	MaxLink    PCIeLink `json:"max_link,omitzero"`
	// Unreadable shows that the function's configuration space reads as all ones.
	Unreadable *Source `json:"unreadable,omitempty"`
	// Errors is nil where the platform does not report PCIe errors.
	Errors *PCIeErrors      `json:"errors,omitempty"`
	Health []HealthReporter `json:"health,omitempty"`
	Source Source           `json:"source,omitzero"`
}

// PCIeErrors counts the errors that Advanced Error Reporting saw since boot.
type PCIeErrors struct {
	Correctable uint64 `json:"correctable"`
	NonFatal    uint64 `json:"non_fatal"`
	Fatal       uint64 `json:"fatal"`
	Source      Source `json:"source,omitzero"`
}

// HealthReporter is an entry of devlink health, such as "fw" or "fw_fatal".
type HealthReporter struct {
	Name string `json:"name"`
	// Failed is the state now; the counts run from when the driver was loaded.
	Failed     bool   `json:"failed,omitempty"`
	Errors     uint64 `json:"errors,omitempty"`
	Recoveries uint64 `json:"recoveries,omitempty"`
	Source     Source `json:"source,omitzero"`
}

// PCIeLink is a PCI Express link's speed and width.
type PCIeLink struct {
	// Speed is in GT/s for each lane.
	Speed float64 `json:"speed,omitempty"`
	Width int     `json:"width,omitempty"`
	// Downgraded is lspci's word for a link below its capability, which a paste may leave out.
	Downgraded bool   `json:"downgraded,omitempty"`
	Source     Source `json:"source,omitzero"`
}

// Device is an RDMA device.
type Device struct {
	Name   string `json:"name"`
	Driver string `json:"driver,omitempty"`
	Model  string `json:"model,omitempty" redact:"public"`
	// Board is the maker's identifier of the card, which NVIDIA calls its PSID.
	Board string `json:"board,omitempty" redact:"public"`
	// IWARP is set for a device that carries RDMA over TCP.
	IWARP      bool   `json:"iwarp,omitempty"`
	Firmware   string `json:"firmware,omitempty" redact:"public"`
	NodeGUID   string `json:"node_guid,omitempty"`
	PCIAddress string `json:"pci_address,omitempty"`
	// Slots is set where one card reaches the host through several PCIe slots (Socket Direct).
	Slots int    `json:"slots,omitempty"`
	Ports []Port `json:"ports,omitempty"`
	// Unresponsive is a query of the device that failed or, if Blocked is set, never returned.
	Unresponsive *Source `json:"unresponsive,omitempty"`
	Blocked      bool    `json:"blocked,omitempty"`
	Source       Source  `json:"source,omitzero"`
}

// Port is one port of an RDMA device.
type Port struct {
	Number int       `json:"number"`
	State  PortState `json:"state,omitempty"`
	// CameBack is set for a port that was down, and active when its counters were last read.
	CameBack bool `json:"came_back,omitempty"`
	// PhysicalState is spelled as in sysfs: "LinkUp", "Polling", "Disabled" and so on.
	PhysicalState string `json:"physical_state,omitempty"`
	LinkLayer     string `json:"link_layer,omitempty"`
	// Rate is in Gb/s, over Width lanes of the named Speed, such as "EDR".
	Rate  float64 `json:"rate,omitempty"`
	Width int     `json:"width,omitempty"`
	Speed string  `json:"speed,omitempty"`
	// RateSource is set where the rate was parsed from another line than the state.
	RateSource Source `json:"rate_source,omitzero"`
	LID        *int   `json:"lid,omitempty"`
	SMLID      *int   `json:"sm_lid,omitempty"`
	GUID       string `json:"guid,omitempty"`
	// ActiveMTU and MaxMTU are a packet's payload in bytes.
	ActiveMTU int `json:"active_mtu,omitempty"`
	MaxMTU    int `json:"max_mtu,omitempty"`
	// MTUSource is set where ActiveMTU was parsed from text.
	MTUSource Source `json:"mtu_source,omitzero"`
	// Interface is the network interface that belongs to the port.
	Interface string   `json:"interface,omitempty"`
	GIDs      []GID    `json:"gids,omitempty"`
	PKeys     []uint16 `json:"pkeys,omitempty"`
	// RoCEOff is set for an Ethernet port that has no GID and takes no connections.
	RoCEOff bool `json:"roce_off,omitempty"`
	// DefaultGIDType is the RoCE version that the connection manager was told to use, spelled as in GID.
	DefaultGIDType string `json:"default_gid_type,omitempty"`
	// DefaultToS is the type of service that the connection manager gives a RoCE connection. It can be set and
	// not be shown. ForcedToS is the one that NVIDIA's own driver puts in its place.
	DefaultToS *int `json:"default_tos,omitempty"`
	ForcedToS  *int `json:"forced_tos,omitempty"`
	// QP1 is the state of the queue pair that carries connection requests: "RTS" when all is well.
	QP1 string `json:"qp1,omitempty"`
	// Link is what the adapter's firmware says of the link.
	Link LinkStatus `json:"link_status,omitzero"`
	// Links are the Ethernet links under the port: its interface, or the slaves of its bond.
	Links []EthernetLink `json:"links,omitempty"`
	// Counters count since boot or the last reset. They include the sums over the Links that are not idle.
	Counters Counters `json:"counters,omitempty" redact:"keys=public"`
	// CounterSources quotes counters that were parsed from text, by name.
	CounterSources map[string]Source `json:"counter_sources,omitempty" redact:"keys=public"`
	// CounterChanges is how far each counter rose during a live run.
	CounterChanges Counters `json:"counter_changes,omitempty"`
	// Source is where the state was seen.
	Source Source `json:"source,omitzero"`
}

// The types of a GID, as sysfs names them.
const (
	GIDRoCEv1 = "IB/RoCE v1"
	GIDRoCEv2 = "RoCE v2"
)

// GID is an entry in use of a port's GID table.
type GID struct {
	Index int    `json:"index"`
	Value string `json:"value"`
	// Type is "IB/RoCE v1" or "RoCE v2".
	Type      string `json:"type,omitempty"`
	Interface string `json:"interface,omitempty"`
	Source    Source `json:"source,omitzero"`
}

// Counters maps a counter's name, as in sysfs, to its value.
type Counters map[string]uint64

// Since returns how far each counter rose from an earlier reading. It leaves out the counters that
// did not move or were reset, and is nil if either reading is.
func (c Counters) Since(earlier Counters) Counters {
	if c == nil || earlier == nil {
		return nil
	}
	risen := Counters{}
	for name, now := range c {
		if before, ok := earlier[name]; ok && now > before {
			risen[name] = now - before
		}
	}
	return risen
}
