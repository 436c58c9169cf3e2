package parse

import (
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/prefix"
)

// Line is one line of input, cleaned.
type Line struct {
	Input  string
	Number int
	// Joined counts the further lines that a mailer had made of this one, empty ones too.
	Joined int
	// Text is the message without quote marks, log prefixes and surrounding blanks. For a prompt it
	// is the command line. A log line that a mailer wrapped has been joined again.
	Text string
	// Wrapped is Text and the following lines that may be the rest of it, joined by blanks. Those
	// lines are still delivered. Match long lines against it, with no anchor at the end.
	Wrapped string
	// Indent counts the blanks and tabs before Text. Pastes often lose them.
	Indent int
	// Program is the tag of a syslog line, "kernel" for a line of dmesg, and otherwise empty.
	Program string
	// Prompt says that this line is a shell prompt, which ends the output of the command before.
	Prompt bool
	// Command is that of the host's last prompt, this line included. It is never nil, and is empty
	// before the first prompt. Each prompt has a Command of its own.
	Command *Command

	// Raw is the line with its log prefixes, as a finding quotes it.
	Raw   string
	Stamp prefix.Stamp
}

// At returns the time of the line. It allocates; Stamp.Uptime does not.
func (l *Line) At() facts.Moment { return l.Stamp.Moment() }

// Source quotes the line.
func (l *Line) Source() facts.Source { return Quote(l.Input, l.Number, l.Raw) }

// Quote makes a source that is short and does not hold on to the memory of the input.
func Quote(input string, number int, text string) facts.Source {
	const longest = 400
	if len(text) > longest {
		text = text[:longest] + "..."
	}
	return facts.Source{Name: input, Line: number, Text: strings.Clone(strings.ToValidUTF8(text, "?"))}
}
