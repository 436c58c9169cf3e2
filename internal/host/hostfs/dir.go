// Package hostfs reads a host's files, live or from a copy that no link leads out of, and can give up
// on a read that blocks.
package hostfs

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// maxFileSize is far above the largest file read, modules.dep, and stops a tree's endless device file.
const maxFileSize = 16 << 20

// Dir is a directory of a host. In a copy, links resolve as if its root were "/".
type Dir struct {
	root string
	// name is the path as the host knows it, and disk where that lies on this machine.
	name, disk string
	watch      *watch
}

// Open returns the root directory of the running host ("/") or of a copy.
func Open(root string) Dir {
	if absolute, err := filepath.Abs(root); err == nil {
		root = absolute
	}
	return Dir{root: root, name: "/", disk: root}
}

// Live reports whether the files are the running kernel's.
func (d Dir) Live() bool { return d.root == "/" }

// Sub returns a directory below d, which need not exist.
func (d Dir) Sub(names ...string) Dir {
	name := path.Join(names...)
	d.name, d.disk = path.Join(d.name, name), d.resolve(name)
	return d
}

// resolve returns a path with no links in it that could leave the root, or "", which never opens.
func (d Dir) resolve(name string) string {
	switch {
	case d.disk == "":
		return ""
	case d.Live():
		return filepath.Join(d.disk, name)
	}
	resolved, _ := resolveFrom(d.root, path.Join("/", strings.TrimPrefix(d.disk, d.root)), name, nil)
	return resolved
}

func plainName(name string) bool { return name != ".." && !strings.Contains(name, "/") }

// Path returns the name of a file as the host knows it.
func (d Dir) Path(name string) string { return path.Join(d.name, name) }

// Source quotes a file as evidence.
func (d Dir) Source(name, text string) facts.Source {
	return facts.Source{Name: d.Path(name), Text: text}
}

// Read returns a file's content without surrounding space.
func (d Dir) Read(name string) (string, error) {
	content, err := d.Bytes(name)
	return strings.TrimSpace(string(content)), err
}

// Bytes returns a file's content.
func (d Dir) Bytes(name string) ([]byte, error) {
	d.Doing(d.Path(name))
	if d.disk != "" && plainName(name) { // few files are links, and the others need no resolving
		if content, err := ReadFile(filepath.Join(d.disk, name), maxFileSize); !errors.Is(err, syscall.ELOOP) {
			return content, err
		}
	}
	return readFile(d.resolve(name), 0, maxFileSize)
}

// Text returns a file's content, or "" if it cannot be read.
func (d Dir) Text(name string) string {
	text, _ := d.Read(name)
	return text
}

// Int returns the decimal or 0x number that a file holds, or nil.
func (d Dir) Int(name string) *int {
	value, err := strconv.ParseInt(d.Text(name), 0, 0)
	if err != nil {
		return nil
	}
	return new(int(value))
}

// Number is Int with 0 for a file that cannot be read.
func (d Dir) Number(name string) int {
	if value := d.Int(name); value != nil {
		return *value
	}
	return 0
}

// Value returns what follows "key=" in a file of such lines, such as uevent.
func (d Dir) Value(name, key string) string {
	for line := range strings.Lines(d.Text(name)) {
		if value, found := strings.CutPrefix(line, key+"="); found {
			return strings.Trim(value, "\"\n")
		}
	}
	return ""
}

// List returns the directory's entries in order.
func (d Dir) List() ([]string, error) {
	d.Doing(d.name)
	entries, err := os.ReadDir(d.disk)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

// Names is List with no entries for a directory that cannot be read.
func (d Dir) Names() []string {
	names, _ := d.List()
	return names
}

// Has reports whether a file or directory exists.
func (d Dir) Has(name string) bool {
	d.Doing(d.Path(name))
	_, err := os.Stat(d.resolve(name))
	return err == nil
}

// Link returns the last element of the target of a link in d, or "".
func (d Dir) Link(name string) string {
	if d.disk == "" || !plainName(name) {
		return ""
	}
	target, err := os.Readlink(filepath.Join(d.disk, name))
	if err != nil {
		return ""
	}
	return path.Base(target)
}

// Confined reports whether a library that knows nothing of the root, and follows links as the kernel
// does, stays inside the root when it opens the files in d.
func (d Dir) Confined() bool {
	if d.Live() {
		return true
	}
	followed, err := os.Stat(filepath.Join(d.root, d.name))
	if err != nil {
		return true // it will open nothing
	}
	if inside, err := os.Stat(d.disk); err != nil || !os.SameFile(inside, followed) {
		return false
	}
	entries, _ := os.ReadDir(d.disk)
	return !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Type()&fs.ModeSymlink != 0 })
}

// Root returns the directory that was opened, for libraries that take one. See Confined.
func (d Dir) Root() string { return d.root }
