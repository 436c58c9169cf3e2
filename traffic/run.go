// Package traffic tests RDMA between two hosts, or within one, and explains what fails.
//
// [Run] and [Loopback] return facts, which package checks judges. A call into a dead adapter's driver can
// block in the kernel beyond any deadline, so a program that must not hang calls them in a child process.
package traffic

import (
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/client"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/wire"
)

// The defaults and limits of the options.
const (
	// DefaultPort is the server's TCP port. Its RDMA CM port is the next one.
	DefaultPort     = 18520
	DefaultConnects = 3
	// DefaultMaxSize is the largest transfer of Linux's NFS.
	DefaultMaxSize  = 1 << 20
	DefaultSize     = 64 << 10
	DefaultDuration = 500 * time.Millisecond
	// SizeLimit is the largest message that Serve accepts.
	SizeLimit = 16 << 20
	// DurationLimit is the longest measurement that Serve accepts.
	DurationLimit = wire.MaxDuration
)

// RunOptions says what Run tests. Only Host is required.
type RunOptions struct {
	// Host is the name or address of a host that runs Serve, with an optional TCP port.
	Host string
	// Want is checked against what the route selects. With NoCM it is what gets used.
	Want facts.PortChoice
	// NoCM sets the queue pairs up by hand.
	NoCM bool
	// Connects is how many times to connect.
	Connects int
	// MaxSize is the top of the ladder of sizes, and Size is that of the measurements.
	MaxSize, Size int
	// Duration is the length of each measurement, which a near deadline shortens.
	Duration time.Duration
	// Progress, if set, is called before each phase with a line for people, which may be empty, and
	// with the facts to use should Run never return.
	Progress func(line string, soFar facts.Traffic) `json:"-"`
}

// Run tests RDMA against another host. It fits its steps to ctx's deadline and returns what it has by then.
func Run(ctx context.Context, options RunOptions) facts.Traffic {
	if halt := withoutVerbs(); halt != nil {
		return facts.Traffic{Peer: options.Host, Halt: halt}
	}
	dialer := net.Dialer{Timeout: 5 * time.Second, Control: wire.SmallSegments}
	conn, err := dialer.DialContext(ctx, "tcp", withPort(options.Host))
	if err != nil {
		return facts.Traffic{Peer: options.Host, Halt: notReached(err)}
	}
	return client.Run(ctx, conn, client.Plan{
		Peer: options.Host, Local: wire.HostOf(conn.LocalAddr()), Remote: wire.HostOf(conn.RemoteAddr()),
		Wanted: options.Want, NoCM: options.NoCM,
		Connects: positiveOr(options.Connects, DefaultConnects),
		MaxSize:  positiveOr(options.MaxSize, DefaultMaxSize),
		Size:     positiveOr(options.Size, DefaultSize),
		Duration: min(positiveOr(options.Duration, DefaultDuration), DurationLimit),
		Progress: options.Progress,
	})
}

func positiveOr[T int | time.Duration](value, fallback T) T { return cmp.Or(max(value, 0), fallback) }

func withoutVerbs() *facts.TrafficHalt {
	if missing, ok := errors.AsType[*verbs.UnavailableError](verbs.Load()); ok {
		return &facts.TrafficHalt{Reason: facts.HaltNoVerbs, Message: missing.Detail, Advice: missing.Advice}
	}
	return nil
}

// withPort adds the default port to a host that has none. A bare IPv6 address has none.
func withPort(host string) string {
	if _, _, err := net.SplitHostPort(host); err == nil {
		return host
	}
	return net.JoinHostPort(strings.Trim(host, "[]"), strconv.Itoa(DefaultPort))
}

func notReached(err error) *facts.TrafficHalt {
	halt := &facts.TrafficHalt{Reason: facts.HaltUnreachable, Message: err.Error()}
	_, unresolved := errors.AsType[*net.DNSError](err)
	_, malformed := errors.AsType[*net.AddrError](err)
	switch {
	case errors.Is(err, context.Canceled):
		halt.Reason, halt.Message = facts.HaltOutOfTime, "the test was interrupted"
	case unresolved, malformed:
		halt.Reason = facts.HaltBadName
	case errors.Is(err, syscall.ECONNREFUSED):
		halt.Reason = facts.HaltRefused
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, os.ErrDeadlineExceeded):
		halt.Message = "no answer to a TCP connect in time"
	}
	return halt
}
