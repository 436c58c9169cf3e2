package stream

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decode turns UTF-16, with or without a byte order mark, into UTF-8.
func decode(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	head, err := buffered.Peek(512)
	if err != nil && err != io.EOF {
		return io.MultiReader(bytes.NewReader(head), failingReader{err})
	}
	var zeros [2]int
	for i, c := range head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	mostly := func(parity int) bool { return zeros[parity] > len(head)/3 && zeros[1-parity] <= len(head)/50 }
	switch {
	case bytes.HasPrefix(head, []byte{0xFF, 0xFE}), mostly(1):
		return transform.NewReader(buffered, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder())
	case bytes.HasPrefix(head, []byte{0xFE, 0xFF}), mostly(0):
		return transform.NewReader(buffered, unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder())
	}
	return buffered
}

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }

// looksBinary judges the start of an input. Runs of zeros do not count: a crash leaves them in logs.
func looksBinary(text []byte) bool {
	text = text[:min(len(text), 8<<10)]
	controls, zeros := 0, 0
	for i, c := range text {
		switch {
		case c == 0 && i > 0 && text[i-1] == 0:
			zeros++
		case c < ' ' && strings.IndexByte("\a\b\t\n\v\f\r\x1b", c) < 0:
			controls++
		}
	}
	rest := len(text) - zeros
	return controls > 2 && controls*25 > rest || zeros > 0 && rest == 1
}

// escapes matches a terminal's colour and title sequences, also as cat -v and rsyslog write them.
var escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\x1b|\^\[|#033)(?:\[[0-9;?]*[A-Za-z]|\][^\a\x1b\n]*(?:\a|\x1b\\)|\([AB0])`)
})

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

var entities = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("&gt;", ">", "&lt;", "<", "&amp;", "&", "&quot;", `"`, "&#39;", "'", "&nbsp;", " ")
})

// tidyPaste also undoes what only befalls text that a person copied, which is never long.
func tidyPaste(text []byte) string {
	if bytes.IndexByte(text, '\x1b') >= 0 || bytes.Contains(text, []byte("^[")) || bytes.Contains(text, []byte("#033")) {
		text = escapes().ReplaceAll(text, nil)
	}
	if slices.ContainsFunc(text, func(c byte) bool { return c >= utf8.RuneSelf || c == '\r' || c == 0 }) {
		text = []byte(lookalikes().Replace(string(text)))
	}
	if !utf8.Valid(text) {
		// Latin-1 has its non-breaking space in one byte. Other stray bytes carry nothing.
		text = bytes.ToValidUTF8(bytes.ReplaceAll(text, []byte{0xA0}, []byte{' '}), nil)
	}
	return entities().Replace(string(text))
}
