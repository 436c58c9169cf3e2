// Package text turns the bytes of a user's file into UTF-8. A byte order mark decides the encoding.
// Without one the bytes stay as they are: nothing is guessed.
package text

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The reasons why decoded bytes are no text.
var (
	ErrBinary = errors.New("it is binary data, not text")
	ErrWide   = errors.New("it looks like UTF-16 without a byte order mark (BOM), or UTF-32: save it as UTF-8")
)

func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// NewReader decodes a stream. Pass the start of what it yields to [Check].
func NewReader(r io.Reader) io.Reader {
	const longestMark = 3
	buffered := bufio.NewReader(r)
	head, err := buffered.Peek(longestMark)
	if err != nil {
		return transform.NewReader(io.MultiReader(bytes.NewReader(head), failedReader{err}), decoder())
	}
	// Where the decoder has nothing to do, its copying in pieces of 4 KiB would only slow a large log down.
	decoded, _, _ := transform.Bytes(decoder(), head)
	if bytes.Equal(decoded, head) {
		return buffered
	}
	return transform.NewReader(buffered, decoder())
}

type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }

// Decode decodes a whole file, and fails as [Check] does. Line ends stay as they are.
func Decode(data []byte) ([]byte, error) {
	decoded, _, err := transform.Bytes(decoder(), data)
	if err != nil {
		return nil, err
	}
	return decoded, Check(decoded)
}

// Check says why the start of a decoded file is no text, or returns nil. Long runs of NUL bytes do
// not count, since a crash leaves them in logs.
func Check(decoded []byte) error {
	const (
		sample = 8 << 10
		// longestPadding is the number of NUL bytes beside an ASCII character in UTF-32.
		longestPadding = 3
	)
	var others, controls, padded, run int
	for _, c := range decoded {
		if c == 0 {
			run++
			continue
		}
		if run > 0 && run <= longestPadding {
			padded++
		}
		run = 0
		if c < ' ' && strings.IndexByte("\a\b\t\n\v\f\r\x1b", c) < 0 {
			controls++
		}
		others++
		if others == sample {
			break
		}
	}
	switch {
	case padded > 2 && padded*3 > others*2 && controls*25 <= others:
		return ErrWide
	case controls+padded > 2 && (controls+padded)*25 > others:
		return ErrBinary
	}
	return nil
}
