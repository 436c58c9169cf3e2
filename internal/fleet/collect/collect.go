// Package collect finds the hosts' reports in files, folders, bundles and the output of clush or pdsh.
// What it cannot read becomes a host with no report: nothing is passed over in silence.
package collect

import (
	"bufio"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/bundle"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/fleet"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/input"
)

// Options says what to read.
type Options struct {
	// Inputs are files, folders and "-", which reads Stdin.
	Inputs []string
	Stdin  io.Reader
	// Expected names hosts that are listed even if no input mentions them.
	Expected []string
	// Judge turns a bundle's facts into a report.
	Judge func(...*facts.Host) *diagnosis.Report
}

// Read reads the inputs, or as much of them as it can before the context ends.
func Read(ctx context.Context, options Options) fleet.Roll {
	c := &collector{Options: options, head: bufio.NewReader(nil), buffer: make([]byte, 64<<10)}
	walker := input.Walker{Stdin: options.Stdin, Whole: bundle.Starts, FollowLinks: true, Visit: c.visit, Skipped: c.unreadable}
	for _, name := range options.Inputs {
		if err := walker.Walk(ctx, name); ctx.Err() != nil {
			break
		} else if err != nil {
			c.unreadable(name, errors.Unwrap(err))
		}
	}
	roll := callRoll(c.entries, options.Expected)
	if ctx.Err() != nil {
		roll.Incomplete, roll.Notes = true, append(roll.Notes, "Interrupted before the end of the input")
	}
	return roll
}

type collector struct {
	Options
	entries []entry
	// head and buffer serve one file after another.
	head   *bufio.Reader
	buffer []byte
}

func (c *collector) visit(f input.File) error {
	// A hidden file in a folder is a report that is still being written, or a desktop's litter.
	if f.Found && strings.HasPrefix(filepath.Base(f.Name), ".") {
		return nil
	}
	c.head.Reset(f)
	head, err := c.head.Peek(512)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	switch {
	case bundle.Starts(head):
		return c.judge(f.Name, bundle.Read)
	case strings.HasSuffix(f.Name, bundle.DocumentName):
		return c.judge(f.Name, bundle.Decode)
	case f.Found && bundle.Beside(f.Name):
		return nil
	}
	entries, err := readStream(f.Name, c.head, c.buffer)
	c.entries = append(c.entries, entries...)
	return err
}

func (c *collector) judge(source string, read func(io.Reader) (*bundle.Bundle, error)) error {
	saved, err := read(c.head)
	if err != nil {
		return err
	}
	report := c.Judge(saved.Hosts...)
	report.Facts, report.Checks, report.Tables, report.Measurements = nil, nil, nil, nil // thousands of reports are held at once
	c.entries = append(c.entries, entry{claimed: saved.Hosts[0].Name, source: source, report: report})
	return nil
}

func (c *collector) unreadable(name string, reason error) {
	if name == input.Stdin {
		name = stdinName
	}
	c.entries = append(c.entries, entry{source: name, problem: "its file cannot be read: " + reason.Error()})
}
