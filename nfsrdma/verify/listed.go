package verify

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/digest"
)

// maxNamed bounds the files that a report names. The counts are exact.
const maxNamed = 1000

// listCheck is one pass over the files of a checksum list.
type listCheck struct {
	*engine
	tally facts.ListCheck
	// largest is the size of the largest file so far, up to which the mount has climbed.
	largest int64
	// firstBad holds the details of the first file that went wrong.
	firstBad *facts.Verification
}

// checkListed checks every listed file, if a directory was given with a list. It then ends the run.
func (e *engine) checkListed() error {
	if e.Checksum == "" || e.checksum != nil || e.File != "" {
		return nil
	}
	subject, err := e.inspect(e.Path)
	if err != nil || !subject.directory {
		return err
	}
	if e.list == nil {
		return e.decline(fmt.Sprintf("cannot read %s: %s", e.Checksum, e.result.Checksum.NotLoaded))
	}
	c := listCheck{engine: e, tally: facts.ListCheck{File: e.Checksum, Entries: len(e.list.Entries)}}
	c.tally.BadLines = len(e.list.Unread)
	if c.tally.BadLines > 0 {
		c.tally.FirstBadLine = e.list.Unread[0]
	}
	for _, entry := range e.list.Entries {
		if !c.check(entry) {
			break
		}
	}
	c.conclude()
	return errOver
}

// check reports whether the next file can be checked too.
func (c *listCheck) check(entry digest.Entry) bool {
	v := &c.result
	*v = facts.Verification{Slowest: v.Slowest, SizeLimit: v.SizeLimit, List: new(c.tally)}
	c.content = nil
	if past(c.clock.lastStart) {
		v.Stopped = facts.StopOutOfTime
		return false
	}
	path, size, problem, err := c.locate(entry)
	if err != nil {
		return false
	}
	if problem == "" {
		c.expect(entry.Preferring(c.lastMatched))
		c.read(path, size)
		problem = cmp.Or(v.BadInput, v.NotRun)
	}
	c.tally.Bytes += v.BytesRead
	switch {
	case v.Checksum.Mismatch(), len(v.Faults) > 0:
		c.tally.Wrong++
		c.tally.WrongFiles = appendNamed(c.tally.WrongFiles, path)
		c.firstBad = cmp.Or(c.firstBad, new(*v))
	case v.Checksum != nil && v.Checksum.Got != "":
		c.tally.Matched++
	case problem != "" || v.Changed:
		c.tally.Unread++
		unread := facts.UnreadFile{Path: path, Reason: cmp.Or(problem, "it changed while it was read")}
		c.tally.UnreadFiles = appendNamed(c.tally.UnreadFiles, unread)
	}
	if v.Hang != nil || v.Failed != nil || v.Stopped != "" && v.Stopped != facts.StopManyFaults || c.danger() != "" {
		return false
	}
	return c.discardFile() == nil
}

func appendNamed[T any](list []T, item T) []T {
	if len(list) == maxNamed {
		return list
	}
	return append(list, item)
}

// locate finds an entry's file in the directory. A name may count from there or from the list, or be the server's own.
func (c *listCheck) locate(entry digest.Entry) (path string, size int64, problem string, err error) {
	if entry.Name == "" {
		return c.Checksum, 0, "one of its lines names no file", nil
	}
	path, problem = entry.Name, "it lies outside "+c.Path
	tried := false
	for _, candidate := range c.places(entry) {
		below, err := filepath.Rel(c.Path, candidate)
		if err != nil || !filepath.IsLocal(below) {
			continue
		}
		operation := facts.Operation{Call: facts.CallStat, Path: candidate}
		found, err := call(c.engine, operation, func() (status, error) { return statPath(candidate) })
		switch mount := c.target.Mount; {
		case err != nil:
			return "", 0, "", err
		case found.is(syscall.EIO, syscall.ESTALE):
			return "", 0, "", c.fail(found.Operation)
		case found.Errno != 0 && !tried:
			path, problem, tried = candidate, found.reason(), true
		case found.Errno != 0:
		case !found.value.regular:
			return candidate, 0, "it is not a regular file", nil
		case mount != nil && mount.DeviceNumber != "" && mount.DeviceNumber != found.value.device:
			return candidate, 0, "it is on another file system", nil
		default:
			return candidate, found.value.size, "", nil
		}
	}
	return path, 0, problem, nil
}

func (c *listCheck) places(entry digest.Entry) (places []string) {
	for _, name := range entry.Names() {
		if !filepath.IsAbs(name) {
			places = append(places, filepath.Join(c.Path, name), filepath.Join(filepath.Dir(c.Checksum), name))
			continue
		}
		places = append(places, filepath.Clean(name))
		if mount := c.target.Mount; mount != nil {
			if below, exported := strings.CutPrefix(name, strings.TrimSuffix(mount.Export, "/")+"/"); exported {
				places = append(places, filepath.Join(mount.MountPoint, below))
			}
		}
	}
	return places
}

func (c *listCheck) read(path string, size int64) {
	if size == 0 {
		c.result.File, c.result.Origin = path, facts.FileGiven
		c.compareSums(digest.NewSums(c.checksum.Algorithms))
		return
	}
	steps := []func() error{func() error { return c.openExisting(path, facts.FileGiven) }}
	climbs := size > c.largest && c.largest <= maxTransfer
	if climbs {
		steps = append(steps, c.proveReads, c.climb)
	}
	steps = append(steps, c.readThrough)
	if c.firstBad == nil {
		steps = append(steps, c.crossCheck)
	}
	if runSteps(steps...) == nil && climbs {
		c.largest = size
	}
	c.noteChange()
}

// conclude leaves the details of what ended the pass, else of the first bad file, else the sum of all.
func (c *listCheck) conclude() {
	last := c.result
	switch {
	case last.Hang != nil || last.Failed != nil:
	case c.firstBad != nil:
		c.result = *c.firstBad
		c.result.Stopped = cmp.Or(last.Stopped, c.result.Stopped)
	default:
		c.result = facts.Verification{
			File: c.Path, Origin: facts.FileGiven, Size: c.tally.Bytes, BytesRead: c.tally.Bytes, NotRun: c.danger(),
			Stopped: last.Stopped, Overdue: last.Overdue, Slowest: last.Slowest, SizeLimit: last.SizeLimit,
		}
	}
	c.result.List = &c.tally
}
