package stream

import (
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/errnotext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/prefix"
)

// Mailers wrap between these columns.
const (
	narrowestWrap = 60
	widestWrap    = 100
	// mostWraps is how many further lines one line may have become.
	mostWraps = 6
)

// pastedLine is a line of the first block.
type pastedLine struct {
	prefix.Parts
	// width is its length as it was written, and spaced says that it ended in a blank.
	width  int
	spaced bool
	// padded says that an empty line followed, which only double spacing had put there.
	padded bool
}

// span is how many lines of the input these were.
func span(lines []pastedLine) int {
	n := len(lines)
	for i := range lines {
		if lines[i].padded {
			n++
		}
	}
	return n
}

// feedPaste feeds the first block of an input and returns the number of its last line. Whatever a person
// pasted fits in it, so every line is looked at, and those that were wrapped are joined again.
func (s *Stream) feedPaste(text string, linesBefore int) int {
	var window []pastedLine
	count := linesBefore + strings.Count(text, "\n")
	s.hosts.detectFanOut(text)
	s.hosts.edges.noteBlock([]byte(text))
	doubleSpaced := isDoubleSpaced(text)
	for number := linesBefore + 1; ; {
		for len(window) <= 2*mostWraps && text != "" {
			var raw string
			raw, text, _ = strings.Cut(text, "\n")
			line := s.splitPasted(raw)
			if next, rest, ok := strings.Cut(text, "\n"); doubleSpaced && ok && isEmpty(next) {
				line.padded, text = true, rest
			}
			window = append(window, line)
		}
		if len(window) == 0 {
			return count
		}
		s.line.Number = number
		used := s.feedPasted(window)
		number += span(window[:used])
		window = window[:copy(window, window[used:])]
	}
}

// isDoubleSpaced reports whether an empty line stands between nearly all others, as in some mail archives.
func isDoubleSpaced(text string) bool {
	apart, adjacent, afterText := 0, 0, false
	for line := range strings.Lines(text) {
		empty := isEmpty(line)
		if afterText && empty {
			apart++
		} else if afterText {
			adjacent++
		}
		afterText = !empty
	}
	return apart > 1 && adjacent*10 <= apart
}

func isEmpty(line string) bool { return strings.TrimLeft(line, "> \t\n") == "" }

func (s *Stream) splitPasted(raw string) pastedLine {
	line := pastedLine{width: len(strings.TrimRight(raw, " ")), spaced: strings.HasSuffix(raw, " ")}
	line.Split(strings.Clone(raw)) // A parser that keeps a word must not keep the block alive.
	if !line.Logged {
		s.hosts.cutFanOutName(&line.Parts)
	}
	return line
}

// feedPasted feeds the first of the lines and returns how many of them it was made of.
func (s *Stream) feedPasted(lines []pastedLine) int {
	if !lines[0].Logged {
		// The command that announces such names may have been the line before.
		s.hosts.cutFanOutName(&lines[0].Parts)
	}
	s.parts = lines[0].Parts
	p := &s.parts
	if s.feedStructure() {
		return 1
	}
	used := 1
	if p.Logged || isTraceRecord(p.Text) {
		for ; used <= mostWraps && s.continues(lines, used) && !s.startsMessage(lines[used-1], lines[used]); used++ {
			p.Raw += " " + lines[used].Text
		}
		if used > 1 {
			host := p.Host
			if p.Split(p.Raw); p.Host == "" {
				p.Host = host
			}
		}
	} else {
		s.hosts.noteHeading(p.Text)
	}
	p.Text = errnotext.English(p.Text)
	wrapped := p.Text
	for next := used; next < used+mostWraps && s.continues(lines, next); next++ {
		wrapped += " " + lines[next].Text
	}
	s.line.Joined = span(lines[:used]) - 1
	s.feed(wrapped, s.wokenBy(wrapped))
	s.line.Joined = 0
	return used
}

// wokenBy returns the formats that have a keyword in the text.
func (s *Stream) wokenBy(text string) formatSet {
	var woken formatSet
	s.findKeywords(text)
	for _, match := range s.matches {
		woken |= s.wakes[match.Index]
	}
	return woken
}

func (s *Stream) findKeywords(text string) {
	s.scratch = append(s.scratch[:0], text...)
	s.matches = s.keywords.Find(s.matches[:0], s.scratch)
}

// continues reports whether a mailer could have broken lines[i] off the line before it: that is so
// if its first word would not have fitted there.
func (s *Stream) continues(lines []pastedLine, i int) bool {
	if i >= len(lines) {
		return false
	}
	before, line := &lines[i-1], &lines[i]
	word, _, _ := strings.Cut(line.Text, " ")
	switch {
	case before.Raw == "", line.Text == "", line.Logged, line.Host != "", line.Quotes > before.Quotes:
		return false
	case isRule(line.Text), isRule(before.Text), ansibleHost(line.Text) != "":
		return false
	case strings.HasPrefix(word, "SUBSYSTEM="), strings.HasPrefix(word, "DEVICE="):
		return false // /dev/kmsg adds these to a record.
	case isInitStatus(line.Text):
		return true // An init script pads its line with blanks, so the width does not show the break.
	case !lines[0].Logged && strings.HasPrefix(lines[0].Text, word+" "):
		return false // Two messages of one driver.
	case before.width+1+len(word) <= narrowestWrap:
		return false
	case before.width > widestWrap && strings.Contains(before.Text, " "):
		return false
	case line.Indent > lines[0].Indent+1, isTraceRecord(line.Text), strings.HasPrefix(line.Text, "# "):
		return false
	}
	_, _, prompt := s.cutPrompt(line.Text)
	return !prompt
}

func isInitStatus(text string) bool { return text == "[FAILED]" || text == "[  OK  ]" }

// startsMessage reports whether a line that could continue a log line more likely stands alone.
func (s *Stream) startsMessage(before, line pastedLine) bool {
	if before.spaced || strings.HasSuffix(before.Raw, ":") || strings.HasSuffix(before.Raw, ",") {
		return false
	}
	word, _, _ := strings.Cut(line.Text, " ")
	// Short paragraphs of prose look double-spaced too, so such a line is only offered as the wrapped rest.
	if before.padded || isHeading(line.Text) || strings.HasSuffix(before.Raw, ".") {
		return true
	}
	if capital := 'A' <= line.Text[0] && line.Text[0] <= 'Z'; !capital && !strings.HasSuffix(word, ":") {
		return false
	}
	s.findKeywords(line.Text)
	for _, match := range s.matches {
		if int(match.Start) <= len(word)+1 {
			return true
		}
	}
	return false
}

var traceRecord = lazy.Regexp(`^.{1,24}-\d+ +(?:\( *[\d-]+\) +)?\[\d{3,}\] `)

// isTraceRecord recognises the start of a line of tracefs or trace-cmd.
func isTraceRecord(text string) bool {
	return strings.Contains(text, " [") && traceRecord().MatchString(text)
}
