package nfs

import (
	"context"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

// The procedures of RFC 1813.
const (
	proc3Getattr     = 1
	proc3Lookup      = 3
	proc3Read        = 6
	proc3ReaddirPlus = 17
	proc3FSInfo      = 19

	maxHandle3 = 64
	// readReply3 is the size of a READ reply without its data.
	readReply3 = 32 * xdr.Unit
)

type v3 struct{ *Client }

// do runs a procedure whose first argument is a handle, and has decode read a successful result.
func (v v3) do(ctx context.Context, file handle, call rpc.Call, decode func(*rpc.Reply)) error {
	call.Program, call.Version = Program, 3
	call.Args = append(xdr.Encoder{}.Opaque(file), call.Args...)
	return whileBusy(ctx, v.RPC.Timeout, func() error {
		reply, err := v.RPC.Do(ctx, call)
		if err != nil {
			return err
		}
		if status := Status(reply.Uint32()); status != 0 {
			return status
		}
		decode(reply)
		return reply.Err()
	})
}

func (v v3) attach(ctx context.Context) (root handle, limits Limits, err error) {
	if _, err := v.RPC.Do(ctx, rpc.Call{Program: Program, Version: 3}); err != nil {
		return nil, limits, during("NULL", err)
	}
	if root, err = v.mount(ctx); err != nil {
		return nil, limits, during(OpMount, err)
	}
	err = v.do(ctx, root, rpc.Call{Procedure: proc3FSInfo}, func(r *rpc.Reply) {
		decodeOptionalAttributes3(r.Decoder)
		limits.Read = limitOf(uint64(r.Uint32()))
		r.Skip(2)
		limits.Write = limitOf(uint64(r.Uint32()))
	})
	return root, limits, during("FSINFO", err)
}

func (v v3) lookup(ctx context.Context, directory handle, name string) (found handle, err error) {
	err = v.do(ctx, directory, rpc.Call{Procedure: proc3Lookup, Args: xdr.Encoder{}.Text(name)}, func(r *rpc.Reply) {
		found = handle(r.Text(maxHandle3))
	})
	return found, err
}

func (v v3) getattr(ctx context.Context, file handle) (attributes Attributes, err error) {
	err = v.do(ctx, file, rpc.Call{Procedure: proc3Getattr}, func(r *rpc.Reply) {
		attributes = decodeAttributes3(r.Decoder)
	})
	return attributes, err
}

func (v v3) read(ctx context.Context, file handle, p []byte, offset uint64) (n int, eof bool, err error) {
	call := rpc.Call{
		Procedure: proc3Read, Args: xdr.Encoder{}.Uint64(offset).Count(len(p)), MaxReply: readReply3, Data: p,
	}
	err = v.do(ctx, file, call, func(r *rpc.Reply) {
		decodeOptionalAttributes3(r.Decoder)
		count := r.Count(len(p))
		eof = r.Bool()
		if n = r.ReadData(); n != count {
			r.Fail("a count of %d with %d bytes of data", count, n)
		}
	})
	return n, eof, err
}

func (v v3) list(ctx context.Context, directory handle, from position, size int) (listed page, err error) {
	args := xdr.Encoder{}.Uint64(from.cookie).Uint64(from.verifier).Count(size).Count(size)
	call := rpc.Call{Procedure: proc3ReaddirPlus, Args: args, MaxReply: size + rpc.SmallReply}
	err = v.do(ctx, directory, call, func(r *rpc.Reply) {
		decodeOptionalAttributes3(r.Decoder)
		listed.next.verifier = r.Uint64()
		for r.Bool() {
			r.Skip(2) // The file id.
			name := decodeName(r.Decoder)
			listed.next.cookie = r.Uint64()
			attributes := decodeOptionalAttributes3(r.Decoder)
			if r.Bool() {
				r.Opaque(maxHandle3)
			}
			listed.entries = append(listed.entries, entry{name, attributes})
		}
		listed.last = r.Bool()
	})
	return listed, err
}

func decodeOptionalAttributes3(d *xdr.Decoder) Attributes {
	if d.Bool() {
		return decodeAttributes3(d)
	}
	return Attributes{}
}

func decodeAttributes3(d *xdr.Decoder) (a Attributes) {
	a.setType(d.Uint32())
	d.Skip(4) // mode, nlink, uid, gid
	a.Size = d.Uint64()
	a.Stored = d.Uint64()
	d.Skip(4) // rdev, fsid
	a.FileID = d.Uint64()
	for _, stamp := range []*time.Time{&a.Accessed, &a.Modified, &a.Changed} {
		*stamp = time.Unix(int64(d.Uint32()), int64(d.Uint32()))
	}
	a.Change = uint64(a.Changed.UnixNano())
	return a
}
