// Package parsers turns text into facts: kernel logs, traces and the output of programs, as people
// paste them. It needs no hint about the format, and its memory grows with the hosts and
// their faults, not with the length of the input.
package parsers

import (
	"errors"
	"io"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/logs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/stream"
)

var errEnded = errors.New("the reading has ended")

// Reader collects facts from any number of inputs. [Rules.NewReader] makes one.
type Reader struct {
	// stream is nil once the reading has ended.
	stream *stream.Stream
	hosts  []*facts.Host
	quotes []facts.Source
}

// NewReader returns a reader that knows every format, and these signatures.
func (r Rules) NewReader() *Reader {
	return &Reader{stream: stream.New(append(formats(), logs.Formats(r.Catalogue())...))}
}

// Read parses one input. Findings quote it by its name. Lines that name no host are taken to be
// about host, which may be empty. After an error the facts read so far are kept.
func (r *Reader) Read(name, host string, text io.Reader) error {
	if r.stream == nil {
		return errEnded
	}
	return r.stream.Read(name, host, text)
}

// ReadFile is Read for one of several files, whose paths may tell their hosts apart, as node1/dmesg.txt and
// node2.log do.
func (r *Reader) ReadFile(path string, text io.Reader) error {
	if r.stream == nil {
		return errEnded
	}
	return r.stream.ReadFile(path, text)
}

// Hosts ends the reading and returns the hosts of which something was learnt.
func (r *Reader) Hosts() []*facts.Host {
	if r.stream != nil {
		r.quotes = r.stream.Quotes()
		r.hosts, r.stream = programs.Settle(r.stream.Finish()), nil
	}
	return r.hosts
}

// Quotes ends the reading and returns a few lines that NFS or RDMA software wrote, understood or not.
func (r *Reader) Quotes() []facts.Source {
	r.Hosts()
	return r.quotes
}

// Parse returns the facts in one text, by the built-in signatures.
func Parse(name, text string) ([]*facts.Host, error) {
	r := Rules{}.NewReader()
	err := r.Read(name, "", strings.NewReader(text))
	return r.Hosts(), err
}
