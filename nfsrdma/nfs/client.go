// Package nfs is a small NFS client for versions 3 to 4.2, over any rpc.Transport. It changes no file.
// It opens no file on the server and takes no lock; after Close the server holds nothing of it.
package nfs

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/pause"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
)

// Program is the RPC program number of NFS.
const Program = 100003

// TCPPort is the well-known port of NFS.
const TCPPort = 2049

// Versions lists what the client speaks, in the order in which mount.nfs tries them.
var Versions = []string{"4.2", "4.1", "4.0", "3"}

const (
	// defaultTimeout allows for two lost TCP handshakes, and for a server that must wake a disk.
	defaultTimeout = 5 * time.Second
	// cleanupTimeout bounds Close, which also runs after the caller's deadline.
	cleanupTimeout = 2 * time.Second
	busyPause      = 100 * time.Millisecond

	// maxTransfer is the largest READ of the kernel's client. Every server manages minTransfer.
	maxTransfer = 1 << 20
	minTransfer = 32 << 10
)

// ErrUnreservedPort marks a refusal that a source port below 1024 might have avoided.
var ErrUnreservedPort = errors.New("the source port was not privileged")

// Config says whom to ask, and how.
type Config struct {
	Server netip.Addr
	// Dial opens the connections that carry NFS. Nil means TCP.
	Dial rpc.Dialer
	// Version is one of Versions, or empty for the first that reaches Export, or "4" for the first but 3.
	Version string
	Export  string
	// TCPPort and BindPort default to the well-known ports.
	TCPPort, BindPort uint16
	// Mountd is where NFSv3's mount service listens. The address defaults to Server; rpcbind knows the port.
	Mountd netip.AddrPort
	// StayListed leaves this host in mountd's list of mounts, where it belongs if it has mounted the export.
	StayListed bool
	// Timeout bounds a small call, and a TCP connect.
	Timeout time.Duration
}

// dialect is what differs between NFSv3 and NFSv4.
type dialect interface {
	attach(ctx context.Context) (root handle, limits Limits, err error)
	lookup(ctx context.Context, directory handle, name string) (handle, error)
	getattr(ctx context.Context, file handle) (Attributes, error)
	read(ctx context.Context, file handle, p []byte, offset uint64) (n int, eof bool, err error)
	// list returns as many entries of a directory as fit into size bytes.
	list(ctx context.Context, directory handle, from position, size int) (page, error)
}

// Limits are the largest transfers that the server takes, in bytes.
type Limits struct{ Read, Write int }

func limitOf(advertised uint64) int {
	if advertised == 0 {
		return minTransfer
	}
	return int(min(advertised, maxTransfer))
}

// Client talks to one server, one call at a time. It is not safe for concurrent use.
type Client struct {
	// RPC carries the NFS calls. Its Timeout may be changed between calls.
	RPC *rpc.Client

	config  Config
	session session
	tried   map[string]reached
	// maker is what a file handle or another client has shown.
	maker facts.Maker
	// mountFlavours are those of the latest MNT.
	mountFlavours []string
	// The rest is set by Attach.
	dialect dialect
	version string
	root    handle
	limits  Limits
}

// New returns a client that calls as the calling user. It connects with the first call.
func New(config Config) *Client {
	if config.Timeout == 0 {
		config.Timeout = defaultTimeout
	}
	if config.TCPPort == 0 {
		config.TCPPort = TCPPort
	}
	if config.BindPort == 0 {
		config.BindPort = rpc.BindPort
	}
	c := &Client{config: config, tried: map[string]reached{}}
	c.RPC = c.overTCP(netip.AddrPortFrom(config.Server, config.TCPPort), true)
	if config.Dial != nil {
		c.RPC.Dial = config.Dial
	}
	return c
}

func (c *Client) overTCP(server netip.AddrPort, reserved bool) *rpc.Client {
	dial := func(ctx context.Context) (rpc.Transport, error) {
		return rpc.DialTCP(ctx, server, reserved, c.config.Timeout)
	}
	return &rpc.Client{Dial: dial, User: rpc.CallingUser(), Timeout: c.config.Timeout}
}

// Version is the version that Attach settled on.
func (c *Client) Version() string { return c.version }

