package rpcrdma

import (
	"bytes"
	"errors"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

func words(w ...uint32) []byte { return xdr.Encoder{}.Uint32(w...) }

func TestHeadersFollowRFC8166(t *testing.T) {
	chunk := segment{key: 0xaa, length: 4096, address: 1<<32 | 2}
	for h, want := range map[header][]byte{
		{xid: 7}:               words(7, 1, 1, 0, 0, 0, 0),
		{xid: 7, data: chunk}:  words(7, 1, 1, 0, 0, 1, 1, 0xaa, 4096, 1, 2, 0, 0),
		{xid: 7, reply: chunk}: words(7, 1, 1, 0, 0, 0, 1, 1, 0xaa, 4096, 1, 2),
		{xid: 7, call: chunk}:  words(7, 1, 1, 1, 1, 0, 0xaa, 4096, 1, 2, 0, 0, 0),
	} {
		if got := h.encode(); !bytes.Equal(got, want) {
			t.Errorf("%+v is %x, want %x", h, got, want)
		}
	}
}

func TestInlineSizes(t *testing.T) {
	linux := []byte{0xf6, 0xab, 0x0e, 0x18, 1, 0, 3, 3}
	if !bytes.Equal(privateData(), linux) {
		t.Errorf("our private data is %x", privateData())
	}
	for _, c := range []struct {
		peer               []byte
		toServer, toClient int
	}{
		{append(linux, make([]byte, 188)...), 4096, 4096},
		{[]byte{0xf6, 0xab, 0x0e, 0x18, 1, 1, 255, 1}, 2048, 4096},
		{make([]byte, 196), 1024, 1024},
		{linux[:7], 1024, 1024},
	} {
		if toServer, toClient := inlineSizes(c.peer); toServer != c.toServer || toClient != c.toClient {
			t.Errorf("%x: %d and %d, want %d and %d", c.peer, toServer, toClient, c.toServer, c.toClient)
		}
	}
}

var offer = header{xid: 7, data: segment{length: 100}, reply: segment{length: 50}}

func TestReplies(t *testing.T) {
	got, err := offer.decodeReply(words(7, 1, 64, 0, 0, 1, 2, 1, 97, 0, 0, 1, 0, 0, 0, 0, 0, 42))
	if err != nil || got.inWriteChunk != 97 || !bytes.Equal(got.inline, words(42)) {
		t.Errorf("a Write chunk with an unused segment: %+v, %v", got, err)
	}
	if got, err := offer.decodeReply(words(7, 1, 64, 1, 0, 0, 1, 1, 1, 24, 0, 0)); err != nil || got.inReplyChunk != 24 {
		t.Errorf("a Reply chunk: %+v, %v", got, err)
	}
	_, err = offer.decodeReply(words(7, 1, 64, 4, 2))
	if refusal, ok := errors.AsType[*HeaderError](err); !ok || refusal.Code != 2 {
		t.Errorf("ERR_CHUNK: %v", err)
	}
	for name, reply := range map[string][]byte{
		"another call's":        words(8, 1, 64, 0, 0, 0, 0),
		"more than was offered": words(7, 1, 64, 0, 0, 1, 2, 1, 60, 0, 0, 1, 60, 0, 0, 0, 0),
		"no message at all":     words(7, 1, 64, 1, 0, 0, 0),
		"a huge count":          words(7, 1, 64, 0, 0, 1, 0xffffffff),
		"an obsolete type":      words(7, 1, 64, 2, 0, 0, 0),
	} {
		if _, err := offer.decodeReply(reply); !errors.Is(err, xdr.ErrMalformed) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzReplies(f *testing.F) {
	f.Add(words(7, 1, 64, 1, 0, 1, 1, 1, 100, 0, 0, 0, 1, 1, 1, 50, 0, 0))
	f.Fuzz(func(t *testing.T, reply []byte) {
		got, _ := offer.decodeReply(reply)
		if got.inWriteChunk < 0 || got.inWriteChunk > offer.data.length || got.inReplyChunk < 0 || got.inReplyChunk > offer.reply.length {
			t.Errorf("%+v lies outside the chunks", got)
		}
	})
}
