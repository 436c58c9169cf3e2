package render

import (
	"regexp"
	"strings"
)

// prose keeps text from being read as Markdown or HTML. Trackers make links, mentions and references
// of bare words too, even escaped ones, so such a word becomes code.
func prose(text string) string {
	words := strings.Fields(Safe(text))
	for i, word := range words {
		lower := strings.ToLower(word)
		if strings.Contains(lower, "://") || strings.Contains(lower, "www.") ||
			len(word) > 1 && strings.ContainsAny(word, "@#") {
			// The sentence's punctuation stays outside, and a bar ends a table's cell even in code.
			name := strings.TrimRight(word, ".,;")
			words[i] = codeSpan(strings.ReplaceAll(name, "|", "¦")) + word[len(name):]
			continue
		}
		words[i] = escapeMarkdown(word, i == 0)
	}
	return strings.Join(words, " ")
}

var listMarker = regexp.MustCompile(`^(\d+[.)]|[-+=#]+)$`)

func escapeMarkdown(word string, startsLine bool) string {
	var b strings.Builder
	for i, r := range word {
		insideWord := r == '_' && i > 0 && i < len(word)-1 && isAlphanumeric(word[i-1]) && isAlphanumeric(word[i+1])
		if !insideWord && strings.ContainsRune("\\`*_[]<>&|~$", r) ||
			startsLine && i == len(word)-1 && listMarker.MatchString(word) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

func isAlphanumeric(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// fenceFor returns at least that many backticks, and more than text has in a row.
func fenceFor(text string, least int) string {
	fence := strings.Repeat("`", least)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

func codeSpan(text string) string {
	text = Safe(text)
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

func codeBlock(indent string, lines ...string) string {
	if len(lines) == 0 {
		return ""
	}
	text := ""
	for _, line := range lines {
		text += indent + Safe(line) + "\n"
	}
	fence := indent + fenceFor(text, 3)
	return fence + "\n" + text + fence
}
