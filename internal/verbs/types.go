// Package verbs owns RDMA connections, their deadlines and their completions.
//
// libibverbs and librdmacm are loaded at run time, and abi.h stands in for their headers. The package also
// builds without cgo and on other systems; [Load] then says what is missing.
//
// A [Conn] and its buffers belong to one goroutine at a time: interrupt a wait through its context.
// Waits honour their context, but any call into a dead adapter's driver can block in the kernel.
package verbs

import (
	"net/netip"
	"time"
)

// DeviceInfo is a device that libibverbs has a provider for.
type DeviceInfo struct {
	Name string
	// OpenErrno is 0 when the device could be opened.
	OpenErrno int
}

// DialConfig describes a reliable connection. Accept and Pair ignore the addresses.
type DialConfig struct {
	Remote netip.AddrPort
	// Source is optional; without it the route decides.
	Source      netip.Addr
	PrivateData []byte
	// ResponderResources and InitiatorDepth are the RDMA Reads in flight from the peer and to it.
	// They are clamped to the device's limits.
	ResponderResources, InitiatorDepth int
	// RetryCount and RNRRetryCount run from 0 to 7. An RNRRetryCount of 7 means for ever, and on
	// Soft-RoCE so does a RetryCount of 7.
	RetryCount, RNRRetryCount int
	// AckTimeout is an exponent: a packet is sent again after 4.096 µs × 2^AckTimeout. 0 keeps the default.
	AckTimeout int
	// SendDepth and RecvDepth are the most requests that will be outstanding; at least 1.
	SendDepth, RecvDepth int
	// PKeyIndex is where the port's table has the partition. Only Pair uses it.
	PKeyIndex int
}

// Access says what the device may do with a buffer besides reading it locally.
type Access int

// The values are those of enum ibv_access_flags. RemoteWrite implies LocalWrite.
const (
	LocalWrite Access = 1 << iota
	RemoteWrite
	RemoteRead
)

// Completion is a work request that succeeded.
type Completion struct {
	ID   uint64
	Recv bool
	// Length is the size of the message received; 0 for a send.
	Length int
}

// The values of [facts.Endpoint.Fabric].
const (
	InfiniBand = "InfiniBand"
	RoCE       = "RoCE"
	IWARP      = "iWARP"
)

// Port names where a queue pair is set up by hand.
type Port struct {
	Device           string
	Number, GIDIndex int
}

// QPAddress is what the other end needs in order to [Conn.Pair] with a queue pair.
type QPAddress struct {
	GID       netip.Addr `json:"gid"`
	LID       uint16     `json:"lid"`
	QPN       uint32     `json:"qpn"`
	MTU       int        `json:"mtu"`
	ReadDepth int        `json:"read_depth"`
	// Service is chosen by the client for both ends, as with the connection manager.
	Service Service `json:"service,omitzero"`
}

// Service is a connection's partition and priority. The zero value is the port's first partition, and no priority.
type Service struct {
	PKey         uint16 `json:"pkey,omitempty"`
	TrafficClass uint8  `json:"traffic_class,omitempty"`
	Level        uint8  `json:"level,omitempty"`
}

// Operation is a way of moving bytes.
type Operation int

// The values are those of enum nd_operation.
const (
	Send Operation = iota
	Write
	Read
)

// Role is one end's part in a [Flow].
type Role int

// The values are those of enum nd_role. Stream runs against Sink, and Ping against Echo.
const (
	Stream Role = iota
	Sink
	Ping
	Echo
)

// Flow is a run of equal messages that stays in C, with batched posts and polls.
//
// Bytes leave from the first half of a [Pump]'s buffer and arrive in the second half. The leading end
// (Stream or Ping) finishes with an empty Send, so that the other end returns once all bytes are in place.
type Flow struct {
	Role      Role
	Operation Operation
	// Size is each message's, at least 1.
	Size int
	// The leading end stops after Count messages or, unless it is 0, after Duration.
	Count    int
	Duration time.Duration
	// Spin is how long to poll before sleeping.
	Spin time.Duration
}

// FlowResult is what one end saw of a flow, also of one that failed.
type FlowResult struct {
	// Messages is how many completed (Stream) or were received (the other roles).
	Messages      int
	BytesReceived int64
	// Elapsed is the leading end's time from the first post to the last message's completion.
	Elapsed time.Duration
	// LongestGap is the longest wait for a completion.
	LongestGap time.Duration
	// RoundTrips has a sample for each message of a Ping.
	RoundTrips []time.Duration
}

// Target tells the peer where a [Pump]'s buffer is.
type Target struct {
	Addr uint64 `json:"addr"`
	RKey uint32 `json:"rkey"`
	// MaxSize is the largest message, which is half of the buffer.
	MaxSize int `json:"max_size"`
}

// PumpSlack is how much deeper than its window a [Pump]'s queues must be, for credits and the end mark.
const PumpSlack = 4
