// Package hostcopy finds copies of hosts among the inputs of an analysis: sos archives, and trees
// with a /sys or a /proc. Each may be a folder or lie in a tar.
//
// A copy has two parts. The system's files are left to the observers of a live host, which take
// another root. Commands' output and logs are parsed as text, and fill in what the files do not say.
package hostcopy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/input"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

// Finder collects the copies that a walk passes. Close it afterwards.
type Finder struct {
	Rules parsers.Rules
	// Budget and Skipped are those of the walk.
	Budget  *input.Budget
	Skipped func(name string, reason error)

	scratch scratch
	copies  []*hostCopy
	// strays names the files that lay in no copy known at the time. A tar may list a copy's logs first.
	strays []string
}

type hostCopy struct {
	// prefix starts the input.File name of everything in the copy.
	prefix string
	isSos  bool
	// A copy has a dir of its own, or a stage.
	dir   string
	stage *stage
	// texts has a reader for each system log, as these repeat each other, and under "" one for all else.
	texts map[string]*parsers.Reader
	// wasRead has the texts that were parsed, and linked those that are links in a sos archive.
	wasRead, linked map[string]bool
	// tails names the texts of which sos kept only the end.
	tails []string
}

// Sift is an [input.Walker]'s: it takes the system's files, and what is of no use in a sos archive.
func (f *Finder) Sift(e input.Entry) (taken bool, err error) {
	if e.Member == nil {
		return f.siftOnDisk(e)
	}
	root, name, isSos, found := splitMember(e.Path)
	if !found {
		return false, nil
	}
	c, err := f.at(e.Archive + ":" + strings.TrimPrefix(root+"/", "/"))
	if err != nil {
		return true, err
	}
	c.isSos = c.isSos || isSos
	if !paths().observed.MatchString(name) {
		return c.passesOver(name, e), nil
	}
	if paths().bulk.MatchString(name) {
		return true, nil
	}
	if c.stage == nil {
		c.stage, err = f.scratch.newStage(f.Budget)
		if err != nil {
			return true, err
		}
	}
	err = c.stage.add(name, e.Member, e.Content)
	if errors.Is(err, errLargeFile) {
		f.Skipped(c.prefix+name, err)
		return true, nil
	}
	return true, err
}

func (f *Finder) siftOnDisk(e input.Entry) (taken bool, err error) {
	if c, name := f.holding(e.Path); c != nil {
		return paths().observed.MatchString(name) || !e.IsFolder && c.passesOver(name, e), nil
	}
	if !e.IsFolder || !isCopy(e.Path) {
		return false, nil
	}
	if isThisHost(e.Path) {
		return true, errors.New("it is this host, and no copy: run 'diagnose --passive'")
	}
	dir := path.Clean(e.Path)
	c, err := f.at(strings.TrimPrefix(dir+"/", "./"))
	if err != nil {
		return true, err
	}
	c.dir, c.isSos = dir, has(dir, sosCommands)
	return false, nil
}

// maxCopies bounds the copies in one run. Each has a survey and parsers of its own.
const maxCopies = 512

var errCopies = fmt.Errorf("%w: they hold more than %d sos archives or copied trees", input.ErrOverBudget, maxCopies)

func (f *Finder) at(prefix string) (*hostCopy, error) {
	for _, c := range slices.Backward(f.copies) {
		if c.prefix == prefix {
			return c, nil
		}
	}
	if len(f.copies) == maxCopies {
		return nil, errCopies
	}
	c := &hostCopy{
		prefix: prefix, texts: map[string]*parsers.Reader{}, wasRead: map[string]bool{}, linked: map[string]bool{},
	}
	f.copies = append(f.copies, c)
	return c, nil
}

// holding returns the copy that a file lies in, and the file's path there.
func (f *Finder) holding(file string) (*hostCopy, string) {
	for _, c := range slices.Backward(f.copies) {
		name, within := strings.CutPrefix(file, c.prefix)
		if within && (c.prefix != "" || fs.ValidPath(name)) {
			return c, name
		}
	}
	return nil, ""
}

// passesOver reports whether an entry outside the system's folders is not to be read as text.
func (c *hostCopy) passesOver(name string, e input.Entry) bool {
	if !c.isSos {
		return false
	}
	p, original := paths(), untailed(name)
	parsed := p.commands.MatchString(original) || p.logs.MatchString(original) || p.history.MatchString(original)
	if parsed && e.IsLink {
		c.linked[name] = true
	}
	return !parsed || e.IsLink
}

