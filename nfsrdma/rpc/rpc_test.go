package rpc

import (
	"bytes"
	"errors"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

func words(w ...uint32) []byte { return xdr.Encoder{}.Uint32(w...) }

func TestCallsFollowRFC5531(t *testing.T) {
	user := Credentials{Machine: "abcde", UID: 1000, GID: 100, Groups: []uint32{4, 27}}
	if got, want := encodeCall(7, Call{Program: 100003, Version: 4}, user), words(7, 0, 2, 100003, 4, 0, 0, 0, 0, 0); !bytes.Equal(got, want) {
		t.Errorf("NULL is %x, want %x", got, want)
	}
	got := encodeCall(7, Call{Program: 100003, Version: 3, Procedure: 1, Args: words(9)}, user)
	if want := words(7, 0, 2, 100003, 3, 1, 1, 36, 0, 5, 0x61626364, 0x65000000, 1000, 100, 2, 4, 27, 0, 0, 9); !bytes.Equal(got, want) {
		t.Errorf("a call with AUTH_SYS is %x, want %x", got, want)
	}
	if many := (Credentials{Groups: make([]uint32, 40)}).encode(); len(many) != (5+16)*4 {
		t.Errorf("40 groups take %d bytes, though only 16 are allowed", len(many))
	}
}

func TestReplyHeaders(t *testing.T) {
	for want, reply := range map[Refusal][]byte{
		{Accept: VersionMismatch, Low: 3, High: 4}: words(7, 1, 0, 0, 0, 2, 3, 4),
		{Accept: GarbageArguments}:                 words(7, 1, 0, 2, 4, 99, 4),
		{Auth: AuthBadCredentials}:                 words(7, 1, 1, 1, 1),
	} {
		if got, ok := errors.AsType[*Refusal](decodeReplyHeader(xdr.NewDecoder(reply), 7)); !ok || *got != want {
			t.Errorf("%x: got %v, want %v", reply, got, &want)
		}
	}
	for _, reply := range [][]byte{nil, words(8, 1, 0, 0, 0, 0), words(7, 0, 0, 0, 0, 0), words(7, 1, 0, 0, 0), words(7, 1, 0, 0, 1<<31), words(7, 1, 1, 0, 2, 2)} {
		if err := decodeReplyHeader(xdr.NewDecoder(reply), 7); !errors.Is(err, xdr.ErrMalformed) {
			t.Errorf("%x: got %v, want it malformed", reply, err)
		}
	}
}

func TestDataInAWriteChunkMustCoverTheCount(t *testing.T) {
	for placed, sound := range map[int]bool{4: false, 5: true, 8: true} {
		reply := Reply{xdr.NewDecoder(words(5)), Answer{Direct: true, Placed: placed}, make([]byte, 5)}
		if n := reply.ReadData(); (reply.Err() == nil) != sound || sound && n != 5 {
			t.Errorf("%d bytes placed for a count of 5: %d, %v", placed, n, reply.Err())
		}
	}
}

func TestUniversalAddresses(t *testing.T) {
	for address, want := range map[string]uint16{"2001:db8::1.8.1": 2049, "::.78.80": 20048, "": 0, "::.256.1": 0, "8.1": 0} {
		if got := decodeUniversalPort(xdr.NewDecoder(xdr.Encoder{}.Text(address))); got != want {
			t.Errorf("%q: port %d, want %d", address, got, want)
		}
	}
}

func FuzzRecords(f *testing.F) {
	f.Add(words(4, 7, 1<<31|20, 1, 0, 0, 0, 0))
	f.Add(words(0xffffffff))
	f.Fuzz(func(t *testing.T, stream []byte) {
		const limit = 64
		record, _ := readRecord(bytes.NewReader(stream), nil, limit)
		if len(record) > limit {
			t.Errorf("a record of %d bytes", len(record))
		}
		if d := xdr.NewDecoder(record); decodeReplyHeader(d, 7) == nil {
			decodeUniversalPort(d)
		}
	})
}
