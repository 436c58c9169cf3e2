//go:build !linux || !cgo

package verbs

import (
	"context"
	"net/netip"
	"runtime"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// This file stands in for the cgo files, which hold the documentation. No value of its types is ever made.

func Load() error {
	if runtime.GOOS != "linux" {
		return &UnavailableError{
			"RDMA needs Linux, and this program was built for " + runtime.GOOS, "run it on the Linux host",
		}
	}
	return &UnavailableError{
		"this program was built without cgo",
		"install a C compiler (apt install gcc libc6-dev, or dnf install gcc), then run in the source directory: " +
			"CGO_ENABLED=1 go install ./cmd/nfsrdma-doctor",
	}
}

func unavailable() error { return stepError(facts.StageOpen, "use RDMA", Load()) }

type (
	Conn     struct{}
	Buffer   struct{}
	Listener struct{}
	Pump     struct{}
)

func Devices() ([]DeviceInfo, error)                  { return nil, unavailable() }
func Dial(context.Context, DialConfig) (*Conn, error) { return nil, unavailable() }
func Route(context.Context, DialConfig) (facts.Endpoint, error) {
	return facts.Endpoint{}, unavailable()
}
func Open(Port, DialConfig) (*Conn, error)      { return nil, unavailable() }
func Listen(netip.AddrPort) (*Listener, error)  { return nil, unavailable() }
func Locate(netip.Addr) (facts.Endpoint, error) { return facts.Endpoint{}, unavailable() }

func (*Conn) Accept(context.Context, DialConfig) error { return unavailable() }
func (*Conn) Close() error                             { return nil }
func (*Conn) Endpoint() facts.Endpoint                 { return facts.Endpoint{} }
func (*Conn) NewPump(int, int) (*Pump, error)          { return nil, unavailable() }
func (*Conn) Pair(QPAddress, DialConfig) error         { return unavailable() }
func (*Conn) PeerPrivateData() []byte                  { return nil }
func (*Conn) PortMTU() int                             { return 0 }
func (*Conn) PostRecv(uint64, *Buffer, int, int) error { return unavailable() }
func (*Conn) PostSend(uint64, *Buffer, int, int) error { return unavailable() }
func (*Conn) QPAddress() QPAddress                     { return QPAddress{} }
func (*Conn) Register(int, Access) (*Buffer, error)    { return nil, unavailable() }
func (*Conn) Wait(context.Context) (Completion, error) { return Completion{}, unavailable() }

func (*Conn) ServiceTo(context.Context, netip.Addr, netip.Addr) Service { return Service{} }

func (*Buffer) Addr() uint64  { return 0 }
func (*Buffer) Bytes() []byte { return nil }
func (*Buffer) Close() error  { return nil }
func (*Buffer) RKey() uint32  { return 0 }

func (*Listener) Close() error                           { return nil }
func (*Listener) Port() uint16                           { return 0 }
func (*Listener) Request(context.Context) (*Conn, error) { return nil, unavailable() }

func (*Pump) In() []byte  { return nil }
func (*Pump) Out() []byte { return nil }
func (*Pump) Run(context.Context, Flow, Target) (FlowResult, error) {
	return FlowResult{}, unavailable()
}
func (*Pump) Target() Target { return Target{} }
