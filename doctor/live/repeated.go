package live

import (
	"path"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// sameMounts are mount points that one test serves. The first is the one to test.
type sameMounts []*facts.Mount

// groupRepeated joins the mounts of one export that share the kernel's state of its file system, and with it their
// options, connections and counters. Pods' volumes are joined even where each is another folder of it.
func groupRepeated(mounts []*facts.Mount) (groups []sameMounts) {
	type identity struct {
		device, export string
		// A mount that did not get the transport that it asked for has a finding of its own.
		thwarted bool
	}
	at := map[identity]int{}
	for _, m := range mounts {
		thwarted := m.Requested != nil && m.AskedForRDMA() != m.OverRDMA()
		ofExport := identity{m.DeviceNumber, path.Clean(m.Export), thwarted}
		ofPods := identity{m.DeviceNumber, "", thwarted}
		group, found := at[ofExport]
		if !found && isPodVolume(m) {
			group, found = at[ofPods]
		}
		if !found || m.DeviceNumber == "" {
			group = len(groups)
			groups = append(groups, nil)
		}
		groups[group] = append(groups[group], m)
		at[ofExport] = group
		if isPodVolume(m) {
			at[ofPods] = group
		}
	}
	for _, group := range groups {
		// A pod's mount may go in the middle of the run.
		if lasting := slices.IndexFunc(group, func(m *facts.Mount) bool { return !isPodVolume(m) }); lasting > 0 {
			group[0], group[lasting] = group[lasting], group[0]
		}
	}
	return groups
}

// isPodVolume goes by the names that a kubelet gives, wherever its own folder is.
func isPodVolume(m *facts.Mount) bool {
	_, below, found := strings.Cut(m.MountPoint, "/pods/")
	return found && (strings.Contains(below, "/volumes/") || strings.Contains(below, "/volume-subpaths/")) ||
		strings.Contains(m.MountPoint, "/plugins/kubernetes.io/")
}

func (s sameMounts) otherMountPoints() (points []string) {
	for _, m := range s[1:] {
		points = append(points, m.MountPoint)
	}
	return points
}
