package mounts

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// masterMaps are the places of autofs's master map.
var masterMaps = []string{"/etc/auto.master", "/etc/autofs/auto.master", "/usr/etc/auto.master"}

// hostsMap is the built-in map that has each server's exports under the server's name.
const hostsMap = "-hosts"

// automountMap is a line of the master map.
type automountMap struct {
	tree *hosttree.Tree
	// directory is "/-" for a direct map, whose keys are whole paths.
	directory, name string
	options         []string
	source          facts.Source
}

// AutomountAt returns the NFS mount that autofs would make for a path, or nil. It reads only maps that are
// plain files, and so runs no program, asks no directory service and mounts nothing.
func AutomountAt(tree *hosttree.Tree, name string) *facts.MountRequest {
	var found *facts.MountRequest
	for _, m := range readMaster(tree) {
		for _, r := range m.requestsAt(path.Clean(name)) {
			if nfstext.IsWithin(name, r.MountPoint) && (found == nil || len(r.MountPoint) > len(found.MountPoint)) {
				found = &r
			}
		}
	}
	if found != nil {
		ReadDefaults(tree).Apply(found)
	}
	return found
}

// AutomountsOf returns the entries of autofs's maps that mount an export.
func AutomountsOf(tree *hosttree.Tree, export string) []facts.MountRequest {
	var found []facts.MountRequest
	defaults := ReadDefaults(tree)
	for _, m := range readMaster(tree) {
		for _, line := range m.entries() {
			keys := []string{mapFields(line.Text)[0]}
			if keys[0] == "*" {
				keys = strings.FieldsFunc(export, func(r rune) bool { return r == '/' })
			}
			for _, key := range keys {
				for _, r := range m.requests(line, key) {
					if path.Clean(r.Export) == path.Clean(export) {
						defaults.Apply(&r)
						found = append(found, r)
					}
				}
			}
		}
	}
	return found
}

func readMaster(tree *hosttree.Tree) []automountMap {
	var all []automountMap
	seen := map[string]bool{}
	for _, master := range masterMaps {
		for _, line := range readMap(tree, master, seen) {
			fields := mapFields(line.Text)
			if len(fields) < 2 {
				continue
			}
			m := automountMap{
				tree: tree, directory: tree.Canonical(path.Clean("/" + fields[0])), name: fields[1], source: line,
			}
			for rest := fields[2:]; len(rest) > 0; rest = rest[1:] {
				switch field := rest[0]; {
				case slices.Contains([]string{"-t", "--timeout", "-n", "--negative-timeout"}, field) && len(rest) > 1:
					rest = rest[1:]
				case !strings.HasPrefix(field, "--") && !strings.HasPrefix(field, "-D"): // These are the daemon's own.
					m.options = append(m.options, strings.TrimPrefix(field, "-"))
				}
			}
			all = append(all, m)
		}
	}
	return all
}

// readMap returns the entries of a map, with those of the maps that it includes in their place.
func readMap(tree *hosttree.Tree, name string, seen map[string]bool) []facts.Source {
	var files []string
	kind, location, typed := strings.Cut(name, ":")
	switch {
	case typed && kind == "dir":
		files = tree.List(location, "[^.]*.autofs")
	case typed && (kind == "file" || kind == "file,sun"):
		files = []string{location}
	case typed:
	case path.IsAbs(name):
		files = []string{name}
	default:
		files = []string{path.Join("/etc", name)}
	}
	var entries []facts.Source
	for _, file := range files {
		if seen[file] || isProgram(tree, file) {
			continue
		}
		seen[file] = true
		lines, _ := tree.Lines(file)
		lines = slices.DeleteFunc(lines, func(line facts.Source) bool { return line.Text[0] == '#' })
		for _, line := range hosttree.JoinContinued(lines) {
			switch fields := mapFields(line.Text); {
			case len(fields) == 0:
			case strings.HasPrefix(fields[0], "+"):
				entries = append(entries, readMap(tree, fields[0][1:], seen)...)
			default:
				entries = append(entries, line)
			}
		}
	}
	return entries
}

