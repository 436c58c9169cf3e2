package rpcrdma

import (
	"bytes"
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

const (
	protocolVersion = 1
	credits         = 1 // One call is in flight.

	typeMessage   = 0 // RDMA_MSG: the RPC message follows the header.
	typeNoMessage = 1 // RDMA_NOMSG: it travels in a chunk.
	typeError     = 4

	errorVersion = 1

	// HeaderSize is the size of a header without chunks.
	HeaderSize = 7 * xdr.Unit
	// writeChunkSize is what a Write chunk of one segment adds to it.
	writeChunkSize = 6 * xdr.Unit

	// defaultInline applies to a peer that announces nothing (RFC 8166, section 3.3.3).
	defaultInline = 1024
	// ownInline is what we announce, as Linux does. It is also the largest RDMA packet.
	ownInline = 4096
)

// privateDataStart is the magic number and version of RFC 8797.
var privateDataStart = []byte{0xf6, 0xab, 0x0e, 0x18, 1}

// privateData announces our inline sizes. Its flags stay clear: a user's memory region cannot be invalidated remotely.
func privateData() []byte {
	const size = ownInline/1024 - 1
	return append(bytes.Clone(privateDataStart), 0, size, size)
}

// inlineSizes returns how large a Send may be in each direction, given the server's private data.
func inlineSizes(peer []byte) (toServer, toClient int) {
	_, fields, found := bytes.Cut(peer, privateDataStart)
	if !found || len(fields) < 3 {
		return defaultInline, defaultInline
	}
	size := func(b byte) int { return min((int(b)+1)*1024, ownInline) }
	return size(fields[2]), size(fields[1])
}

// segment is registered memory that the server may reach. The zero segment stands for no chunk.
type segment struct {
	key     uint32
	length  int
	address uint64
}

func (s segment) appendTo(e xdr.Encoder) xdr.Encoder {
	return e.Uint32(s.key).Count(s.length).Uint64(s.address)
}

// header is the transport header of a call. Each chunk has one segment.
type header struct {
	xid uint32
	// call is a position-zero Read chunk, data a Write chunk and reply the Reply chunk.
	call, data, reply segment
}

func (h header) encode() xdr.Encoder {
	e := xdr.Encoder{}.Uint32(h.xid, protocolVersion, credits)
	if h.call.length > 0 {
		e = h.call.appendTo(e.Uint32(typeNoMessage, 1, 0))
	} else {
		e = e.Uint32(typeMessage)
	}
	e = e.Uint32(0)
	if h.data.length > 0 {
		e = h.data.appendTo(e.Uint32(1, 1))
	}
	e = e.Uint32(0)
	if h.reply.length > 0 {
		return h.reply.appendTo(e.Uint32(1, 1))
	}
	return e.Uint32(0)
}

// HeaderError is an RDMA_ERROR reply: the call arrived, and the server's transport would not take it.
type HeaderError struct{ Code uint32 }

func (e *HeaderError) Error() string {
	if e.Code == errorVersion {
		return "the server does not speak RPC-over-RDMA version 1 (ERR_VERS)"
	}
	return fmt.Sprintf("the server refused the call's RDMA buffers (ERR_CHUNK, code %d)", e.Code)
}

// received is a decoded reply.
type received struct {
	// inline is the RPC message, unless inReplyChunk bytes of it are in the Reply chunk.
	inline       []byte
	inReplyChunk int
	inWriteChunk int
}

// decodeReply reads the answer to h. No length that it returns exceeds the chunk that h offered.
func (h header) decodeReply(message []byte) (received, error) {
	d := xdr.NewDecoder(message)
	xid, version, _, kind := d.Uint32(), d.Uint32(), d.Uint32(), d.Uint32()
	if xid != h.xid {
		d.Fail("reply %#x does not belong to call %#x", xid, h.xid)
	}
	if kind == typeError {
		if code := d.Uint32(); d.Err() == nil {
			return received{}, &HeaderError{code}
		}
	}
	if version != protocolVersion || kind > typeNoMessage {
		d.Fail("RPC-over-RDMA version %d, message type %d", version, kind)
	}
	if d.Bool() {
		d.Fail("a Read list in a reply")
	}
	var r received
	for d.Bool() {
		r.inWriteChunk += decodeChunk(d, h.data.length-r.inWriteChunk)
	}
	if d.Bool() {
		r.inReplyChunk = decodeChunk(d, h.reply.length)
	}
	if kind == typeMessage {
		r.inline, r.inReplyChunk = d.Rest(), 0
	} else if r.inReplyChunk == 0 {
		d.Fail("neither an inline message nor a Reply chunk")
	}
	return r, d.Err()
}

// decodeChunk sums the bytes that the server says it wrote into a chunk of the given size.
func decodeChunk(d *xdr.Decoder, offered int) (written int) {
	for range d.Count(len(d.Rest()) / (4 * xdr.Unit)) {
		d.Skip(1)
		written += d.Count(offered - written)
		d.Skip(2)
	}
	return written
}
