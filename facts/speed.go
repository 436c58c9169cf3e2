package facts

import (
	"net/netip"
	"time"
)

// Timing holds the calls that the built-in client made only to time them. Durations are in nanoseconds.
type Timing struct {
	Rounds []Round `json:"rounds,omitempty"`
	// ToServer is a padded NULL call, and FromServer a READ of bytes that the server has just sent.
	ToServer   Bulk `json:"to_server,omitzero"`
	FromServer Bulk `json:"from_server,omitzero"`
}

// Round is three small exchanges, one right after the other. One that failed or was not made is 0.
type Round struct {
	// Handshake is a TCP connect, which the server's kernel answers without an NFS thread.
	Handshake time.Duration `json:"handshake,omitempty"`
	// Wire is the same as this host's kernel timed it, without the program's own delays.
	Wire time.Duration `json:"wire,omitempty"`
	// OverTCP and OverRDMA are NULL calls, which need a thread and no storage.
	OverTCP  time.Duration `json:"over_tcp,omitempty"`
	OverRDMA time.Duration `json:"over_rdma,omitempty"`
}

// Bulk is one large call, made several times.
type Bulk struct {
	Size  int             `json:"size,omitempty"`
	Times []time.Duration `json:"times,omitempty"`
}

// Reread is a few bytes of a file, read through the mount for the first time and at once again.
type Reread struct {
	First time.Duration `json:"first"`
	Again time.Duration `json:"again"`
}

// Load is what a host was busy with before a run added anything.
type Load struct {
	CPU *CPULoad `json:"cpu,omitempty"`
	// Workloads has an entry for each mount on which calls ended.
	Workloads []Workload  `json:"workloads,omitempty"`
	Server    *ServerLoad `json:"server,omitempty"`
}

// CPULoad says how much a host's processors are in demand.
type CPULoad struct {
	CPUs int `json:"cpus"`
	// Runnable is the median count of the other threads that ran or waited to.
	Runnable int `json:"runnable"`
	// Share is the part of one processor that a thread got when it asked for all of it. It is 0 where that
	// was not tried, as processors were idle.
	Share float64 `json:"share,omitempty"`
}

// Workload is the calls that ended on a mount in some time.
type Workload struct {
	MountPoint string `json:"mount_point,omitempty" redact:"place"`
	// Span is 0 where the text does not tell it.
	Span time.Duration `json:"span,omitempty"`
	// SinceMount marks averages over the mount's whole life.
	SinceMount bool       `json:"since_mount,omitempty"`
	Calls      []CallLoad `json:"calls,omitempty"`
	Source     Source     `json:"source,omitzero"`
}

// CallLoad sums up the calls of one operation. Sizes and times are means.
type CallLoad struct {
	Operation string `json:"operation" redact:"public"`
	// Count is 0 where only the rate is known.
	Count     uint64  `json:"count,omitempty"`
	PerSecond float64 `json:"per_second,omitempty"`
	// Bytes counts the call and its reply.
	Bytes float64 `json:"bytes,omitempty"`
	// Queue ends when the call is sent, RoundTrip runs from there to the reply, and Execute is all of it.
	Queue     time.Duration `json:"queue,omitempty"`
	RoundTrip time.Duration `json:"round_trip,omitempty"`
	Execute   time.Duration `json:"execute,omitempty"`
	// Resent is the share of the calls that were sent again.
	Resent float64 `json:"resent,omitempty"`
}

// ServerLoad is what nfsd did in some time.
type ServerLoad struct {
	Span    time.Duration `json:"span"`
	Calls   uint64        `json:"calls"`
	Threads int           `json:"threads"`
	// Looks are the threads' states, at even intervals.
	Looks []ThreadStates `json:"looks,omitempty"`
	// Disks are those under the exports. They, Exports and Clients list only what was in use, the busiest first.
	Disks   []DiskLoad   `json:"disks,omitempty"`
	Exports []ExportLoad `json:"exports,omitempty"`
	Clients []ClientLoad `json:"clients,omitempty"`
}

// ThreadStates counts the nfsd threads that are not idle. Blocked ones mostly wait for storage.
type ThreadStates struct {
	Running int `json:"running,omitempty"`
	Blocked int `json:"blocked,omitempty"`
}

// DiskLoad is the requests that a block device completed. The times are means.
type DiskLoad struct {
	Name string `json:"name"`
	// Export is one of the exported paths on it.
	Export    string        `json:"export" redact:"place"`
	Reads     uint64        `json:"reads,omitempty"`
	Writes    uint64        `json:"writes,omitempty"`
	Bytes     uint64        `json:"bytes,omitempty"`
	ReadTime  time.Duration `json:"read_time,omitempty"`
	WriteTime time.Duration `json:"write_time,omitempty"`
}

// ExportLoad is the bytes that were read and written through one export.
type ExportLoad struct {
	Path    string `json:"path" redact:"place"`
	Clients string `json:"clients" redact:"place"`
	Bytes   uint64 `json:"bytes"`
}

// ClientLoad is the packets that a client's RDMA connections carried, both ways.
type ClientLoad struct {
	Address netip.Addr `json:"address"`
	Packets uint64     `json:"packets"`
}

// Tuning holds a client's settings that bound its speed.
type Tuning struct {
	// ReadAhead is in bytes, by a mount's DeviceNumber.
	ReadAhead map[string]int `json:"read_ahead,omitempty" redact:"keys=public"`
	// RDMASlots is sunrpc.rdma_slot_table_entries: the most calls that a connection may have under way.
	RDMASlots int `json:"rdma_slots,omitempty"`
	// StrictIOMMU names the RDMA devices whose IOMMU flushes at each unmapping.
	StrictIOMMU []string `json:"strict_iommu,omitempty"`
}

// FileTransfer is a speed that dd or fio printed.
type FileTransfer struct {
	Program string `json:"program" redact:"public"`
	// Path is empty if the command was not shown. Write is then a guess, for dd.
	Path  string `json:"path,omitempty" redact:"file"`
	Write bool   `json:"write,omitempty"`
	// Direct bypasses the client's cache, and Sync waits for storage after each write.
	Direct bool `json:"direct,omitempty"`
	Sync   bool `json:"sync,omitempty"`
	Random bool `json:"random,omitempty"`
	// BlockSize is 0 if it is not known. Streams is how many requests were kept under way.
	BlockSize      int64   `json:"block_size,omitempty"`
	Streams        int     `json:"streams,omitempty"`
	Bytes          int64   `json:"bytes,omitempty"`
	BytesPerSecond float64 `json:"bytes_per_second"`
	Source         Source  `json:"source,omitzero"`
}
