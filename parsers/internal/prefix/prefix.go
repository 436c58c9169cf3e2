// Package prefix takes apart what stands before a message: quote marks, the prefixes of dmesg,
// syslog and the journal, and shell prompts. It uses no regular expressions on a log line, since
// every line of a large trace passes through it.
package prefix

import "strings"

// Kernel is the program of a line from the kernel's log.
const Kernel = "kernel"

// Parts is a line taken apart.
type Parts struct {
	// Raw is the line without quote marks and surrounding blanks, and Text without log prefixes too.
	Raw, Text string
	Indent    int
	// Quotes counts the levels of mail quoting.
	Quotes        int
	Host, Program string
	Stamp         Stamp
	// Logged says that the line had a log's prefix, so that it starts a message.
	Logged bool
}

// Split takes a line apart.
func (p *Parts) Split(line string) {
	*p = Parts{}
	text := trimLeft(line)
	for text != "" && text[0] == '>' {
		p.Quotes++
		line = strings.TrimPrefix(text[1:], " ")
		text = trimLeft(line)
	}
	p.Indent = len(line) - len(text)
	text = stripMarkup(trimRight(text))
	p.Raw, p.Text = text, text
	if text == "" {
		return
	}
	if p.Logged = p.cutLog(text) || p.cutLabelledLog(text); p.Logged {
		text = trimLeft(p.Text)
		p.Indent, p.Text = max(len(p.Text)-len(text)-1, 0), text
	}
}

var markup = []string{
	"{code}", "{noformat}", "[code]", "[/code]", "[CODE]", "[/CODE]", "<pre>", "</pre>", "<code>", "</code>",
}

// stripMarkup removes the marks that Markdown, forums and trackers put around output.
func stripMarkup(text string) string {
	if text == "" {
		return ""
	}
	if fence := strings.TrimLeft(text, "`~"); len(text)-len(fence) >= 3 && !strings.Contains(fence, " ") {
		return ""
	}
	if text[0] == '`' || strings.HasSuffix(text, "```") {
		return strings.Trim(text, "` ")
	}
	if last := text[len(text)-1]; len(text) > 1 && (last == '>' || last == ']' || last == '}' || text[0] == '<' ||
		text[0] == '{' || text[0] == '[' && text[1]|0x20 == 'c') {
		for _, mark := range markup {
			text = strings.TrimSuffix(strings.TrimPrefix(text, mark), mark)
		}
		return trimLeft(trimRight(text))
	}
	return text
}

// cutLog recognises a log's prefix at the very start of s.
func (p *Parts) cutLog(s string) bool {
	if s == "" {
		return false
	}
	switch first := s[0]; {
	case first == '[':
		return p.cutBracket(s[1:])
	case first == '<':
		return p.cutPriority(s)
	case first == '{':
		return p.cutJSON(s)
	case first == '-':
		_, isMark := CutJournalMark(s)
		return isMark
	case isDigit(first):
		return p.cutGrafana(s) || p.cutDatedLine(s) || p.cutKmsg(s) || p.cutBareSeconds(s)
	}
	return p.cutDatedLine(s) || p.cutLevel(s) || p.cutLoneTag(s)
}

// cutLabelledLog recognises a log line behind the host name of pdsh, the file name of grep, or a
// line number.
func (p *Parts) cutLabelledLog(s string) bool {
	if n := digits(s); n > 0 && n < len(s) {
		return p.cutLog(strings.TrimLeft(s[n:], ":- \t"))
	}
	label, rest, ok := strings.Cut(s, ":")
	if !ok || strings.ContainsAny(label, " \t[") {
		return false
	}
	if n := digits(rest); n > 0 && strings.HasPrefix(rest[n:], ":") {
		rest = rest[n+1:]
	}
	if !p.cutLog(trimLeft(rest)) {
		return false
	}
	if p.Host == "" && strings.HasPrefix(rest, " ") && IsHostName(label) {
		p.Host = label
	}
	return true
}

// IsHostName reports whether s could be the name or the IPv4 address of a host.
func IsHostName(s string) bool {
	for i := range len(s) {
		if c := s[i]; !isLetter(c) && !isDigit(c) && (i == 0 || c != '-' && c != '.' && c != '_') {
			return false
		}
	}
	return s != "" && digits(s) < len(s) && len(s) <= 253
}
