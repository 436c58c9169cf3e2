package rpc

import (
	"bytes"
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

const resendInterval = 500 * time.Millisecond

// UDP carries small calls that are safe to repeat.
type UDP struct{ conn net.Conn }

// DialUDP sends nothing yet.
func DialUDP(server netip.AddrPort) (*UDP, error) {
	conn, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(server))
	if err != nil {
		return nil, err
	}
	return &UDP{conn}, nil
}

// Close releases the socket.
func (u *UDP) Close() error { return u.conn.Close() }

// RoundTrip repeats the call until its reply comes.
func (u *UDP) RoundTrip(ctx context.Context, message []byte, call Call) (Answer, error) {
	stop := context.AfterFunc(ctx, func() { _ = u.conn.Close() })
	defer stop()
	buffer := make([]byte, SmallReply+call.MaxReply)
	for {
		reply, err := u.exchange(message, buffer)
		if ctx.Err() != nil {
			return Answer{}, ctx.Err()
		}
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return Answer{Message: reply}, err
		}
	}
}

// exchange sends once, and passes over late replies to earlier calls.
func (u *UDP) exchange(message, buffer []byte) ([]byte, error) {
	if err := u.conn.SetDeadline(time.Now().Add(resendInterval)); err != nil {
		return nil, err
	}
	if _, err := u.conn.Write(message); err != nil {
		return nil, err
	}
	xid := message[:xdr.Unit]
	for {
		n, err := u.conn.Read(buffer)
		if err != nil || bytes.HasPrefix(buffer[:n], xid) {
			return buffer[:n], err
		}
	}
}
