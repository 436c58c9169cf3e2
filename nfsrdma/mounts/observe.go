// Package mounts observes a host's NFS mounts and judges them.
package mounts

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

const (
	fstab = "/etc/fstab"
	utab  = "/run/mount/utab"
)

// Observe returns every NFS mount in the order of the mount table.
func Observe(tree *hosttree.Tree) []facts.Mount {
	var mounts []facts.Mount
	for i := range tree.Mounts.Entries {
		if e := &tree.Mounts.Entries[i]; nfstext.IsNFS(e.Type) {
			m := FromEntry(e)
			m.Covered = tree.Mounts.Holder(e.MountPoint) != e
			mounts = append(mounts, m)
		}
	}
	if mounts == nil {
		return nil
	}
	addStatistics(mounts, readStatistics(tree, len(mounts)))
	markOtherNetworks(mounts, tree)
	addStates(mounts, tree)
	// utab comes last and wins, because it holds what this very mount was given.
	addRequests(mounts, slices.Concat(configured(tree), readRequests(tree, utab, nfstext.UtabLine)))
	return mounts
}

// FromEntry returns what the mount table alone says of an NFS mount.
func FromEntry(e *hosttree.Entry) facts.Mount {
	m := nfstext.NewMount(e.Device, e.MountPoint, e.Source)
	m.DeviceNumber = e.DeviceNumber
	// Linux puts a bound subdirectory into the source and prints "/" here; kernels before 2.6.39 did the reverse.
	if e.Root != "/" && !strings.HasSuffix(m.Export, e.Root) {
		m.Export = path.Join(m.Export, e.Root)
	}
	options := nfstext.Options(e.Options)
	if _, readOnly := options["ro"]; readOnly {
		delete(options, "rw") // The mount and its file system each have a say, and either can forbid writing.
	}
	nfstext.SetOptions(&m, options)
	return m
}

func readRequests(
	tree *hosttree.Tree, name string, read func(facts.Source) (facts.MountRequest, bool),
) []facts.MountRequest {
	lines, _ := tree.Lines(name)
	var requests []facts.MountRequest
	for _, line := range lines {
		if r, ok := read(line); ok {
			requests = append(requests, r)
		}
	}
	return requests
}

func addRequests(mounts []facts.Mount, requests []facts.MountRequest) {
	byPath := byMountPoint(mounts)
	for i := range requests {
		r := &requests[i]
		for _, m := range byPath[r.MountPoint] {
			if nfstext.Fulfils(m, r) && (m.Requested == nil || r.Server == m.Server || r.Source.Name == utab) {
				nfstext.SetRequest(m, r)
			}
		}
	}
}

func byMountPoint(mounts []facts.Mount) map[string][]*facts.Mount {
	index := make(map[string][]*facts.Mount, len(mounts))
	for i := range mounts {
		index[mounts[i].MountPoint] = append(index[mounts[i].MountPoint], &mounts[i])
	}
	return index
}

// ObserveClient returns how the host is set up to mount NFS.
func ObserveClient(tree *hosttree.Tree) facts.Client {
	return facts.Client{MountHelper: findHelper(tree), Requests: configured(tree)}
}

// findHelper looks where libmount does. A copy that lacks the helper may simply lack all programs.
func findHelper(tree *hosttree.Tree) *bool {
	sure := tree.Live()
	dirs := []string{"/sbin", "/usr/sbin", "/sbin/fs.d", "/sbin/fs", "/usr/bin", "/run/current-system/sw/bin"}
	for _, dir := range dirs {
		_, err := tree.Resolve(dir + "/mount.nfs")
		if err == nil {
			return new(true)
		}
		sure = sure && errors.Is(err, fs.ErrNotExist)
	}
	if !sure {
		return nil
	}
	return new(false)
}
