package hosttree

import (
	"cmp"
	"path"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
)

// Entry is a line of the mount table. Device and MountPoint are unescaped.
type Entry struct {
	id, parent string

	DeviceNumber string
	// Root is the directory of the file system that a bind mount shows.
	Root       string
	MountPoint string
	Type       string
	Device     string
	// Options are those of the mount and of its file system, in one list.
	Options string
	Source  facts.Source
}

// Table is the mount table.
type Table struct {
	Entries []Entry

	// children finds the mount that sits on a path inside another mount. The mounts whose parents
	// cannot be seen are the children of "".
	children map[place]*Entry
}

type place struct{ parent, path string }

// newTable skips a line that it cannot read, where procfs would lose the whole table.
func newTable(lines []facts.Source, read func(facts.Source) (Entry, bool)) *Table {
	entries := make([]Entry, 0, len(lines))
	for _, line := range lines {
		if e, ok := read(line); ok {
			entries = append(entries, e)
		}
	}
	return tableOf(entries)
}

func tableOf(entries []Entry) *Table {
	t := &Table{Entries: entries, children: make(map[place]*Entry, len(entries))}
	known := make(map[string]bool, len(entries))
	for i := range entries {
		known[entries[i].id] = true
	}
	for i := range t.Entries {
		e := &t.Entries[i]
		if !known[e.parent] || e.parent == e.id {
			e.parent = ""
		}
		t.children[place{e.parent, e.MountPoint}] = e
	}
	return t
}

func mountinfoLine(line facts.Source) (Entry, bool) {
	left, right, _ := strings.Cut(line.Text, " - ")
	mount, fs := strings.Fields(left), strings.SplitN(right, " ", 3)
	if len(mount) < 6 || len(fs) < 3 {
		return Entry{}, false
	}
	return Entry{
		id: mount[0], parent: mount[1], DeviceNumber: mount[2], Root: nfstext.Unescape(mount[3]),
		MountPoint: nfstext.Unescape(mount[4]), Type: fs[0], Device: nfstext.Unescape(fs[1]),
		Options: mount[5] + "," + fs[2], Source: line,
	}, true
}

// mountsLine reads /proc/mounts, for a copy that lacks mountinfo.
func mountsLine(line facts.Source) (Entry, bool) {
	f := strings.Fields(line.Text)
	if len(f) < 4 {
		return Entry{}, false
	}
	return Entry{
		Root: "/", Device: nfstext.Unescape(f[0]), MountPoint: nfstext.Unescape(f[1]), Type: f[2], Options: f[3], Source: line,
	}, true
}

// Holder returns the mount that an absolute path with no links in it lies on, or nil. It walks down
// the tree of mounts as the kernel would, so a mount that a later one hides is never the answer.
func (t *Table) Holder(name string) *Entry {
	var holder *Entry
	inside := ""
	for _, dir := range ancestors(path.Clean(name)) {
		// The count bounds the climb up a stack of mounts, in a damaged table that has a loop.
		for range t.Entries {
			above := cmp.Or(t.children[place{inside, dir}], t.orphanAt(dir, holder))
			if above == nil || above == holder {
				break
			}
			holder, inside = above, above.id
		}
	}
	return holder
}

// ByID returns the mount that has an ID of mountinfo, or nil.
func (t *Table) ByID(id string) *Entry {
	for i := range t.Entries {
		if e := &t.Entries[i]; id != "" && e.id == id {
			return e
		}
	}
	return nil
}

// orphanAt finds a mount whose parent is not in the table, unless the walk has already entered it.
func (t *Table) orphanAt(dir string, holder *Entry) *Entry {
	if holder != nil && holder.MountPoint == dir {
		return nil
	}
	return t.children[place{"", dir}]
}

// ancestors turns "/a/b" into "/", "/a" and "/a/b".
func ancestors(name string) []string {
	dirs := []string{"/"}
	for i := 2; i <= len(name); i++ {
		if i == len(name) || name[i] == '/' {
			dirs = append(dirs, name[:i])
		}
	}
	return dirs
}
