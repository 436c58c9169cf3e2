// Package parsers turns text into facts: kernel logs, traces and the output of programs, as people
// paste them. It needs no hint about the format, and its memory does not grow with the input.
package parsers

import (
	"io"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/logs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/signature"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/stream"
)

// Reader collects facts from any number of inputs.
type Reader struct{ stream *stream.Stream }

// NewReader returns a reader that knows every format, and the built-in signatures.
func NewReader() *Reader { return Rules{}.NewReader() }

// NewReader returns a reader that knows every format, and these signatures.
func (r Rules) NewReader() *Reader {
	return &Reader{stream.New(append(formats(), logs.Formats(signature.NewCatalogue(r.site))...))}
}

// Read parses one input. Findings quote it by its name. Lines that name no host are taken to be
// about host, which may be empty. After an error the facts read so far are kept.
func (r *Reader) Read(name, host string, text io.Reader) error {
	return r.stream.Read(name, host, text)
}

// Hosts ends the reading and returns the hosts of which something was learnt.
func (r *Reader) Hosts() []*facts.Host { return programs.Settle(r.stream.Finish()) }

// Parse returns the facts in one text.
func Parse(name, text string) ([]*facts.Host, error) {
	r := NewReader()
	err := r.Read(name, "", strings.NewReader(text))
	return r.Hosts(), err
}
