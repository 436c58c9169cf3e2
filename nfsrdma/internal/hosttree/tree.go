// Package hosttree reads the files of a host, or of a copy of its /proc, /sys and /etc, without
// leaving the copy and without touching a path on an NFS mount, where even lstat can hang.
package hosttree

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/nfstext"
)

const (
	maxLinks    = 40 // as in the kernel
	maxFileSize = 128 << 20
)

// ErrOnNFS is the reason that a path was left alone.
var ErrOnNFS = errors.New("it lies on an NFS mount or an automount point")

// Tree is a host's files. Names are absolute, as the host would see them.
type Tree struct {
	// Mounts is empty if the table could not be read, and MountsError then says why.
	Mounts      *Table
	MountsError error

	root string
	live bool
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

// Live reports whether the tree is the running host's own.
func (t *Tree) Live() bool { return t.live }

// Resolve returns where a file really is. It follows links as if the tree's root were "/".
func (t *Tree) Resolve(name string) (string, error) {
	at, rest, links := "/", name, 0
	for rest != "" {
		var step string
		step, rest, _ = strings.Cut(rest, "/")
		next := path.Join(at, step)
		if next == at {
			continue
		}
		if t.mayHang(next) {
			return "", fmt.Errorf("%s: %w", name, ErrOnNFS)
		}
		target, err := os.Readlink(filepath.Join(t.root, next))
		switch {
		case errors.Is(err, syscall.EINVAL): // not a link
			at = next
			continue
		case err != nil:
			return "", err
		case links == maxLinks:
			return "", &fs.PathError{Op: "open", Path: name, Err: syscall.ELOOP}
		case path.IsAbs(target):
			at = "/"
		}
		rest, links = target+"/"+rest, links+1
	}
	return filepath.Join(t.root, at), nil
}

func (t *Tree) mayHang(name string) bool {
	if !t.live {
		return false
	}
	holder := t.Mounts.Holder(name)
	return holder != nil && (nfstext.IsNFS(holder.Type) || holder.Type == "autofs")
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
	file, err := os.Open(resolved)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var text strings.Builder
	_, err = io.Copy(&text, io.LimitReader(file, maxFileSize))
	return text.String(), err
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
