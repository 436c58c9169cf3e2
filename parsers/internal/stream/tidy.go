package stream

import (
	"bytes"
	"html"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
)

// escapes matches a terminal's colour and title sequences, also as cat -v and rsyslog write them.
var escapes = lazy.Regexp(`(?:\x1b|\^\[|#033)(?:\[[0-9;?]*[A-Za-z]|\][^\a\x1b\n]*(?:\a|\x1b\\)|\([AB0])`)

var lookalikes = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		"\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\x00", "",
		"\u00a0", " ", "\u2002", " ", "\u2003", " ", "\u2007", " ", "\u2009", " ", "\u202f", " ", "\u3000", " ",
		"\ufeff", "", "\u200b", "", "\u200e", "", "\u00ad", "",
		"\u2018", "'", "\u2019", "'", "\u201c", `"`, "\u201d", `"`,
		"\u2010", "-", "\u2011", "-", "\u2013", "-", "\u2212", "-", "\u2026", "...")
})

// tidy undoes what a terminal or an editor does to text of any length. Every search of a block costs
// time, so what ends or starts a line (a carriage return, a run of zeros) is left to those who cut it.
func tidy(text []byte) []byte {
	if bytes.IndexByte(text, '\x1b') >= 0 {
		text = escapes().ReplaceAll(text, nil)
	}
	if bytes.Contains(text, []byte("\u00a0")) {
		text = bytes.ReplaceAll(text, []byte("\u00a0"), []byte{' '})
	}
	if bytes.IndexByte(text, '\n') < 0 {
		text = bytes.ReplaceAll(text, []byte{'\r'}, newline)
	}
	return text
}

// tidyPaste also undoes what only befalls text that a person copied, which is never long.
func tidyPaste(text []byte) string {
	if bytes.IndexByte(text, '\x1b') >= 0 || bytes.Contains(text, []byte("^[")) ||
		bytes.Contains(text, []byte("#033")) {
		text = escapes().ReplaceAll(text, nil)
	}
	if bytes.IndexByte(text, '&') >= 0 {
		text = []byte(html.UnescapeString(string(text)))
	}
	if slices.ContainsFunc(text, func(c byte) bool { return c >= utf8.RuneSelf || c == '\r' || c == 0 }) {
		text = []byte(lookalikes().Replace(string(text)))
	}
	if !utf8.Valid(text) {
		// Latin-1 has its non-breaking space in one byte. Other stray bytes carry nothing.
		text = bytes.ToValidUTF8(bytes.ReplaceAll(text, []byte{0xA0}, []byte{' '}), nil)
	}
	return string(text)
}
