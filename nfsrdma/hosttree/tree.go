// Package hosttree is hostfs for the observers of NFS. It knows the host's mount table, and touches no
// path on an NFS mount, where even lstat can hang.
package hosttree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/hostfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
)

// maxFileSize allows for the mountstats of many thousands of mounts.
const maxFileSize = 128 << 20

// ErrOnNFS is the reason that a path was left alone.
var ErrOnNFS = errors.New("it lies on an NFS mount or an automount point")

// Tree is a host's files. Names are absolute, as the host would see them.
type Tree struct {
	// Mounts is empty if the table could not be read, and MountsError then says why.
	Mounts      *Table
	MountsError error

	root string
	live bool
	// process is the one whose mounts were added to the table, or 0.
	process int
}

// Open reads the mount table of the tree at root, which is "/" for the running host.
func Open(root string) *Tree {
	t := &Tree{root: root, Mounts: &Table{}}
	lines, err := t.Lines("/proc/self/mountinfo")
	if err == nil {
		t.Mounts = newTable(lines, mountinfoLine)
	} else if lines, older := t.Lines("/proc/mounts"); older == nil {
		t.Mounts = newTable(lines, mountsLine)
	} else {
		t.MountsError = err
	}
	t.live = filepath.Clean(root) == "/"
	return t
}

// Reopen returns the same tree with its present mount table.
func (t *Tree) Reopen() *Tree { return OpenWith(t.root, t.process) }

// Live reports whether the tree is the running host's own.
func (t *Tree) Live() bool { return t.live }

// Resolve returns where a file really is. It follows links as if the tree's root were "/".
func (t *Tree) Resolve(name string) (string, error) {
	if !t.live {
		return hostfs.Resolve(t.root, name, nil)
	}
	return hostfs.Resolve(t.root, name, t.refuseNFS)
}

// Canonical returns a path as the mount table would spell it. It follows the links in it as far as the path
// exists and stays off NFS.
func (t *Tree) Canonical(name string) string {
	resolved, rest := "/", name
	for _, dir := range ancestors(name)[1:] {
		last := ""
		_, err := hostfs.Resolve(t.root, dir, func(next string) error {
			last = next
			return t.refuseNFS(next)
		})
		resolved, rest = last, name[len(dir):]
		if err != nil {
			break
		}
	}
	return path.Join(resolved, rest)
}

func (t *Tree) refuseNFS(name string) error {
	if holder := t.Mounts.Holder(name); holder != nil && (nfstext.IsNFS(holder.Type) || holder.Type == "autofs") {
		return ErrOnNFS
	}
	return nil
}

// Regular resolves a name that must be a regular file. A pipe or a device could block or never end.
func (t *Tree) Regular(name string) (string, error) {
	resolved, err := t.Resolve(name)
	if err != nil {
		return "", err
	}
	if info, err := os.Lstat(resolved); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", name)
	}
	return resolved, nil
}

// Read returns the content of a regular file.
func (t *Tree) Read(name string) (string, error) {
	resolved, err := t.Regular(name)
	if err != nil {
		return "", err
	}
	content, err := hostfs.ReadFile(resolved, maxFileSize)
	if err != nil {
		return "", &fs.PathError{Op: "read", Path: resolved, Err: err}
	}
	return string(content), nil
}

// Lines returns the lines of a file that are not blank, each ready to be quoted.
func (t *Tree) Lines(name string) ([]facts.Source, error) {
	text, err := t.Read(name)
	if err != nil {
		return nil, err
	}
	lines := make([]facts.Source, 0, strings.Count(text, "\n")+1)
	number := 0
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, facts.Source{Name: name, Line: number, Text: line})
		}
	}
	return lines, nil
}

// Value returns the content of a one-line file, or "" if it cannot be read.
func (t *Tree) Value(name string) string {
	text, _ := t.Read(name)
	return strings.TrimSpace(text)
}

// List returns the full names of a directory's entries that match a pattern, sorted.
func (t *Tree) List(dir, pattern string) []string {
	resolved, err := t.Resolve(dir)
	if err != nil {
		return nil
	}
	if info, err := os.Lstat(resolved); err != nil || !info.IsDir() {
		return nil
	}
	entries, _ := os.ReadDir(resolved)
	var names []string
	for _, entry := range entries {
		if matched, _ := path.Match(pattern, entry.Name()); matched {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	return names
}

// Stat describes a file, with the links to it followed.
func (t *Tree) Stat(name string) (fs.FileInfo, error) {
	resolved, err := t.Resolve(name)
	if err != nil {
		return nil, err
	}
	return os.Lstat(resolved)
}

// JoinContinued joins each line that ends in a backslash with the next.
func JoinContinued(lines []facts.Source) []facts.Source {
	var joined []facts.Source
	for _, line := range lines {
		last := len(joined) - 1
		if last >= 0 && len(joined[last].Text) < 1<<16 && strings.HasSuffix(joined[last].Text, `\`) {
			joined[last].Text = strings.TrimSuffix(joined[last].Text, `\`) + " " + line.Text
		} else {
			joined = append(joined, line)
		}
	}
	return joined
}
