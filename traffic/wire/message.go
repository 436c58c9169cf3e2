// Package wire is the TCP side channel of the traffic tests: one JSON object a line.
//
// The client leads, and the server answers:
//
//	hello    hello
//	connect  ready, then done    "pair" comes between them when there is no connection manager
//	step     ready, then done
//	report   done
//	abort    nothing; it interrupts a connect or a step, which is then done
//
// In place of any answer the server may send "refusal" and hang up. A server that fails before it
// is ready sends only "done".
package wire

import (
	"errors"
	"fmt"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
)

// Kind names a message.
type Kind string

// The kinds.
const (
	KindHello   Kind = "hello"
	KindConnect Kind = "connect"
	KindPair    Kind = "pair"
	KindStep    Kind = "step"
	KindReport  Kind = "report"
	KindAbort   Kind = "abort"
	KindReady   Kind = "ready"
	KindDone    Kind = "done"
	KindRefusal Kind = "refusal"
)

// Message is any message. Fields that its kind does not use are left out, and unknown ones are ignored.
type Message struct {
	Kind    Kind             `json:"kind"`
	Hello   Hello            `json:"hello,omitzero"`
	Connect Connect          `json:"connect,omitzero"`
	Step    Step             `json:"step,omitzero"`
	QP      verbs.QPAddress  `json:"qp,omitzero"`
	CMPort  uint16           `json:"cm_port,omitempty"`
	Outcome Outcome          `json:"outcome,omitzero"`
	Target  verbs.Target     `json:"target,omitzero"`
	End     facts.TrafficEnd `json:"end,omitzero"`
	Refusal string           `json:"refusal,omitempty"`
}

// The protocol versions that this program speaks.
const oldestVersion, newestVersion = 1, 1

// Hello opens a session. The server answers with one version, and with what it grants of the rest.
type Hello struct {
	Oldest int    `json:"oldest"`
	Newest int    `json:"newest"`
	Host   string `json:"host,omitempty"`
	// MaxSize is the largest message, and Window the most messages in flight.
	MaxSize int `json:"max_size"`
	Window  int `json:"window"`
}

// Offer returns a Hello with this program's versions.
func Offer(host string, maxSize, window int) Hello {
	return Hello{Oldest: oldestVersion, Newest: newestVersion, Host: host, MaxSize: maxSize, Window: window}
}

// Agree returns the newest version and the largest sizes that both ends can do.
func (h Hello) Agree(other Hello) (Hello, error) {
	version := min(h.Newest, other.Newest)
	if version < max(h.Oldest, other.Oldest) {
		return Hello{}, fmt.Errorf("the two ends share no protocol version (%d to %d, and %d to %d): install the same release on both",
			h.Oldest, h.Newest, other.Oldest, other.Newest)
	}
	if other.MaxSize < 1 || other.Window < 2 {
		return Hello{}, fmt.Errorf("a window of %d messages of %d bytes is too small", other.Window, other.MaxSize)
	}
	h.Oldest, h.Newest = version, version
	h.MaxSize, h.Window = min(h.MaxSize, other.MaxSize), min(h.Window, other.Window)
	return h, nil
}

// The bounds of what a client may ask for.
const (
	MaxDuration = time.Minute
	MaxTimeout  = 3 * MaxDuration
)

// Connect asks for a new RDMA connection in place of the last one.
type Connect struct {
	NoCM bool `json:"no_cm,omitempty"`
	// Token comes back as the request's private data, which tells it from stale or foreign requests.
	Token      string        `json:"token,omitempty"`
	AckTimeout int           `json:"ack_timeout"`
	Timeout    time.Duration `json:"timeout"`
}

// Validate checks a request from the network.
func (c Connect) Validate() error {
	if c.AckTimeout < 10 || c.AckTimeout > 22 || c.Timeout <= 0 || c.Timeout > MaxTimeout || !c.NoCM && c.Token == "" {
		return errors.New("the connection's parameters are out of bounds")
	}
	return nil
}

// Step asks for one transfer.
type Step struct {
	Purpose   facts.Purpose `json:"purpose"`
	Operation facts.Verb    `json:"operation"`
	ToServer  bool          `json:"to_server,omitempty"`
	Size      int           `json:"size"`
	// Seed selects the payload.
	Seed uint64 `json:"seed"`
	// Duration is how long a measurement lasts.
	Duration time.Duration `json:"duration,omitempty"`
	Timeout  time.Duration `json:"timeout"`
}

// ServerLeads reports whether it is the server that posts the requests.
func (s Step) ServerLeads() bool { return s.ToServer == (s.Operation == facts.VerbRead) }

// Transfer starts the record of the step.
func (s Step) Transfer() facts.Transfer {
	return facts.Transfer{Purpose: s.Purpose, Operation: s.Operation, ToServer: s.ToServer, Size: s.Size}
}

// Validate checks a request from the network.
func (s Step) Validate(maxSize int) error {
	known := s.Operation == facts.VerbSend || s.Operation == facts.VerbWrite || s.Operation == facts.VerbRead
	switch s.Purpose {
	case facts.ForLadder:
	case facts.ForBandwidth:
		known = known && s.Duration > 0
	case facts.ForLatency:
		known = s.Operation == facts.VerbSend && s.ToServer && s.Duration > 0
	default:
		known = false
	}
	switch {
	case !known:
		return errors.New("there is no such test")
	case s.Size < 1 || s.Size > maxSize:
		return fmt.Errorf("a size of %d is not between 1 and %d", s.Size, maxSize)
	case s.Duration < 0 || s.Duration > MaxDuration || s.Timeout <= 0 || s.Timeout > MaxTimeout:
		return errors.New("the step's times are out of bounds")
	}
	return nil
}

// Outcome is what one end saw of a connect or a step.
type Outcome struct {
	Failure *facts.RDMAFailure `json:"failure,omitempty"`
	// Aborted says that this end was interrupted, which is no failure of its own.
	Aborted     bool              `json:"aborted,omitempty"`
	Arrived     bool              `json:"arrived,omitempty"`
	Messages    int               `json:"messages,omitempty"`
	Elapsed     time.Duration     `json:"elapsed,omitempty"`
	LongestWait time.Duration     `json:"longest_wait,omitempty"`
	Latency     *facts.Latency    `json:"latency,omitempty"`
	Corruption  *facts.Corruption `json:"corruption,omitempty"`
}

// Broken reports whether the connection is of no more use.
func (o Outcome) Broken() bool { return o.Failure != nil || o.Aborted }

// Busy is the refusal of a server that is testing with someone else. Clients of every version compare it.
const Busy = "it is busy with another client"
