package rpc

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"
	"syscall"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

const (
	// The kernel's NFS client takes its source ports from the same range.
	firstReservedPort = 665
	lastReservedPort  = 1023
	reservedPortTries = 32

	lastFragment = 1 << 31
)

// TCP is a connection with the record marking of RFC 5531.
type TCP struct {
	conn   net.Conn
	record []byte
}

// DialTCP connects within timeout. With reserved set it uses a source port below 1024 if this process may.
func DialTCP(ctx context.Context, server netip.AddrPort, reserved bool, timeout time.Duration) (*TCP, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for try := 0; ; try++ {
		var dialer net.Dialer
		if reserved && try < reservedPortTries {
			port := firstReservedPort + rand.IntN(lastReservedPort-firstReservedPort+1)
			dialer.LocalAddr = &net.TCPAddr{Port: port}
		}
		conn, err := dialer.DialContext(ctx, "tcp", server.String())
		switch {
		case err == nil:
			return &TCP{conn: conn}, nil
		case dialer.LocalAddr == nil:
			return nil, err
		case errors.Is(err, syscall.EACCES), errors.Is(err, syscall.EPERM):
			reserved = false
		case !errors.Is(err, syscall.EADDRINUSE) && !errors.Is(err, syscall.EADDRNOTAVAIL):
			return nil, err
		}
	}
}

// Source is this end's address.
func (t *TCP) Source() netip.AddrPort {
	source, _ := netip.ParseAddrPort(t.conn.LocalAddr().String())
	return source
}

// Reserved says whether the source port is one that a "secure" export accepts.
func (t *TCP) Reserved() bool { return t.Source().Port() <= lastReservedPort }

// Close hangs up.
func (t *TCP) Close() error { return t.conn.Close() }

// RoundTrip sends one record and reads one.
func (t *TCP) RoundTrip(ctx context.Context, message []byte, call Call) (Answer, error) {
	stop := context.AfterFunc(ctx, func() { _ = t.conn.Close() })
	mark := xdr.Encoder{}.Count(len(message))
	mark[0] |= lastFragment >> 24
	_, err := (&net.Buffers{mark, message}).WriteTo(t.conn)
	if err == nil {
		t.record, err = readRecord(t.conn, t.record[:0], SmallReply+call.MaxReply+len(call.Data))
	}
	if !stop() {
		return Answer{}, ctx.Err()
	}
	return Answer{Message: t.record}, err
}

func readRecord(r io.Reader, record []byte, limit int) ([]byte, error) {
	for {
		var mark uint32
		if err := binary.Read(r, binary.BigEndian, &mark); err != nil {
			return nil, err
		}
		have, size := len(record), int(mark&^lastFragment)
		if size > limit-have {
			return nil, fmt.Errorf("%w: a record longer than the %d bytes asked for", xdr.ErrMalformed, limit)
		}
		record = slices.Grow(record, size)[:have+size]
		if _, err := io.ReadFull(r, record[have:]); err != nil {
			return nil, err
		}
		if mark&lastFragment != 0 {
			return record, nil
		}
	}
}
