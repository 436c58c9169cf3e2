package wire

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	maxLine      = 32 << 10
	writeTimeout = 5 * time.Second
	// segmentSize fits any path, so that the side channel survives one that drops jumbo frames.
	segmentSize = 1024
)

// ErrMalformed says that the peer does not speak this protocol.
var ErrMalformed = errors.New("not the protocol of the traffic tests")

// SmallSegments is the Control function of a dialer. The peer learns the size from the handshake.
func SmallSegments(_, _ string, socket syscall.RawConn) error {
	return socket.Control(func(fd uintptr) {
		_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_MAXSEG, segmentSize) // only a help on broken paths
	})
}

// Channel sends and receives messages. It reads ahead, so that it notices a vanished peer in mid-step.
type Channel struct {
	conn     net.Conn
	incoming chan Message
	closing  chan struct{}
	// err is set before incoming is closed.
	err error
}

// NewChannel takes conn over.
func NewChannel(conn net.Conn) *Channel {
	c := &Channel{conn: conn, incoming: make(chan Message, 2), closing: make(chan struct{})}
	go func() {
		c.err = c.read()
		close(c.incoming)
	}()
	return c
}

func (c *Channel) read() error {
	lines := bufio.NewScanner(c.conn)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		var m Message
		if err := json.Unmarshal(lines.Bytes(), &m); err != nil || m.Kind == "" {
			return fmt.Errorf("%w: it sent %.40q", ErrMalformed, lines.Bytes())
		}
		select {
		case c.incoming <- m:
		case <-c.closing:
			return net.ErrClosed
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("%w: it sent an endless line", ErrMalformed)
	}
	return cmp.Or(lines.Err(), io.EOF)
}

// Close hangs up.
func (c *Channel) Close() error {
	close(c.closing)
	return c.conn.Close()
}

// Send sends one message.
func (c *Channel) Send(m Message) error {
	if err := c.conn.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return err
	}
	return json.NewEncoder(c.conn).Encode(m)
}

// Receive waits for the next message, for no longer than timeout.
func (c *Channel) Receive(ctx context.Context, timeout time.Duration) (Message, error) {
	timer := time.NewTimer(timeout)
	defer timer.Stop()
	select {
	case m, open := <-c.incoming:
		if !open {
			return Message{}, c.err
		}
		return m, nil
	case <-timer.C:
		return Message{}, &SilenceError{timeout}
	case <-ctx.Done():
		return Message{}, ctx.Err()
	}
}

// SilenceError says that the peer sent nothing.
type SilenceError struct{ For time.Duration }

func (e *SilenceError) Error() string {
	return fmt.Sprintf("no answer in %v", e.For.Round(time.Millisecond))
}

// Watch runs work, and returns the message that arrived meanwhile, if one did.
// It cancels work when the peer hangs up, or sends a message that interrupts.
func (c *Channel) Watch(ctx context.Context, interrupts func(Message) bool, work func(context.Context)) *Message {
	ctx, cancel := context.WithCancel(ctx)
	arrived := make(chan *Message, 1)
	go func() {
		defer close(arrived)
		select {
		case m, open := <-c.incoming:
			if open {
				arrived <- &m
			}
			if !open || interrupts(m) {
				cancel()
			}
		case <-ctx.Done():
		}
	}()
	work(ctx)
	cancel()
	return <-arrived
}

// HungUp reports whether err says that the peer closed the connection, or that its process died.
func HungUp(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrClosedPipe) || errors.Is(err, syscall.ECONNRESET) ||
		errors.Is(err, syscall.EPIPE)
}

// HostOf returns the IP address of one end of a TCP connection.
func HostOf(addr net.Addr) netip.Addr {
	tcp, _ := addr.(*net.TCPAddr)
	return tcp.AddrPort().Addr().Unmap()
}
