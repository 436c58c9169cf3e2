package nfs

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

const (
	maxHandle4  = 128
	stateIDSize = 16
	// readReply4 is the size of a READ reply without its data.
	readReply4 = 26 * xdr.Unit
)

// The attributes that we ask for, as bits of a bitmap4.
const (
	attrType     = 1 << 1
	attrChange   = 1 << 3
	attrSize     = 1 << 4
	attrFileID   = 1 << 20
	attrMaxRead  = 1 << 30
	attrMaxWrite = 1 << 31
	attrOwner    = 1 << 36
	attrGroup    = 1 << 37
	attrStored   = 1 << 45
	attrAccessed = 1 << 47
	attrChanged  = 1 << 52
	attrModified = 1 << 53

	fileAttributes  = attrType | attrChange | attrSize | attrFileID | attrModified
	entryAttributes = attrType | attrSize | attrStored | attrAccessed | attrChanged | attrModified
	limitAttributes = attrMaxRead | attrMaxWrite
	ownerAttributes = attrOwner | attrGroup
)

// bypassStateID reads without an OPEN, and on Linux during the grace period too.
var bypassStateID = bytes.Repeat([]byte{0xff}, stateIDSize)

type v4 struct {
	*Client
	minor uint32
}

func (v v4) do(ctx context.Context, call rpc.Call, operations ...operation) error {
	once := func() error {
		if v.minor == 0 {
			return compound(ctx, v.RPC, 0, call, operations...)
		}
		if err := v.session.ready(ctx, v.RPC, v.minor); err != nil {
			return err
		}
		return v.session.do(ctx, v.RPC, call, operations)
	}
	err := whileBusy(ctx, v.RPC.Timeout, once)
	if errors.Is(err, errBadSession) { // The lease ran out while we were idle.
		err = whileBusy(ctx, v.RPC.Timeout, once)
	}
	return err
}

func putFH(file handle) operation { return operation{code: opPutFH, args: xdr.Encoder{}.Opaque(file)} }

func getFH(into *handle) operation {
	return operation{code: opGetFH, decode: func(r *rpc.Reply) { *into = handle(r.Text(maxHandle4)) }}
}

func getattr(wanted uint64, into *attributes4) operation {
	return operation{opGetattr, appendBitmap(nil, wanted), func(r *rpc.Reply) { *into = decodeAttributes4(r.Decoder) }}
}

func (v v4) attach(ctx context.Context) (root handle, limits Limits, err error) {
	if err := v.do(ctx, rpc.Call{}, operation{code: opPutRootFH}, getFH(&root)); err != nil {
		if _, named := errors.AsType[*OpError](err); !named {
			err = during("PUTROOTFH", err)
		}
		return nil, limits, err
	}
	v.Expect(makerOfHandle(root))
	if root, err = walk(ctx, v, root, v.config.Export); err != nil {
		return nil, limits, err
	}
	var a attributes4
	err = v.do(ctx, rpc.Call{}, putFH(root), getattr(limitAttributes, &a))
	limits = Limits{Read: limitOf(a.maxRead), Write: limitOf(a.maxWrite)}
	if v.minor > 0 && v.session.maxReply > rpc.SmallReply {
		limits.Read = min(limits.Read, v.session.maxReply-readReply4)
	}
	return root, limits, during("GETATTR", err)
}

func (v v4) lookup(ctx context.Context, directory handle, name string) (found handle, err error) {
	err = v.do(ctx, rpc.Call{}, putFH(directory),
		operation{code: opLookup, args: xdr.Encoder{}.Text(name)}, getFH(&found))
	return found, err
}

func (v v4) getattr(ctx context.Context, file handle) (Attributes, error) {
	var a attributes4
	err := v.do(ctx, rpc.Call{}, putFH(file), getattr(fileAttributes, &a))
	return a.Attributes, err
}

func (v v4) read(ctx context.Context, file handle, p []byte, offset uint64) (n int, eof bool, err error) {
	args := xdr.Encoder{}.Fixed(bypassStateID).Uint64(offset).Count(len(p))
	err = v.do(ctx, rpc.Call{MaxReply: readReply4, Data: p}, putFH(file), operation{opRead, args, func(r *rpc.Reply) {
		eof = r.Bool()
		n = r.ReadData()
	}})
	return n, eof, err
}

func (v v4) list(ctx context.Context, directory handle, from position, size int) (listed page, err error) {
	args := xdr.Encoder{}.Uint64(from.cookie).Uint64(from.verifier).Count(size).Count(size)
	readdir := operation{opReaddir, appendBitmap(args, entryAttributes), func(r *rpc.Reply) {
		listed.next.verifier = r.Uint64()
		for r.Bool() {
			listed.next.cookie = r.Uint64()
			name := decodeName(r.Decoder)
			listed.entries = append(listed.entries, entry{name, decodeAttributes4(r.Decoder).Attributes})
		}
		listed.last = r.Bool()
	}}
	err = v.do(ctx, rpc.Call{MaxReply: size + rpc.SmallReply}, putFH(directory), readdir)
	return listed, err
}

func appendBitmap(e xdr.Encoder, bits uint64) xdr.Encoder {
	return e.Uint32(2, uint32(bits), uint32(bits>>32))
}

func decodeBitmap(d *xdr.Decoder) (bits uint64) {
	const maxWords = 8
	for i := range d.Count(maxWords) {
		bits |= uint64(d.Uint32()) << (32 * i)
	}
	return bits
}

type attributes4 struct {
	Attributes
	maxRead, maxWrite uint64
	owner, group      string
}

// decodeAttributes4 reads a fattr4. A server may leave out any attribute, and must add none.
func decodeAttributes4(d *xdr.Decoder) (a attributes4) {
	present := decodeBitmap(d)
	if extra := present &^ (fileAttributes | entryAttributes | limitAttributes | ownerAttributes); extra != 0 {
		d.Fail("attributes %#x that nobody asked for", extra)
	}
	values := xdr.NewDecoder(d.Opaque(rpc.SmallReply))
	if present&attrType != 0 {
		a.setType(values.Uint32())
	}
	for _, hyper := range []struct {
		bit  uint64
		into *uint64
	}{
		{attrChange, &a.Change}, {attrSize, &a.Size}, {attrFileID, &a.FileID},
		{attrMaxRead, &a.maxRead}, {attrMaxWrite, &a.maxWrite},
	} {
		if present&hyper.bit != 0 {
			*hyper.into = values.Uint64()
		}
	}
	if present&attrOwner != 0 {
		a.owner = values.Text(maxName)
	}
	if present&attrGroup != 0 {
		a.group = values.Text(maxName)
	}
	if present&attrStored != 0 {
		a.Stored = values.Uint64()
	}
	for _, stamp := range []struct {
		bit  uint64
		into *time.Time
	}{{attrAccessed, &a.Accessed}, {attrChanged, &a.Changed}, {attrModified, &a.Modified}} {
		if present&stamp.bit != 0 {
			*stamp.into = time.Unix(int64(values.Uint64()), int64(values.Uint32()))
		}
	}
	if values.Err() != nil {
		d.Fail("fewer attribute values than the bitmap names")
	}
	return a
}
