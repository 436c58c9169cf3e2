// Package xdr encodes and decodes the few XDR types (RFC 4506) that an NFS reader needs.
package xdr

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// ErrMalformed is wrapped by every decoding error.
var ErrMalformed = errors.New("malformed reply")

// Unit is the size of an XDR word. Every item is padded to a multiple of it.
const Unit = 4

// Padded rounds n up to a whole number of words.
func Padded(n int) int { return (n + Unit - 1) &^ (Unit - 1) }

// Encoder is a message under construction. Like append, each method returns the longer message.
type Encoder []byte

// Uint32 appends each word.
func (e Encoder) Uint32(words ...uint32) Encoder {
	for _, word := range words {
		e = binary.BigEndian.AppendUint32(e, word)
	}
	return e
}

// Uint64 appends a hyper.
func (e Encoder) Uint64(v uint64) Encoder { return binary.BigEndian.AppendUint64(e, v) }

// Count appends a length or a number of items.
func (e Encoder) Count(n int) Encoder {
	return e.Uint32(uint32(n))
}

// Bool appends a boolean.
func (e Encoder) Bool(v bool) Encoder {
	if v {
		return e.Uint32(1)
	}
	return e.Uint32(0)
}

// Zeros appends n zero bytes, unpadded.
func (e Encoder) Zeros(n int) Encoder { return append(e, make([]byte, n)...) }

// Fixed appends bytes whose length both sides know.
func (e Encoder) Fixed(b []byte) Encoder { return append(e, b...).Zeros(Padded(len(b)) - len(b)) }

// Opaque appends bytes after their length.
func (e Encoder) Opaque(b []byte) Encoder { return e.Count(len(b)).Fixed(b) }

// Text appends a string.
func (e Encoder) Text(s string) Encoder { return e.Opaque([]byte(s)) }

// Decoder reads an untrusted message. After the first error every method returns zero,
// so a caller decodes a whole structure and checks Err once. It never allocates by a peer's count.
type Decoder struct {
	rest []byte
	err  error
}

// NewDecoder reads from message. The slices that it returns point into it.
func NewDecoder(message []byte) *Decoder { return &Decoder{rest: message} }

// Err returns the first error.
func (d *Decoder) Err() error { return d.err }

// Rest returns what has not been read.
func (d *Decoder) Rest() []byte { return d.rest }

// Fail marks the message as malformed, unless it already is.
func (d *Decoder) Fail(format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, args...))
		d.rest = nil
	}
}

// Fixed reads n bytes and their padding.
func (d *Decoder) Fixed(n int) []byte {
	if Padded(n) > len(d.rest) {
		d.Fail("%d bytes expected, %d left", Padded(n), len(d.rest))
		return nil
	}
	b := d.rest[:n:n]
	d.rest = d.rest[Padded(n):]
	return b
}

// Final is Fixed for the bytes that end a message, whose padding a server may leave out.
func (d *Decoder) Final(n int) []byte {
	if n > len(d.rest) || Padded(n) <= len(d.rest) {
		return d.Fixed(n)
	}
	b := d.rest[:n:n]
	d.rest = nil
	return b
}

// Skip passes over whole words.
func (d *Decoder) Skip(words int) { d.Fixed(words * Unit) }

// Uint32 reads a word.
func (d *Decoder) Uint32() uint32 {
	if b := d.Fixed(Unit); b != nil {
		return binary.BigEndian.Uint32(b)
	}
	return 0
}

// Uint64 reads a hyper.
func (d *Decoder) Uint64() uint64 {
	high := d.Uint32()
	return uint64(high)<<32 | uint64(d.Uint32())
}

// Bool reads a boolean, or the flag before an optional item. It is false after an error, which ends any list.
func (d *Decoder) Bool() bool { return d.Uint32() != 0 }

// Count reads a length or a number of items, which must not exceed limit.
func (d *Decoder) Count(limit int) int {
	n := d.Uint32()
	if int64(n) > int64(limit) {
		d.Fail("a count of %d where at most %d is allowed", n, limit)
		return 0
	}
	return int(n)
}

// Opaque reads at most limit bytes after their length.
func (d *Decoder) Opaque(limit int) []byte { return d.Fixed(d.Count(limit)) }

// Text reads a string of at most limit bytes.
func (d *Decoder) Text(limit int) string { return string(d.Opaque(limit)) }
