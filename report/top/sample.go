// Package top turns the reports on a host's samples into rates, and shows them on a screen or as lines.
package top

import (
	"net/netip"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Sample is one interval. Its JSON form is promised to users.
type Sample struct {
	Time time.Time `json:"time"`
	Host string    `json:"host"`
	// Seconds is the length of the interval. It is 0 in a first sample, which has no rates.
	Seconds float64           `json:"seconds"`
	Verdict diagnosis.Verdict `json:"verdict"`
	// Mounts and Programs have those in trouble first, and then the busiest.
	Mounts   []Mount   `json:"mounts"`
	Ports    []Port    `json:"ports"`
	Programs []Program `json:"programs"`
	// SomeProgramsUnseen says that not all processes could be looked into.
	SomeProgramsUnseen bool    `json:"some_programs_unseen,omitempty"`
	Server             *Server `json:"server,omitempty"`
}

// Calls sums up those that ended in the interval. The times are means.
type Calls struct {
	PerSecond        float64 `json:"calls_per_second"`
	QueueSeconds     float64 `json:"queue_seconds"`
	RoundTripSeconds float64 `json:"round_trip_seconds"`
}

// Throughput is data that crossed the network.
type Throughput struct {
	Read  float64 `json:"read_bytes_per_second"`
	Write float64 `json:"write_bytes_per_second"`
}

// Mount is a file system. The kernel counts all its mounts together.
type Mount struct {
	MountPoint       string   `json:"mount_point"`
	OtherMountPoints []string `json:"other_mount_points,omitempty"`
	Server           string   `json:"server"`
	Export           string   `json:"export"`
	Protocol         string   `json:"protocol"`
	// StalledSeconds is how long its calls have been seen to get no answer.
	StalledSeconds float64 `json:"stalled_seconds,omitempty"`
	// Speed says where its time goes, and Slow that this is worth a warning.
	Speed string `json:"speed,omitempty"`
	Slow  bool   `json:"slow,omitempty"`
	Throughput
	Calls
	Operations  []Operation  `json:"operations"`
	Connections []Connection `json:"connections"`
}

// Operation is one kind of call.
type Operation struct {
	Name string `json:"name"`
	Calls
	BytesPerSecond float64 `json:"bytes_per_second"`
	Errors         uint64  `json:"errors"`
}

// Connection is one of a mount's. Mounts of one server can share it.
type Connection struct {
	Peer netip.Addr `json:"peer,omitzero"`
	// State, Waiting and Credits are missing where the kernel does not show them.
	State            string  `json:"state,omitempty"`
	Waiting          *int    `json:"calls_waiting,omitempty"`
	Credits          *int    `json:"credits,omitempty"`
	CallsPerSecond   float64 `json:"calls_per_second"`
	RepliesPerSecond float64 `json:"replies_per_second"`
	// Connects counts from when it was mounted.
	Connects uint64 `json:"connects"`
}

// Port is an RDMA port that is in use.
type Port struct {
	Device string `json:"device"`
	Number int    `json:"port"`
	State  string `json:"state"`
	// Errors is how far the error counters rose in the interval, and ErrorsSinceStart since the first sample.
	Errors           facts.Counters `json:"errors"`
	ErrorsSinceStart facts.Counters `json:"errors_since_start"`
	// PausesPerSecond counts frames both ways. It is missing for a port that counts none.
	PausesPerSecond *float64 `json:"pauses_per_second,omitempty"`
}

// Program is a process that waits for a mount or moves data on one.
type Program struct {
	facts.Process
	Throughput
	WaitsIn        string           `json:"waits_in,omitempty"`
	Function       string           `json:"kernel_function,omitempty"`
	BlockedSeconds float64          `json:"blocked_seconds,omitempty"`
	Kill           facts.KillEffect `json:"kill,omitempty"`

	owner, killFrees string
}

// Server is this host's NFS server.
type Server struct {
	Threads int `json:"threads"`
	// Running and Blocked count the threads that were not idle at one instant.
	Running        int      `json:"threads_running"`
	Blocked        int      `json:"threads_blocked"`
	CallsPerSecond float64  `json:"calls_per_second"`
	Clients        []Client `json:"clients"`
	Exports        []Export `json:"exports"`
}

// Client is a host that is connected to the server, or holds NFSv4 state on it.
type Client struct {
	Address netip.Addr `json:"address"`
	Version string     `json:"version,omitempty"`
	Status  string     `json:"status,omitempty"`
	RDMA    int        `json:"rdma_connections"`
	TCP     int        `json:"tcp_connections"`
	// PacketsPerSecond is of its RDMA connections, and missing where that is not known.
	PacketsPerSecond float64 `json:"packets_per_second,omitempty"`
}

// Export is a folder as it is offered to some clients.
type Export struct {
	Path           string  `json:"path"`
	Clients        string  `json:"clients"`
	BytesPerSecond float64 `json:"bytes_per_second"`
}
