package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/hostfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// space is what statfs tells. Free is what an ordinary user may take.
type space struct {
	size, free, inodes, freeInodes uint64
	readOnly                       bool
}

// full allows for the scraps that a file system cannot hand out.
func (s space) full() bool { return s.size > 0 && s.free < min(1<<20, s.size/100) }

// folder is an exported path, with what its entries say between them.
type folder struct {
	path     string
	writable bool
	// mountPoint must have a file system mounted on it, by the option of that name.
	mountPoint string
	source     facts.Source
}

func foldersOf(s *facts.Server) []*folder {
	var folders []*folder
	byPath := map[string]*folder{}
	for _, e := range s.Exports {
		f := byPath[e.Path]
		if f == nil {
			f = &folder{path: e.Path, source: e.Source}
			byPath[e.Path], folders = f, append(folders, f)
		}
		f.writable = f.writable || writable.isSet(e)
		f.mountPoint = cmp.Or(optionValue(e, "mountpoint"), f.mountPoint)
		if slices.Contains(e.Options, "mountpoint") {
			f.mountPoint = e.Path
		}
	}
	return folders
}

// folderInspector looks at exported folders. Its methods may block, and change nothing.
type folderInspector struct {
	tree    *hosttree.Tree
	root    string
	spaceOf func(string) (space, error)
	// unmounted has the lines of fstab that have nothing on their mount point, by that.
	unmounted map[string]facts.Source
}

// inspectFolders gives up on a file system that does not answer, and on all after the second.
func inspectFolders(
	ctx context.Context, tree *hosttree.Tree, s *facts.Server, spaceOf func(string) (space, error),
) (sound int, bad []facts.ExportFolder) {
	const mostHung = 2
	in := folderInspector{tree, cmp.Or(s.ExportRoot, "/"), spaceOf, unmountedInFstab(tree)}
	var hung []string
	for _, f := range foldersOf(s) {
		mountPoint := in.mountPointOf(path.Join(in.root, f.path))
		if slices.Contains(hung, mountPoint) {
			continue
		}
		found, err := unlessItHangs(ctx, f.path, func() *facts.ExportFolder { return in.inspect(f) })
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			hung = append(hung, mountPoint)
			found = &facts.ExportFolder{
				Trouble: facts.FolderHangs, Source: facts.Source{Name: "stat", Text: err.Error()},
			}
		}
		switch {
		case found == nil:
		case found.Trouble == "":
			sound++
		default:
			found.Path, found.MountPoint = f.path, cmp.Or(found.MountPoint, mountPoint)
			bad = append(bad, *found)
		}
		if len(hung) == mostHung {
			break
		}
	}
	return sound, bad
}

// unlessItHangs leaves look running if it takes too long.
func unlessItHangs[T any](ctx context.Context, what string, look func() T) (T, error) {
	return hostfs.Within(ctx, hostfs.Open("/"), func(d hostfs.Dir) T {
		d.Doing(what)
		return look()
	})
}

func unmountedInFstab(tree *hosttree.Tree) map[string]facts.Source {
	unmounted := map[string]facts.Source{}
	lines, _ := tree.Lines("/etc/fstab")
	for _, line := range lines {
		fields := strings.Fields(line.Text)
		if len(fields) < 4 || fields[0][0] == '#' || slices.Contains(strings.Split(fields[3], ","), "noauto") {
			continue
		}
		// The line itself may hold another file system's password.
		point := path.Clean(nfstext.Unescape(fields[1]))
		unmounted[point] = facts.Source{Name: line.Name, Line: line.Line, Text: point}
	}
	for _, mount := range tree.Mounts.Entries {
		delete(unmounted, mount.MountPoint)
	}
	return unmounted
}

func (in folderInspector) mountPointOf(name string) string {
	if holder := in.tree.Mounts.Holder(name); holder != nil {
		return holder.MountPoint
	}
	return ""
}

// missingMount returns the mount point on which the folder's file system should be, and what says so.
func (in folderInspector) missingMount(f *folder, name string) (string, facts.Source) {
	mounted := in.mountPointOf(name)
	if mounted == "" {
		return "", facts.Source{}
	}
	if f.mountPoint != "" {
		point := in.tree.Canonical(path.Join(in.root, f.mountPoint))
		if in.mountPointOf(point) != point {
			return point, f.source
		}
	}
	for dir := name; len(dir) > len(mounted); dir = path.Dir(dir) {
		if line, ok := in.unmounted[dir]; ok {
			return dir, line
		}
	}
	return "", facts.Source{}
}

