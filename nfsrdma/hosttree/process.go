package hosttree

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// RootOf returns the folder through which this host reaches the files that a process sees.
func RootOf(pid int) string { return fmt.Sprintf("/proc/%d/root", pid) }

// ProcessOf returns the process through whose root a path leads, or 0.
func ProcessOf(name string) int {
	rest, found := strings.CutPrefix(name, "/proc/")
	number, _, _ := strings.Cut(rest, "/")
	pid, err := strconv.Atoi(number)
	if !found || err != nil || pid <= 0 || !strings.HasPrefix(name+"/", RootOf(pid)+"/") {
		return 0
	}
	return pid
}

// OpenWith is Open with the mounts of a process added below its root, where a path reaches them from outside its
// mount namespace. With 0 it adds none.
func OpenWith(root string, pid int) *Tree {
	t := Open(root)
	if pid == 0 || t.MountsError != nil {
		return t
	}
	t.process = pid
	lines, err := t.Lines(fmt.Sprintf("/proc/%d/mountinfo", pid))
	if err != nil {
		t.MountsError = err
		return t
	}
	t.Mounts = t.Mounts.graft(RootOf(pid), newTable(lines, mountinfoLine))
	return t
}

// Process returns the process whose mounts the tree has besides the host's, or 0.
func (t *Tree) Process() int { return t.process }

// graft returns the table with another below a folder. A process in a chroot may list no mount for its root, so the
// folder gets one in any case.
func (t *Table) graft(dir string, other *Table) *Table {
	const mark = "other " // A process of our own namespace has our IDs.
	top := Entry{id: mark, MountPoint: dir, Root: "/", Type: "the process's own root"}
	if holder := t.Holder(dir); holder != nil {
		top.parent = holder.id
	}
	entries := append(slices.Clone(t.Entries), top)
	for _, e := range other.Entries {
		e.id, e.parent, e.MountPoint = mark+e.id, mark+e.parent, path.Join(dir, e.MountPoint)
		entries = append(entries, e)
	}
	return tableOf(entries)
}
