package nfs

import (
	"context"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

const proc3FSStat = 18

// The attributes of a file system's room, as bits of a bitmap4.
const (
	attrFilesFree      = 1 << 22
	attrFilesTotal     = 1 << 23
	attrSpaceAvailable = 1 << 42
	attrSpaceTotal     = 1 << 44
)

// Space asks what df would show of the export. It is for after Attach.
func (c *Client) Space(ctx context.Context) (space facts.Space, err error) {
	switch d := c.dialect.(type) {
	case v3:
		err = d.do(ctx, c.root, rpc.Call{Procedure: proc3FSStat}, func(r *rpc.Reply) {
			space = decodeSpace3(r.Decoder)
		})
	case v4:
		wanted := appendBitmap(nil, attrFilesFree|attrFilesTotal|attrSpaceAvailable|attrSpaceTotal)
		ask := operation{opGetattr, wanted, func(r *rpc.Reply) { space = decodeSpace4(r.Decoder) }}
		err = d.do(ctx, rpc.Call{}, putFH(c.root), ask)
	}
	return space, err
}

func decodeSpace3(d *xdr.Decoder) (s facts.Space) {
	decodeOptionalAttributes3(d)
	s.Total = d.Uint64()
	d.Skip(2) // The free bytes, with those kept for root.
	s.Available, s.Inodes, s.FreeInodes = d.Uint64(), d.Uint64(), d.Uint64()
	return s
}

// decodeSpace4 leaves a total at 0 unless the server also says how much of it is free.
func decodeSpace4(d *xdr.Decoder) (s facts.Space) {
	present := decodeBitmap(d)
	if extra := present &^ (attrFilesFree | attrFilesTotal | attrSpaceAvailable | attrSpaceTotal); extra != 0 {
		d.Fail("attributes %#x that nobody asked for", extra)
	}
	values := xdr.NewDecoder(d.Opaque(rpc.SmallReply))
	pair := func(freeBit, totalBit uint64) (free, total uint64) {
		if present&freeBit != 0 {
			free = values.Uint64()
		}
		if present&totalBit != 0 {
			total = values.Uint64()
		}
		if present&freeBit == 0 {
			return 0, 0
		}
		return free, total
	}
	s.FreeInodes, s.Inodes = pair(attrFilesFree, attrFilesTotal)
	s.Available, s.Total = pair(attrSpaceAvailable, attrSpaceTotal)
	if values.Err() != nil {
		d.Fail("fewer attribute values than the bitmap names")
	}
	return s
}
