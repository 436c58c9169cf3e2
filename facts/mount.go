package facts

import (
	"net/netip"
	"strings"
	"time"
)

// Mount is an NFS mount.
type Mount struct {
	MountPoint string `json:"mount_point" redact:"place"`
	// Server and Export are the two halves of the mount's source, as they were typed. For a bind
	// mount of a subdirectory, Export is that subdirectory.
	Server string `json:"server" redact:"place"`
	Export string `json:"export" redact:"place"`
	// DeviceNumber is the "major:minor" of mountinfo. Mounts that share it share their statistics.
	DeviceNumber string `json:"device_number,omitempty"`
	// Covered says that a later mount hides this one, so that MountPoint does not lead to it.
	Covered       bool       `json:"covered,omitempty"`
	Address       netip.Addr `json:"address,omitzero"`
	ClientAddress netip.Addr `json:"client_address,omitzero"`
	// OtherNetwork says whether the mount was made in another network namespace than the one observed, as is a
	// container's volume. Its connections use that one's devices and routes.
	OtherNetwork *bool `json:"other_network,omitempty"`
	// Version is "3", "4.0", "4.1" or "4.2".
	Version string `json:"version,omitempty"`
	// Protocol is the transport really in use: "rdma", "rdma6", "tcp", "tcp6" or "udp".
	Protocol string `json:"protocol,omitempty"`
	// Layout is the kernel's name of the pNFS layout type, such as LAYOUT_FLEX_FILES, if the mount has one.
	Layout string `json:"layout,omitempty" redact:"public"`
	// Maker is whose server it is, by the impl_id line of mountstats.
	Maker Maker `json:"maker,omitempty" redact:"public"`
	// Port belongs to Protocol, and is 0 when the options do not tell it.
	Port  int `json:"port,omitempty"`
	RSize int `json:"rsize,omitempty"`
	WSize int `json:"wsize,omitempty"`
	// Options holds every option in effect. A flag such as "hard" has an empty value.
	Options map[string]string `json:"options,omitempty"`
	// Requested holds the options that were asked for, where fstab or a typed command shows them.
	Requested       map[string]string `json:"requested,omitzero"`
	RequestedSource Source            `json:"requested_source,omitzero"`
	// RequestedServer is the server that was asked for, if the mount shows another name.
	RequestedServer string `json:"requested_server,omitempty" redact:"place"`

	// Age is the time since mounting, in seconds.
	Age *uint64 `json:"age,omitempty"`
	// LeaseExpired is how many seconds ago the NFSv4 lease ran out, and 0 while it holds.
	LeaseExpired uint64 `json:"lease_expired,omitempty"`
	// Counters holds server_read_bytes, server_write_bytes, direct_read_bytes, direct_write_bytes,
	// short_reads and short_writes. For each operation that was used it also holds READ.ops,
	// READ.transmissions, READ.timeouts, READ.bytes_sent, READ.bytes_received, READ.queue_ms,
	// READ.rtt_ms, READ.execute_ms, READ.errors and so on.
	Counters Counters `json:"counters,omitempty" redact:"keys=public"`
	// CounterChanges is how far each counter rose during a live run.
	CounterChanges Counters `json:"counter_changes,omitempty"`
	// ChangeSeconds is the time that these changes, and those of the transports, took.
	ChangeSeconds uint64      `json:"change_seconds,omitempty"`
	Transports    []Transport `json:"transports,omitempty"`
	// Stall is set when a passive run watched the mount's calls, and they made no progress.
	Stall  *Stall `json:"stall,omitempty"`
	Source Source `json:"source,omitzero"`
}

// Stall is a time in which a mount's calls waited.
type Stall struct {
	// Watched is in nanoseconds. The wait began earlier.
	Watched time.Duration `json:"watched"`
	// Tasks slept through all of it.
	Tasks []WaitingTask `json:"tasks,omitempty"`
}

// OverRDMA reports whether the mount's transport is RDMA.
func (m *Mount) OverRDMA() bool { return strings.HasPrefix(m.Protocol, "rdma") }

