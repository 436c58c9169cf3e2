// Package parse is what a parser of one kind of text implements. The stream package does the rest:
// it decodes the input, strips prefixes, keeps hosts apart and skips lines that no parser wants.
package parse

import "github.com/nfsrdma-doctor/nfsrdma-doctor/facts"

// Format declares one kind of text. The list in parsers/formats.go registers it.
type Format struct {
	Name string
	// Keywords wake the parser: it is fed each line that contains one. They are literal, match
	// case, and have at least four bytes. Rare ones keep large logs fast.
	Keywords []string
	// Commands names programs whose command line counts as a prompt even when it was pasted
	// without one, such as "ibstat".
	Commands []string
	// New starts a parser for one host. It is called when that host first has a line for it.
	New func(*facts.Host) Parser
}

// Parser turns one host's lines into facts. It must keep bounded memory however long the input.
type Parser interface {
	// Feed receives every prompt and every line with a keyword. While it returns true it also
	// receives each following line of the host, blank ones too. The Line is reused after the
	// call; its strings may be kept. An input ends with an empty prompt for each host in it.
	Feed(*Line) (follow bool)
	// Finish is called once, after the last input.
	Finish()
}
