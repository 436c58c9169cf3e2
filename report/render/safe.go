package render

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Safe keeps text from logs, paths and peers from steering a terminal. It spells out control
// characters and those that reorder text, line breaks included.
func Safe(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			b.WriteByte(' ')
		case unicode.IsGraphic(r):
			b.WriteRune(r)
		case r < 0x100:
			fmt.Fprintf(&b, `\x%02x`, r)
		default:
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	return b.String()
}

// escapeInvisibleInJSON covers what encoding/json lets through, such as the one-character CSI.
func escapeInvisibleInJSON(encoded string) string {
	var b strings.Builder
	for _, r := range encoded {
		if r < unicode.MaxASCII || unicode.IsGraphic(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}
