package nfs

import (
	"context"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

const procCompound = 1

// The operations of RFC 7530 and RFC 8881.
const (
	opGetattr         = 9
	opGetFH           = 10
	opLookup          = 15
	opPutFH           = 22
	opPutRootFH       = 24
	opRead            = 25
	opReaddir         = 26
	opBindConnection  = 41
	opExchangeID      = 42
	opCreateSession   = 43
	opDestroySession  = 44
	opSequence        = 53
	opTestStateID     = 55
	opDestroyClientID = 57
)

// operation is one step of a COMPOUND. decode reads a successful result, and is nil if there is none to read.
type operation struct {
	code   uint32
	args   xdr.Encoder
	decode func(*rpc.Reply)
}

// compound sends the operations as they are. call gives the room for the reply.
func compound(ctx context.Context, client *rpc.Client, minor uint32, call rpc.Call, operations ...operation) error {
	args := xdr.Encoder{}.Text("").Uint32(minor).Count(len(operations))
	for _, op := range operations {
		args = append(args.Uint32(op.code), op.args...)
	}
	call.Program, call.Version, call.Procedure, call.Args = Program, 4, procCompound, args
	reply, err := client.Do(ctx, call)
	if err != nil {
		return err
	}
	overall := Status(reply.Uint32())
	reply.Opaque(maxName) // The tag.
	results := reply.Count(len(operations))
	for _, op := range operations[:results] {
		code, status := reply.Uint32(), Status(reply.Uint32())
		if status != 0 {
			return status
		}
		if code != op.code {
			reply.Fail("the result of operation %d in place of %d", code, op.code)
		}
		if op.decode != nil && reply.Err() == nil {
			op.decode(reply)
		}
	}
	if overall != 0 {
		return overall
	}
	if results < len(operations) {
		reply.Fail("%d results for %d operations", results, len(operations))
	}
	return reply.Err()
}