// Limits are known after Attach.
func (c *Client) Limits() Limits { return c.limits }

// Attach finds the export's root, as mounting does.
func (c *Client) Attach(ctx context.Context) error {
	if c.dialect != nil {
		return nil
	}
	switch c.config.Version {
	case "":
		return c.AttachAny(ctx)
	case "4":
		return c.negotiate(ctx, c.candidates()[:len(Versions)-1])
	}
	return c.attach(ctx, c.config.Version)
}

// AttachAny tries each version, whatever was configured. Its error is that of the first version on offer.
func (c *Client) AttachAny(ctx context.Context) error { return c.negotiate(ctx, c.candidates()) }

func (c *Client) negotiate(ctx context.Context, versions []string) error {
	var telling error
	for _, version := range versions {
		if version != "3" && telling != nil && !NotOffered(telling) {
			continue // The minor versions share one name space.
		}
		err := c.attach(ctx, version)
		if err == nil {
			return nil
		}
		if telling == nil || NotOffered(telling) && !NotOffered(err) {
			telling = err
		}
		if !Answered(err) {
			break
		}
	}
	return telling
}

func (c *Client) attach(ctx context.Context, version string) error {
	r := c.reach(ctx, version)
	if r.err == nil {
		c.dialect, c.version, c.root, c.limits = r.dialect, version, r.root, r.limits
	}
	return r.err
}

// blameSourcePort marks the ways in which servers refuse an unprivileged port: Linux's nfsd says
// PERM and its mountd ACCES, and others deny the credentials as too weak.
func blameSourcePort(service *rpc.Client, err error) error {
	if tcp, ok := service.Transport().(*rpc.TCP); !ok || tcp.Reserved() || errors.Is(err, ErrUnreservedPort) {
		return err
	}
	refusal, refused := errors.AsType[*rpc.Refusal](err)
	if errors.Is(err, ErrPerm) || errors.Is(err, ErrAccess) || refused && refusal.Auth == rpc.AuthTooWeak {
		return fmt.Errorf("%w; %w", err, ErrUnreservedPort)
	}
	return err
}

// NotOffered says whether err means that the server does not serve the NFS version.
func NotOffered(err error) bool {
	if refusal, ok := errors.AsType[*rpc.Refusal](err); ok {
		return refusal.Accept == rpc.VersionMismatch || refusal.Accept == rpc.ProgramUnavailable
	}
	return errors.Is(err, ErrMinorVersion)
}

// Answered says whether err is the server's own answer, and so no failure of the transport.
func Answered(err error) bool {
	_, refused := errors.AsType[*rpc.Refusal](err)
	_, status := errors.AsType[Status](err)
	return refused || status
}

// Close removes the client's session from the server and hangs up. It takes two seconds at most,
// also after ctx has ended. After an error the server keeps the session until its lease runs out.
func (c *Client) Close(ctx context.Context) error {
	defer c.RPC.Close()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
	defer cancel()
	if c.session.exists && c.RPC.Transport() == nil && c.config.Dial != nil {
		// RDMA has just failed, so TCP is the better bet.
		tcp := c.overTCP(netip.AddrPortFrom(c.config.Server, c.config.TCPPort), true)
		defer tcp.Close()
		half, cancelHalf := context.WithTimeout(ctx, cleanupTimeout/2)
		defer cancelHalf()
		_ = c.session.destroy(half, tcp) // What remains is tried again below.
	}
	return c.session.destroy(ctx, c.RPC)
}

// whileBusy repeats a call that the server puts off, as it does while it recalls a delegation.
func whileBusy(ctx context.Context, patience time.Duration, call func() error) error {
	for giveUp := time.Now().Add(patience); ; {
		err := call()
		if !errors.Is(err, ErrDelay) || time.Now().After(giveUp) {
			return err
		}
		if !pause.For(ctx, busyPause) {
			return err
		}
	}
}

func walk(ctx context.Context, d dialect, from handle, path string) (_ handle, err error) {
	for name := range strings.SplitSeq(path, "/") {
		if name == "" || name == "." {
			continue
		}
		if from, err = d.lookup(ctx, from, name); err != nil {
			return nil, during(fmt.Sprintf("LOOKUP %q", name), err)
		}
	}
	return from, nil
}
