// Package wire is the protocol between the host and the agent in a guest.
//
// It keeps no state between messages, because a guest is saved while it talks to one process
// and restored to talk to another.
package wire

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"sync"
)

// Kind says what a message asks for or tells.
type Kind string

// From the host. The agent answers Start, Put, Get and Wake with one Done.
const (
	Start  Kind = "start"  // run Argv
	Stdin  Kind = "stdin"  // Data for a job's input; none closes it
	Signal Kind = "signal" // send signal Number to a job's process group
	Put    Kind = "put"    // write Data to Path, with mode Number
	Get    Kind = "get"    // read Path
	Wake   Kind = "wake"   // set the clock to Number nanoseconds since 1970, and seed the kernel with Data
)

// From the agent.
const (
	Stdout Kind = "stdout"
	Stderr Kind = "stderr"
	Done   Kind = "done" // Error, or else a job's exit status in Number or a file in Data
)

// Message is one request or answer. Those that belong together share an ID.
type Message struct {
	ID     uint64
	Kind   Kind
	Argv   []string `json:",omitempty"`
	Path   string   `json:",omitempty"`
	Number int64    `json:",omitempty"`
	Error  string   `json:",omitempty"`
	Data   []byte   `json:"-"` // travels raw: an emulated CPU is slow at decoding
}

// Conn carries messages over a stream. Many goroutines may send; one may receive.
type Conn struct {
	stream  io.ReadWriter
	sending sync.Mutex
}

// NewConn returns a Conn on the stream.
func NewConn(stream io.ReadWriter) *Conn { return &Conn{stream: stream} }

type lengths struct{ Header, Data uint32 }

// Send writes one message.
func (c *Conn) Send(m Message) error {
	header, err := json.Marshal(m)
	if err != nil {
		return err
	}
	frame, err := binary.Append(nil, binary.BigEndian, lengths{uint32(len(header)), uint32(len(m.Data))})
	if err != nil {
		return err
	}
	c.sending.Lock()
	defer c.sending.Unlock()
	if _, err := c.stream.Write(append(frame, header...)); err != nil || len(m.Data) == 0 {
		return err
	}
	_, err = c.stream.Write(m.Data)
	return err
}

// Receive reads one message.
func (c *Conn) Receive() (Message, error) {
	var size lengths
	if err := binary.Read(c.stream, binary.BigEndian, &size); err != nil {
		return Message{}, err
	}
	body := make([]byte, int(size.Header)+int(size.Data))
	if _, err := io.ReadFull(c.stream, body); err != nil {
		return Message{}, err
	}
	m := Message{Data: body[size.Header:]}
	if err := json.Unmarshal(body[:size.Header], &m); err != nil {
		return Message{}, fmt.Errorf("damaged message: %w", err)
	}
	return m, nil
}