// Read parses a file if it lies in a copy.
func (f *Finder) Read(file input.File) (taken bool, err error) {
	c, name := f.holding(file.Name)
	if c == nil || !file.Found {
		f.strays = append(f.strays, file.Name)
		return false, nil
	}
	return true, f.read(c, name, file)
}

func (f *Finder) read(c *hostCopy, name string, file input.File) error {
	key, original := "", untailed(name)
	if paths().logs.MatchString(original) {
		key = original
	} else if parts := paths().history.FindStringSubmatch(original); parts != nil {
		key = parts[1]
	}
	if c.texts[key] == nil {
		c.texts[key] = f.Rules.NewReader()
	}
	c.wasRead[original] = true
	if original != name {
		c.tails = append(c.tails, original)
	}
	return c.texts[key].Read(name, "", file)
}

// Observer returns the facts in the system's files below root, completed by the function it is given.
type Observer func(ctx context.Context, root string, complete func(*facts.Host)) *facts.Host

// Hosts ends the search, and returns the host of each copy and any other that its texts speak of.
// rest are the hosts in the files that Read did not take, and come last.
func (f *Finder) Hosts(ctx context.Context, observe Observer, rest []*facts.Host) (hosts []*facts.Host) {
	for _, c := range f.copies {
		if !f.complete(ctx, c) {
			parsed := c.parsed()
			if len(parsed) > 0 {
				parsed[0].Gaps = append(parsed[0].Gaps, c.gaps(parsed[0])...)
			}
			hosts = append(hosts, parsed...)
			continue
		}
		others := c.parsed()
		if !slices.ContainsFunc(f.strays, func(name string) bool { return !strings.HasPrefix(name, c.prefix) }) {
			others, rest = append(others, rest...), nil
		}
		host := observe(ctx, c.dir, func(host *facts.Host) { others = merge(host, others) })
		host.Gaps, host.Collected = append(host.Gaps, c.gaps(host)...), dayOfSos(c.prefix)
		hosts = append(append(hosts, host), others...)
	}
	return append(hosts, rest...)
}

// complete reads what is left to read, and reports whether the copy has a tree for the observers.
func (f *Finder) complete(ctx context.Context, c *hostCopy) bool {
	if c.stage != nil {
		if c.dir = c.stage.finish(); !c.isSos && !isCopy(c.dir) {
			f.readStaged(ctx, c)
			return false
		}
	}
	if c.dir != "" && !has(c.dir, "proc/self/mountinfo") && !has(c.dir, "proc/mounts") {
		f.readMountStatistics(c)
	}
	return c.dir != ""
}

// readStaged serves members that looked like a part of a tree, and were alone.
func (f *Finder) readStaged(ctx context.Context, c *hostCopy) {
	nameOf := func(staged string) string { return c.prefix + strings.TrimPrefix(staged, c.dir+"/") }
	skipped := func(staged string, reason error) { f.Skipped(nameOf(staged), reason) }
	walker := input.Walker{Skipped: skipped, Visit: func(file input.File) error {
		return f.read(c, nameOf(file.Name), file)
	}}
	if err := walker.Walk(ctx, c.dir); err != nil {
		f.Skipped(c.prefix, cmp.Or(errors.Unwrap(err), err))
	}
}

// readMountStatistics serves a copy without a mount table, where the observers see no mounts.
func (f *Finder) readMountStatistics(c *hostCopy) {
	const name = "proc/self/mountstats"
	if info := lstat(c.dir, name); info == nil || !info.Mode().IsRegular() {
		return
	}
	if file, err := os.OpenInRoot(c.dir, name); err == nil {
		defer file.Close()
		if err := f.read(c, name, input.File{Reader: file}); err != nil {
			f.Skipped(c.prefix+name, err)
		}
	}
}

// counts says whether a text is missed if it is cut or absent. The logs of earlier boots are not, beside dmesg.
func (c *hostCopy) counts(name string) bool {
	return !c.wasRead[sosDmesg] || !paths().history.MatchString(name)
}

func (c *hostCopy) parsed() (hosts []*facts.Host) {
	for _, key := range slices.Sorted(maps.Keys(c.texts)) {
		hosts = append(hosts, c.texts[key].Hosts()...)
	}
	return hosts
}

// Close removes what was unpacked. It may be called again, and from any goroutine.
func (f *Finder) Close() { f.scratch.remove() }
