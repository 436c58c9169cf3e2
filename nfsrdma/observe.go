package nfsrdma

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/mounts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/server"
)

// Mounts returns every NFS mount, with its options, connections and counters. Root is "/" or a copy
// of a host's /proc, /sys and /etc. Like every observer here it touches no path on an NFS mount, so
// a dead server cannot hold it up, and it follows no link out of root.
func Mounts(root string) ([]facts.Mount, error) { return MountsWith(root, 0) }

// MountsWith is Mounts followed by those that a process sees, which are named /proc/PID/root/PATH.
func MountsWith(root string, pid int) ([]facts.Mount, error) {
	tree, err := openWithMounts(root, pid)
	if err != nil {
		return nil, err
	}
	return mounts.Observe(tree), nil
}

// Unmounted returns the NFS mounts of fstab and of systemd's units that have nothing mounted on their
// mount point. It returns none if the mount table cannot be read.
func Unmounted(root string) []facts.MountRequest {
	tree, err := openWithMounts(root, 0)
	if err != nil {
		return nil
	}
	return mounts.Unmounted(tree)
}

// RequestsFor returns the entries that would mount an export of any server: those of Unmounted, and then
// those of autofs's maps.
func RequestsFor(root, export string) []facts.MountRequest {
	tree := hosttree.Open(root)
	other := func(r facts.MountRequest) bool { return path.Clean(r.Export) != path.Clean(export) }
	return append(slices.DeleteFunc(mounts.Unmounted(tree), other), mounts.AutomountsOf(tree, export)...)
}

// AutomountAt returns the NFS mount that autofs would make for a path, or nil. It does not trigger it.
func AutomountAt(root, name string) *facts.MountRequest {
	return mounts.AutomountAt(hosttree.Open(root), name)
}

// ApplyDefaults adds to a request the options that nfsmount.conf has for it.
func ApplyDefaults(root string, r *facts.MountRequest) {
	mounts.ReadDefaults(hosttree.Open(root)).Apply(r)
}

// ObserveSecurity returns what the host has for mounts with Kerberos or TLS.
func ObserveSecurity(root string) facts.ClientSecurity {
	return mounts.ObserveSecurity(hosttree.Open(root))
}

func openWithMounts(root string, pid int) (*hosttree.Tree, error) {
	tree := hosttree.OpenWith(root, pid)
	if tree.MountsError != nil {
		return nil, fmt.Errorf("reading the mount table: %w", tree.MountsError)
	}
	return tree, nil
}

// WatchForStalls follows this host's mounts that have calls under way, for patience at most, and gives a
// Stall to those that make no progress. It sends nothing and touches no mount.
func WatchForStalls(ctx context.Context, watched []*facts.Mount, patience time.Duration) {
	if len(watched) > 0 {
		mounts.WatchForStalls(ctx, hosttree.OpenWith("/", hosttree.ProcessOf(watched[0].MountPoint)), watched, patience)
	}
}

// Location says which mount a path lies on.
type Location struct {
	MountPoint string
	// FileSystem is the mount's type. It is "autofs" where nothing is mounted until somebody looks.
	FileSystem string
	// Relative leads from the mount point to the path, and is "." for the mount point itself.
	Relative string
	// Mount is nil unless the file system is NFS. It holds what the mount table says; the entry of
	// Mounts that has this mount point and is not Covered has the counters too.
	Mount *facts.Mount
}

// Locate finds the mount that holds an absolute path with no symbolic links in it. It only compares
// the path with the mount table, so the path need not exist.
func Locate(root, name string) (Location, error) {
	if !path.IsAbs(name) {
		return Location{}, fmt.Errorf("%s is not an absolute path", name)
	}
	tree, err := openWithMounts(root, hosttree.ProcessOf(name))
	if err != nil {
		return Location{}, err
	}
	holder := tree.Mounts.Holder(name)
	if holder == nil {
		return Location{}, fmt.Errorf("no mount holds %s", name)
	}
	found := Location{
		MountPoint: holder.MountPoint, FileSystem: holder.Type,
		Relative: path.Join(".", strings.TrimPrefix(path.Clean(name), holder.MountPoint)),
	}
	if nfstext.IsNFS(holder.Type) {
		found.Mount = new(mounts.FromEntry(holder))
	}
	return found, nil
}

// ObserveClient returns how the host is set up to mount NFS.
func ObserveClient(root string) facts.Client { return mounts.ObserveClient(hosttree.Open(root)) }

// ObserveServer describes the host's NFS server, and returns nil if it is none.
func ObserveServer(root string) *facts.Server { return server.Observe(hosttree.Open(root)) }
