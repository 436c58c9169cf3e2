// Package collect finds the hosts' reports in files, folders, bundles and the output of clush or pdsh.
// What it cannot read becomes a host with no report: nothing is passed over in silence.
package collect

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/input"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/fleet"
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

	// whole keeps the parts of a report that comparing many hosts has no use for.
	whole bool
}

// Read reads the inputs, or as much of them as it can before the context ends.
func Read(ctx context.Context, options Options) fleet.Roll {
	roll := callRoll(readEntries(ctx, options), options.Expected)
	if ctx.Err() != nil {
		roll.Incomplete, roll.Notes = true, append(roll.Notes, "Interrupted before the end of the input")
	}
	return roll
}

func readEntries(ctx context.Context, options Options) []entry {
	c := &collector{Options: options, buffer: make([]byte, 64<<10)}
	walker := input.Walker{
		Stdin: options.Stdin, Whole: bundle.Starts, FollowLinks: true, Visit: c.visit, Skipped: c.unreadable,
	}
	for _, name := range options.Inputs {
		if err := walker.Walk(ctx, name); ctx.Err() != nil {
			break
		} else if err != nil {
			c.unreadable(name, errors.Unwrap(err))
		}
	}
	return c.entries
}

type collector struct {
	Options
	entries []entry
	// buffer serves one file after another.
	buffer []byte
}

func (c *collector) visit(f input.File) error {
	// A hidden file in a folder is a report that is still being written, or a desktop's litter.
	if f.Found && (strings.HasPrefix(filepath.Base(f.Name), ".") || bundle.Beside(f.Name)) {
		return nil
	}
	saved, text, err := bundle.Sniff(f.Name, f)
	if err != nil {
		return err
	}
	if saved != nil {
		report := c.Judge(saved.Hosts...)
		if !c.whole { // Thousands of reports are held at once.
			report.Facts, report.Checks, report.Tables, report.Measurements = nil, nil, nil, nil
		}
		c.entries = append(c.entries, entry{claimed: saved.Hosts[0].Name, source: f.Name, report: report})
		return nil
	}
	entries, err := readStream(f.Name, text, c.buffer, c.whole)
	c.entries = append(c.entries, entries...)
	return err
}

func (c *collector) unreadable(name string, reason error) {
	if name == input.Stdin {
		name = stdinName
	}
	c.entries = append(c.entries, entry{source: name, problem: "its file cannot be read: " + reason.Error()})
}
