package facts

import (
	"net/netip"
	"strings"
)

// Mount is an NFS mount.
type Mount struct {
	MountPoint string `json:"mount_point"`
	// Server and Export are the two halves of the mount's source, as they were typed.
	Server string `json:"server"`
	Export string `json:"export"`
	// DeviceNumber is the "major:minor" of mountinfo.
	DeviceNumber  string     `json:"device_number,omitempty"`
	Address       netip.Addr `json:"address,omitzero"`
	ClientAddress netip.Addr `json:"client_address,omitzero"`
	// Version is "3", "4.0", "4.1" or "4.2".
	Version string `json:"version,omitempty"`
	// Protocol is the transport really in use: "rdma", "rdma6", "tcp", "tcp6" or "udp".
	Protocol string `json:"protocol,omitempty"`
	Port     int    `json:"port,omitempty"`
	RSize    int    `json:"rsize,omitempty"`
	WSize    int    `json:"wsize,omitempty"`
	// Options holds every option in effect. A flag such as "hard" has an empty value.
	Options map[string]string `json:"options,omitempty"`
	// Requested holds the options that were asked for, where fstab or a typed command shows them.
	Requested  map[string]string `json:"requested,omitempty"`
	Transports []Transport       `json:"transports,omitempty"`
	Source     Source            `json:"source,omitzero"`
}

// OverRDMA reports whether the mount's transport is RDMA.
func (m *Mount) OverRDMA() bool { return strings.HasPrefix(m.Protocol, "rdma") }

// Transport is one connection of a mount: an "xprt:" line of mountstats.
type Transport struct {
	Protocol string `json:"protocol"`
	// Counters uses the kernel's own field names, such as connect_count and write_chunk_count.
	Counters Counters `json:"counters,omitempty"`
	// CounterChanges is how far each counter rose during a live run.
	CounterChanges Counters `json:"counter_changes,omitempty"`
	Source         Source   `json:"source,omitzero"`
}
