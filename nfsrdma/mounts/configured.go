package mounts

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// unitDirs are where systemd looks for units. The first that has a name wins.
var unitDirs = []string{
	"/etc/systemd/system", "/run/systemd/system", "/usr/local/lib/systemd/system",
	"/usr/lib/systemd/system", "/lib/systemd/system",
}

// configured returns the NFS mounts of fstab and of systemd's mount units, with what nfsmount.conf adds.
func configured(tree *hosttree.Tree) []facts.MountRequest {
	requests := readRequests(tree, fstab, nfstext.TableLine)
	for i := range requests {
		r := &requests[i]
		r.OnDemand = has(r.Options, "noauto") || has(r.Options, "x-systemd.automount")
		setVersionOfType(r, strings.Fields(r.Source.Text)[2])
	}
	requests = append(requests, unitRequests(tree)...)
	defaults := ReadDefaults(tree)
	for i := range requests {
		requests[i].MountPoint = tree.Canonical(requests[i].MountPoint)
		defaults.Apply(&requests[i])
	}
	return requests
}

// setVersionOfType spells out that the type nfs4 never falls back to NFSv3.
func setVersionOfType(r *facts.MountRequest, fsType string) {
	if fsType == "nfs4" && nfstext.Version(r.Options) == "" {
		r.Options["vers"] = "4"
	}
}

// Unmounted returns the configured NFS mounts that have nothing mounted on their mount point, one for each.
func Unmounted(tree *hosttree.Tree) []facts.MountRequest {
	mounted, automounted := map[string]bool{}, map[string]bool{}
	for _, e := range tree.Mounts.Entries {
		if e.Type == "autofs" {
			automounted[e.MountPoint] = true
		} else {
			mounted[e.MountPoint] = true
		}
	}
	var missing []facts.MountRequest
	index := map[string]int{}
	for _, r := range configured(tree) {
		r.OnDemand = r.OnDemand || automounted[r.MountPoint]
		i, listed := index[r.MountPoint]
		switch {
		case mounted[r.MountPoint]:
		case !listed:
			index[r.MountPoint] = len(missing)
			missing = append(missing, r)
		case missing[i].OnDemand && !r.OnDemand:
			missing[i] = r
		}
	}
	return missing
}

func unitRequests(tree *hosttree.Tree) []facts.MountRequest {
	var requests []facts.MountRequest
	var enabled map[string]bool
	seen := map[string]bool{}
	for _, file := range listUnitDirs(tree, "", "*.mount") {
		unit := path.Base(file)
		if seen[unit] {
			continue
		}
		seen[unit] = true
		r, isNFS := readUnit(tree, file)
		if !isNFS {
			continue
		}
		if enabled == nil {
			enabled = enabledMountUnits(tree)
		}
		r.OnDemand = !enabled[unit]
		requests = append(requests, r)
	}
	return requests
}

func listUnitDirs(tree *hosttree.Tree, subdirectory, pattern string) []string {
	var names []string
	for _, dir := range unitDirs {
		names = append(names, tree.List(path.Join(dir, subdirectory), pattern)...)
	}
	return names
}

// enabledMountUnits finds the links that "systemctl enable" makes.
func enabledMountUnits(tree *hosttree.Tree) map[string]bool {
	enabled := map[string]bool{}
	for _, dir := range slices.Concat(listUnitDirs(tree, "", "*.wants"), listUnitDirs(tree, "", "*.requires")) {
		for _, link := range tree.List(dir, "*.mount") {
			enabled[path.Base(link)] = true
		}
	}
	return enabled
}

// readUnit reads a mount unit and its drop-ins. A masked unit is a link to /dev/null, and gives nothing.
func readUnit(tree *hosttree.Tree, file string) (r facts.MountRequest, isNFS bool) {
	lines, err := tree.Lines(file)
	if err != nil {
		return r, false
	}
	dropIns := listUnitDirs(tree, path.Base(file)+".d", "*.conf")
	slices.SortStableFunc(dropIns, func(a, b string) int { return cmp.Compare(path.Base(a), path.Base(b)) })
	for _, dropIn := range slices.CompactFunc(dropIns, func(a, b string) bool { return path.Base(a) == path.Base(b) }) {
		more, _ := tree.Lines(dropIn)
		lines = append(lines, more...)
	}

	// No other section has these keys.
	values, sources := map[string]string{}, map[string]facts.Source{}
	for _, line := range hosttree.JoinContinued(lines) {
		key, value, _ := strings.Cut(line.Text, "=")
		key = strings.TrimSpace(key)
		values[key], sources[key] = strings.TrimSpace(value), line
	}
	if !nfstext.IsNFS(cmp.Or(values["Type"], "nfs")) {
		return r, false
	}
	quoted := cmp.Or(sources["Options"], sources["What"])
	r, isNFS = nfstext.NewRequest(values["What"], values["Where"], values["Options"], quoted)
	if isNFS {
		setVersionOfType(&r, values["Type"])
	}
	return r, isNFS
}
