package rpc

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

// BindPort is where rpcbind listens.
const BindPort = 111

const (
	bindProgram    = 100000
	procLookup     = 3 // GETPORT in version 2, GETADDR in version 3.
	maxAddressText = 128
)

// Protocol is a transport as rpcbind names it.
type Protocol string

// The protocols.
const (
	OverTCP Protocol = "tcp"
	OverUDP Protocol = "udp"
)

var protocolNumbers = map[Protocol]uint32{OverTCP: 6, OverUDP: 17}

// ErrNotRegistered says that rpcbind answered and does not know the program.
var ErrNotRegistered = errors.New("the service is not registered with the server's rpcbind")

// LookupPort asks rpcbind (RFC 1833) for a program's TCP port. Version 2, which every server has, knows only IPv4.
func LookupPort(ctx context.Context, rpcbind *Client, program, version uint32, ipv6 bool) (uint16, error) {
	return LookupPortOver(ctx, rpcbind, OverTCP, program, version, ipv6)
}

// LookupPortOver is LookupPort for either protocol. From version 3, rpcbind answers for the one that it is asked over.
func LookupPortOver(
	ctx context.Context, rpcbind *Client, protocol Protocol, program, version uint32, ipv6 bool,
) (uint16, error) {
	call := Call{Program: bindProgram, Version: 2, Procedure: procLookup}
	call.Args = xdr.Encoder{}.Uint32(program, version, protocolNumbers[protocol], 0)
	if ipv6 {
		call.Version, call.Args = 3, xdr.Encoder{}.Uint32(program, version).Text(string(protocol)+"6").Text("").Text("")
	}
	reply, err := rpcbind.Do(ctx, call)
	if err != nil {
		return 0, err
	}
	var port uint16
	if ipv6 {
		port = decodeUniversalPort(reply.Decoder)
	} else {
		port = uint16(reply.Count(math.MaxUint16))
	}
	if reply.Err() == nil && port == 0 {
		return 0, ErrNotRegistered
	}
	return port, reply.Err()
}

// decodeUniversalPort reads "HOST.HIGH.LOW". The host is ignored: we contact only the server that was named.
func decodeUniversalPort(d *xdr.Decoder) uint16 {
	address := d.Text(maxAddressText)
	if address == "" {
		return 0
	}
	if parts := strings.Split(address, "."); len(parts) >= 3 {
		high, highErr := strconv.ParseUint(parts[len(parts)-2], 10, 8)
		low, lowErr := strconv.ParseUint(parts[len(parts)-1], 10, 8)
		if highErr == nil && lowErr == nil {
			return uint16(high)<<8 | uint16(low)
		}
	}
	d.Fail("%q is no universal address", address)
	return 0
}
