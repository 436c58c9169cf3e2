package nfs

import (
	"cmp"
	"context"
	"errors"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

// Null makes the call that does nothing, padded with zeros to about size bytes. It needs no export.
// The protocol does not provide for padding: Linux ignores it, and another server may answer with a Refusal.
func (c *Client) Null(ctx context.Context, size int, chunked bool) error {
	call := rpc.Call{Program: Program, Version: 4, Chunked: chunked}
	if c.version == "3" || c.config.Version == "3" {
		call.Version = 3
	}
	call.Args = make([]byte, max(size-rpc.NullCallSize, 0)&^(xdr.Unit-1))
	_, err := c.RPC.Do(ctx, call)
	return during("NULL", err)
}

// TEST_STATEID answers each state id with one word. It is the only conforming way to draw a large reply without a file.
const (
	// idsPerOperation keeps a result well within a page, which Linux needs.
	idsPerOperation = 512
	// echoOverhead is the size of a reply that holds only the result of SEQUENCE.
	echoOverhead      = 20 * xdr.Unit
	operationOverhead = 3 * xdr.Unit

	// EchoCost is how many times larger than its reply the call of an Echo is.
	EchoCost = stateIDSize / xdr.Unit
)

// EchoLimit returns the largest size that Echo can draw. It needs NFSv4.1 or 4.2. A client that was given
// a version tries no other: a server may log each one that it refuses, as NFS-Ganesha does.
func (c *Client) EchoLimit(ctx context.Context) (int, error) {
	s := &c.session
	var err error
	switch version := cmp.Or(c.version, c.config.Version); {
	case version == "4.1":
		err = s.ready(ctx, c.RPC, 1)
	case version == "4.2":
		err = s.ready(ctx, c.RPC, 2)
	case version == "4.0" || c.config.Version != "" || c.LogsRefusals():
		err = errors.ErrUnsupported
	default:
		err = s.ready(ctx, c.RPC, max(s.minor, 1))
		if errors.Is(err, ErrMinorVersion) {
			err = s.ready(ctx, c.RPC, 2)
		}
	}
	if err != nil {
		return 0, err
	}
	// Linux builds the reply in the pages that the call leaves free.
	return min((s.maxRequest-headroom)/(EchoCost+1), s.maxReply, (s.maxOperations-1)*idsPerOperation*xdr.Unit), nil
}

// Echo draws a reply of about size bytes from the server, and touches no file.
func (c *Client) Echo(ctx context.Context, size int) error {
	var operations []operation
	for left := size - echoOverhead; left > operationOverhead; {
		ids := min((left-operationOverhead)/xdr.Unit, idsPerOperation)
		operations = append(operations, operation{opTestStateID, xdr.Encoder{}.Count(ids).Zeros(ids * stateIDSize), func(r *rpc.Reply) {
			if got := r.Count(ids); got != ids {
				r.Fail("%d results for %d state ids", got, ids)
			}
			r.Skip(ids)
		}})
		left -= operationOverhead + ids*xdr.Unit
	}
	return during("TEST_STATEID", v4{c, max(c.session.minor, 1)}.do(ctx, rpc.Call{MaxReply: size}, operations...))
}
