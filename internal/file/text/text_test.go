package text_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/text"
)

func TestByteOrderMarkDecides(t *testing.T) {
	for saved, want := range map[string]string{
		"":                               "",
		"a":                              "a",
		"né\r\n":                         "né\r\n",
		"\xef\xbb\xbfné\n":               "né\n",
		"\xff\xfen\x00\xe9\x00\n\x00":    "né\n",
		"\xfe\xff\x00n\x00\xe9\x00\n":    "né\n",
		"a Latin-1 file name: n\xe9\n":   "a Latin-1 file name: n\xe9\n",
		"a\n\x00\x00\x00\x00\x00\x00b\n": "a\n\x00\x00\x00\x00\x00\x00b\n",
	} {
		whole, err := text.Decode([]byte(saved))
		if err != nil || string(whole) != want {
			t.Errorf("Decode(%q) = %q, %v", saved, whole, err)
		}
		streamed, err := io.ReadAll(text.NewReader(iotest.OneByteReader(strings.NewReader(saved))))
		if err != nil || string(streamed) != want {
			t.Errorf("NewReader(%q) yields %q, %v", saved, streamed, err)
		}
	}
}

func TestWhatIsNoTextNamesTheCause(t *testing.T) {
	for saved, want := range map[string]error{
		"p\x00o\x00r\x00t\x00s\x00\n\x00":                                      text.ErrWide,
		"\x00p\x00o\x00r\x00t\x00s\x00\n":                                      text.ErrWide,
		"\xff\xfe\x00\x00p\x00\x00\x00o\x00\x00\x00r\x00\x00\x00t\x00\x00\x00": text.ErrWide,
		"\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x03\x00>\x00\x01":             text.ErrBinary,
		strings.Repeat("\x00", 1<<16) + "a log after copytruncate\n":           nil,
	} {
		_, err := text.Decode([]byte(saved))
		if !errors.Is(err, want) {
			t.Errorf("Decode(%.40q) fails with %v, want %v", saved, err, want)
		}
	}
}