func isProgram(tree *hosttree.Tree, file string) bool {
	resolved, err := tree.Regular(file)
	if err != nil || slices.Contains(masterMaps, file) || strings.HasSuffix(file, ".autofs") {
		return false
	}
	info, err := os.Lstat(resolved)
	return err == nil && info.Mode()&0o100 != 0
}

// mapFields splits a line at the blanks that are not quoted or escaped, up to its comment.
func mapFields(text string) (fields []string) {
	var field []rune
	quoted, escaped := false, false
	for _, r := range text + " " {
		switch {
		case escaped:
			field, escaped = append(field, r), false
		case r == '\\':
			escaped = true
		case r == '"':
			quoted = !quoted
		case r == '#' && !quoted && field == nil:
			return fields
		case quoted || r != ' ' && r != '\t':
			field = append(field, r)
		case field != nil:
			fields, field = append(fields, string(field)), nil
		}
	}
	return fields
}

func (m automountMap) entries() []facts.Source { return readMap(m.tree, m.name, map[string]bool{}) }

// requestsAt returns the mounts of the entry that a path falls under.
func (m automountMap) requestsAt(name string) []facts.MountRequest {
	if m.directory == "/-" {
		var requests []facts.MountRequest
		for _, line := range m.entries() {
			if key := mapFields(line.Text)[0]; nfstext.IsWithin(name, key) {
				requests = append(requests, m.requests(line, key)...)
			}
		}
		return requests
	}
	below, inside := strings.CutPrefix(name, m.directory+"/")
	if !inside {
		return nil
	}
	key, rest, _ := strings.Cut(below, "/")
	if m.name == hostsMap {
		r, ok := nfstext.NewRequest(key+":/"+rest, name, strings.Join(m.options, ","), m.source)
		r.OnDemand, r.InMap = true, true
		if !ok {
			return nil
		}
		return []facts.MountRequest{r}
	}
	entries := m.entries()
	for _, wanted := range []string{key, "*"} {
		i := slices.IndexFunc(entries, func(line facts.Source) bool { return mapFields(line.Text)[0] == wanted })
		if i >= 0 {
			return m.requests(entries[i], key)
		}
	}
	return nil
}

// requests reads an entry, KEY [-OPTIONS] [/OFFSET [-OPTIONS]] LOCATION..., for one key.
// Of replicated servers it takes the first.
func (m automountMap) requests(line facts.Source, key string) (requests []facts.MountRequest) {
	top := path.Join(m.directory, key)
	if m.directory == "/-" {
		top = path.Clean(key)
	}
	common, own, offset, located := slices.Clone(m.options), []string{}, "", false
	for _, field := range mapFields(line.Text)[1:] {
		field = strings.ReplaceAll(field, "&", key)
		switch {
		case field[0] == '-' && offset == "" && !located:
			common = append(common, field[1:])
		case field[0] == '-':
			own = append(own, field[1:])
		case field[0] == '/':
			own, offset, located = nil, field, false
		case !located:
			located = true
			options := strings.Join(slices.Concat(common, own), ",")
			r, ok := nfstext.NewRequest(firstReplica(field), path.Join(top, offset), options, line)
			fsType, typed := r.Options["fstype"]
			if !ok || typed && !nfstext.IsNFS(fsType) || strings.Contains(field, "$") {
				continue
			}
			delete(r.Options, "fstype")
			setVersionOfType(&r, fsType)
			r.OnDemand, r.InMap = true, true
			if len(m.options) > 0 {
				r.Defaults = []facts.Source{m.source}
			}
			requests = append(requests, r)
		}
	}
	return requests
}

// firstReplica turns "a(5),b(6):/path" into "a:/path".
func firstReplica(location string) string {
	servers, export, _ := strings.Cut(location, ":/")
	if end := strings.IndexAny(servers, ",("); end >= 0 {
		return servers[:end] + ":/" + export
	}
	return location
}