// FromOtherNetwork reports whether the mount is known to have been made in another network namespace.
func (m *Mount) FromOtherNetwork() bool { return m.OtherNetwork != nil && *m.OtherNetwork }

// AskedForRDMA reports whether RDMA is known to have been asked for, whatever came of it.
func (m *Mount) AskedForRDMA() bool { return namesRDMA(m.Requested) }

func namesRDMA(options map[string]string) bool {
	_, flag := options["rdma"]
	return flag || strings.HasPrefix(options["proto"], "rdma")
}

// Transport is one connection of a mount: an "xprt:" line of mountstats.
type Transport struct {
	Protocol string `json:"protocol"`
	// Counters uses the kernel's own field names, such as connect_count and write_chunk_count.
	Counters Counters `json:"counters,omitempty" redact:"keys=public"`
	// CounterChanges is how far each counter rose during a live run.
	CounterChanges Counters `json:"counter_changes,omitempty"`
	// State is nil unless /sys/kernel/sunrpc shows this connection beyond doubt.
	State *TransportState `json:"state,omitempty"`
	// EarlierState is State as it was when a live run began.
	EarlierState *TransportState `json:"earlier_state,omitempty"`
	Source       Source          `json:"source,omitzero"`
}

// TransportState is a connection's entry in /sys/kernel/sunrpc.
type TransportState struct {
	Peer netip.Addr `json:"peer,omitzero"`
	// Flags are the kernel's: CONNECTED, CONNECTING, CWND_WAIT, OFFLINE and others.
	Flags []string `json:"flags,omitempty" redact:"public"`
	// Credits is how many calls the server allows at once, and Calls how many the client has for
	// it. While it is not connected, Credits is 0 and Calls counts those that no connected one has.
	Credits int    `json:"credits,omitempty"`
	Calls   int    `json:"calls,omitempty"`
	Source  Source `json:"source,omitzero"`
}

// Client describes how a host is set up to mount NFS.
type Client struct {
	// MountHelper says whether mount.nfs is installed.
	MountHelper *bool `json:"mount_helper,omitempty"`
	// Security is looked at only for an export that is not mounted.
	Security ClientSecurity `json:"security,omitzero"`
	// Requests are the NFS lines of fstab, mount units and typed mount commands, whether or not they took effect.
	Requests []MountRequest `json:"requests,omitempty"`
	// Listings are what rpcinfo said about servers.
	Listings []RPCListing `json:"listings,omitempty"`
}

// ClientSecurity is what a host has for mounts with Kerberos or TLS.
type ClientSecurity struct {
	// GSSD and TLSHD say whether rpc.gssd and tlshd run, and Keytab whether /etc/krb5.keytab exists.
	GSSD   *bool `json:"gssd,omitempty"`
	TLSHD  *bool `json:"tlshd,omitempty"`
	Keytab *bool `json:"keytab,omitempty"`
}

// RPCListing is the list of a host's rpcbind. An RDMA listener is never in it.
type RPCListing struct {
	// Server is empty when rpcinfo asked its own host, or its command line is unknown.
	Server   string `json:"server,omitempty" redact:"place"`
	Programs []int  `json:"programs"`
	Source   Source `json:"source,omitzero"`
}

// MountRequest is an NFS mount as somebody asked for it.
type MountRequest struct {
	MountPoint string            `json:"mount_point" redact:"place"`
	Server     string            `json:"server" redact:"place"`
	Export     string            `json:"export" redact:"place"`
	Options    map[string]string `json:"options,omitempty"`
	// OnDemand says that it is not mounted at boot: it is noauto, an automount or a unit that is not enabled.
	OnDemand bool `json:"on_demand,omitempty"`
	// InMap says that it is an entry in a map of autofs.
	InMap  bool   `json:"in_map,omitempty"`
	Source Source `json:"source,omitzero"`
	// Defaults are the lines of nfsmount.conf and of autofs's master map that added to Options.
	Defaults []Source `json:"defaults,omitempty"`
}

// AsksForRDMA reports whether the options name the RDMA transport.
func (r *MountRequest) AsksForRDMA() bool { return namesRDMA(r.Options) }
