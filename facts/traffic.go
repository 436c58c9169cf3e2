package facts

import "time"

// Traffic is one run of the verbs traffic tests, with both ends' views. Times are in nanoseconds.
type Traffic struct {
	// Peer is the other host, and empty for a loopback test.
	Peer string `json:"peer,omitempty" redact:"place"`
	// PeerName is what the other host calls itself.
	PeerName string `json:"peer_name,omitempty" redact:"place"`
	// Tests holds the test that was asked for and, if it got no connection, one without the connection manager.
	Tests []TrafficTest `json:"tests,omitempty"`
	// Halt is set when the run ended early for a reason outside the RDMA path.
	Halt *TrafficHalt `json:"halt,omitempty"`
}

// HaltReason says what ended a traffic run early.
type HaltReason string

// The reasons. "TCP" is the side channel over which the two ends agree on each step.
const (
	HaltNoVerbs     HaltReason = "no verbs"        // this program cannot use RDMA
	HaltBadName     HaltReason = "bad name"        // the peer's name does not resolve
	HaltUnreachable HaltReason = "unreachable"     // TCP got no answer
	HaltRefused     HaltReason = "refused"         // nothing listens on the TCP port
	HaltStranger    HaltReason = "stranger"        // what listens there does not speak our protocol
	HaltDeclined    HaltReason = "declined"        // the server is busy, of another version, or cannot use RDMA
	HaltPeerClosed  HaltReason = "peer closed"     // TCP was closed in mid-test
	HaltPeerSilent  HaltReason = "peer silent"     // TCP fell silent in mid-test
	HaltOutOfTime   HaltReason = "out of time"     // the run's deadline passed, or it was interrupted
	HaltUnfinished  HaltReason = "never came back" // the last that was heard from a run in progress
)

// TrafficHalt is why, and during what, a run ended early.
type TrafficHalt struct {
	Reason  HaltReason `json:"reason"`
	During  string     `json:"during,omitempty"`
	Message string     `json:"message,omitempty"`
	Advice  string     `json:"advice,omitempty"`
}

// TrafficTest is what happened over one way of connecting.
type TrafficTest struct {
	// NoCM says that the queue pairs were set up by hand, without the connection manager.
	NoCM      bool             `json:"no_cm,omitempty"`
	Client    TrafficEnd       `json:"client"`
	Server    TrafficEnd       `json:"server"`
	Connects  []TrafficConnect `json:"connects,omitempty"`
	Transfers []Transfer       `json:"transfers,omitempty"`
	// Climbed says that every size of the ladder passed in the end.
	Climbed bool `json:"climbed,omitempty"`
	// MaxSize is the largest message that the test was to send.
	MaxSize int `json:"max_size,omitempty"`
	// AckTimeout is how long a sender waits before it repeats a packet.
	AckTimeout time.Duration `json:"ack_timeout,omitempty"`
}

// TrafficEnd is one end's view of a test.
type TrafficEnd struct {
	Endpoint Endpoint `json:"endpoint,omitzero"`
	// Wanted is what the user asked for, and Route the port that owns this end's address.
	Wanted PortChoice `json:"wanted,omitzero"`
	Route  PortChoice `json:"route,omitzero"`
	// PortMTU is the port's own largest packet payload, in bytes.
	PortMTU int `json:"port_mtu,omitempty"`
	// Rate is the port's, in Gb/s. Software devices have none.
	Rate float64  `json:"rate,omitempty"`
	PCIe PCIeLink `json:"pcie,omitzero"`
	// MaxSize is the largest message that this end has registered memory for.
	MaxSize int `json:"max_size,omitempty"`
	// Shrunk is the failure to register more than that.
	Shrunk *RDMAFailure `json:"shrunk,omitempty"`
	// Memlock is the limit on locked memory in bytes, and nil when there is none.
	Memlock        *int64   `json:"memlock,omitempty"`
	CounterChanges Counters `json:"counter_changes,omitempty"`
}

// PortChoice names a device, a port and a GID. Each part may be left open.
type PortChoice struct {
	Device   string `json:"device,omitempty"`
	Port     int    `json:"port,omitempty"`
	GIDIndex *int   `json:"gid_index,omitempty"`
}

// EndFailures holds what each end reported of one step. An end that the other interrupted reports nothing.
type EndFailures struct {
	ClientFailure *RDMAFailure `json:"client_failure,omitempty"`
	ServerFailure *RDMAFailure `json:"server_failure,omitempty"`
}

// Failed reports whether either end failed.
func (f EndFailures) Failed() bool { return f.ClientFailure != nil || f.ServerFailure != nil }

// TrafficConnect is one attempt to connect.
type TrafficConnect struct {
	EndFailures
	Elapsed time.Duration `json:"elapsed"`
	// Arrived says that the connection manager's request reached the server.
	Arrived bool `json:"arrived,omitempty"`
}

// Purpose says why a transfer was made.
type Purpose string

// The purposes.
const (
	ForLadder    Purpose = "ladder"
	ForLatency   Purpose = "latency"
	ForBandwidth Purpose = "bandwidth"
)

// Verb is a way of moving bytes over RDMA.
type Verb string

// The verbs.
const (
	VerbSend  Verb = "Send"
	VerbWrite Verb = "Write"
	VerbRead  Verb = "Read"
)

// Transfer is one message of the ladder, or one measurement.
type Transfer struct {
	Purpose   Purpose `json:"purpose"`
	Operation Verb    `json:"operation"`
	// ToServer is the way that the payload travels. A Read to the server is posted by the server.
	ToServer bool `json:"to_server"`
	Size     int  `json:"size"`

	Messages int           `json:"messages"`
	Elapsed  time.Duration `json:"elapsed,omitempty"`
	// LongestWait is the posting end's longest wait for a completion.
	LongestWait time.Duration `json:"longest_wait,omitempty"`
	Latency     *Latency      `json:"latency,omitempty"`
	Corruption  *Corruption   `json:"corruption,omitempty"`
	EndFailures
}

// ByteRate is 0 for anything but a finished bandwidth test.
func (x Transfer) ByteRate() float64 {
	if x.Purpose != ForBandwidth || x.Failed() || x.Elapsed <= 0 {
		return 0
	}
	return float64(x.Messages) * float64(x.Size) / x.Elapsed.Seconds()
}

// Latency describes half of each round trip.
type Latency struct {
	Median time.Duration `json:"median"`
	P99    time.Duration `json:"p99"`
	Max    time.Duration `json:"max"`
}

// Corruption describes a payload that arrived changed, although every completion reported success.
type Corruption struct {
	// Offset is that of the first wrong byte, and Bytes how many are wrong.
	Offset int `json:"offset"`
	Bytes  int `json:"bytes"`
	// Untouched is how many of those still hold what was there before.
	Untouched int  `json:"untouched,omitempty"`
	Want      byte `json:"want"`
	Got       byte `json:"got"`
}