// inspect returns nil for a folder that cannot be judged, such as one on NFS or one that this user may not reach.
func (in folderInspector) inspect(f *folder) *facts.ExportFolder {
	name := in.tree.Canonical(path.Join(in.root, f.path))
	resolved, err := in.tree.Resolve(name)
	if errors.Is(err, hosttree.ErrOnNFS) {
		return nil
	}
	if point, asked := in.missingMount(f, name); point != "" {
		return &facts.ExportFolder{Trouble: facts.FolderUnmounted, MountPoint: point, Source: asked}
	}
	var room space
	if err == nil {
		room, err = in.spaceOf(resolved)
	}
	troubled := func(trouble facts.FolderTrouble, text string) *facts.ExportFolder {
		return &facts.ExportFolder{Trouble: trouble, Source: facts.Source{Name: "statfs", Text: name + ": " + text}}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return troubled(facts.FolderMissing, "no such folder")
	case errors.Is(err, syscall.EIO):
		return troubled(facts.FolderFails, syscall.EIO.Error())
	case errors.Is(err, syscall.ENOTCONN): // a FUSE file system whose daemon has died
		return troubled(facts.FolderFails, syscall.ENOTCONN.Error())
	case err != nil:
		return nil
	case !f.writable || room.readOnly:
	case room.full():
		return troubled(facts.FolderFull,
			fmt.Sprintf("%s of %s bytes free", units.Count(room.free), units.Count(room.size)))
	case room.inodes > 0 && room.freeInodes == 0:
		return troubled(facts.FolderNoInodes, "all "+units.Count(room.inodes)+" inodes in use")
	}
	return &facts.ExportFolder{}
}

// folderFindings words each trouble. A title takes the export's path and the mount point.
var folderFindings = []struct {
	trouble   facts.FolderTrouble
	condition *diagnosis.Condition
	title     string
	severity  diagnosis.Severity
}{
	{facts.FolderUnmounted, condition.ExportFolderUnmounted,
		"{export} is exported, but {stored_mount} is not mounted", ""},
	{facts.FolderMissing, condition.ExportFolderMissing, "The exported folder {export} does not exist", ""},
	{facts.FolderFull, condition.DataFull, "The file system of the export {export} is full", ""},
	{facts.FolderNoInodes, condition.OutOfInodes, "The file system of the export {export} is out of inodes", ""},
	{facts.FolderFails, condition.ServerIOError, "The file system of the export {export} fails", ""},
	// A disk that spins up takes as long.
	{facts.FolderHangs, condition.DataFrozen, "The exported folder {export} does not answer", diagnosis.Warning},
}

func checkFolders(p *diagnosis.Pass, s *facts.Server) {
	found := inspection(s)
	if found.StuckPID != 0 {
		p.Report(diagnosis.Sighting{
			Condition: condition.DataFrozen,
			Title:     fmt.Sprintf("Process %d of an earlier run still waits for an exported folder", found.StuckPID),
		})
	}
	if found.SoundFolders > 0 && len(found.BadFolders) == 0 {
		p.Clear("%s in place, and none full", units.Plural(found.SoundFolders, "exported folder"))
	}
	concerned := concernedPaths(s)
	for _, kind := range folderFindings {
		folders := slices.DeleteFunc(slices.Clone(found.BadFolders), func(f facts.ExportFolder) bool {
			return f.Trouble != kind.trouble || !concerned[f.Path]
		})
		if len(folders) == 0 {
			continue
		}
		f := diagnosis.Sighting{Condition: kind.condition, Severity: kind.severity}
		f.Names = diagnosis.Names{"export": folders[0].Path, "stored_mount": folders[0].MountPoint}
		f.Title = f.Names.Fill(kind.title) + andMore(len(folders))
		for _, folder := range firstFew(folders) {
			f.Evidence = append(f.Evidence, folder.Source)
		}
		f.Evidence = slices.Compact(f.Evidence)
		report(p, s, f)
	}
	if len(found.BadFolders) > 1 {
		table := diagnosis.Table{Title: "Exported folders in trouble", Columns: []string{"path", "state"}, Detail: true}
		for _, folder := range found.BadFolders {
			table.Rows = append(table.Rows, []string{folder.Path, string(folder.Trouble)})
		}
		p.Show(table)
	}
}
