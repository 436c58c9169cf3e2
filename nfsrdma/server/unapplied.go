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

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// unappliedExports needs both a difference and an edit since the last load: exports are also made and withdrawn
// by hand, and exportfs leaves etab alone after an edit that changes nothing.
func unappliedExports(ctx context.Context, tree *hosttree.Tree, s *facts.Server) []facts.ExportChange {
	if !running(s) || !editedSinceLoaded(tree) {
		return nil
	}
	changes, _ := unlessItHangs(ctx, "/etc/exports", func() []facts.ExportChange {
		return compareExports(configuredExports(tree, s), s.Exports)
	})
	if tree.List("/etc/corosync", "corosync.conf") != nil { // a cluster's exports are in no file
		changes = slices.DeleteFunc(changes, func(c facts.ExportChange) bool { return c.Kind == "removed" })
	}
	return changes
}

// editedSinceLoaded is false if a file cannot be read, since its exports would seem to have been removed.
func editedSinceLoaded(tree *hosttree.Tree) bool {
	loaded, err := tree.Stat(etab)
	if err != nil {
		return false
	}
	edited := false
	for _, name := range exportsFiles(tree) {
		if _, err := tree.Read(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return false
		}
		info, err := tree.Stat(name)
		edited = edited || err == nil && info.ModTime().After(loaded.ModTime())
	}
	return edited
}

// configuredExports spells the paths as etab does, with the links followed.
func configuredExports(tree *hosttree.Tree, s *facts.Server) []facts.Export {
	inEffect := map[string]bool{}
	for _, e := range s.Exports {
		inEffect[e.Path] = true
	}
	root := cmp.Or(s.ExportRoot, "/")
	exports := exportsIn(configuredLines(tree))
	for i, e := range exports {
		if !inEffect[e.Path] {
			exports[i].Path = path.Join("/",
				strings.TrimPrefix(tree.Canonical(path.Join(root, e.Path)), path.Clean(root)))
		}
	}
	return exports
}

func compareExports(configured, inEffect []facts.Export) []facts.ExportChange {
	type key struct{ path, clients string }
	keyOf := func(e facts.Export) key { return key{e.Path, strings.ToLower(e.Clients)} }
	loaded, seen := map[key]facts.Export{}, map[key]bool{}
	for _, e := range inEffect {
		loaded[keyOf(e)] = e
	}
	var changes []facts.ExportChange
	var added []facts.Export
	for _, e := range configured {
		switch old, isLoaded := loaded[keyOf(e)]; {
		case seen[keyOf(e)]: // exportfs keeps the first of two
		case !isLoaded:
			added = append(added, e)
		case !hasOptionsByFlavour(e) && mainOptions(e) != mainOptions(old):
			changes = append(changes, facts.ExportChange{Kind: "changed", Export: e})
		}
		seen[keyOf(e)] = true
	}
	removed := slices.DeleteFunc(slices.Clone(inEffect), func(e facts.Export) bool { return seen[keyOf(e)] })
	for _, e := range added {
		alias := slices.IndexFunc(removed, func(old facts.Export) bool {
			return old.Path == e.Path && mayBeOneClient(old.Clients, e.Clients)
		})
		if alias >= 0 {
			removed = slices.Delete(removed, alias, alias+1)
			continue
		}
		changes = append(changes, facts.ExportChange{Kind: "added", Export: e})
	}
	for _, e := range removed {
		changes = append(changes, facts.ExportChange{Kind: "removed", Export: e})
	}
	return changes
}

// hasOptionsByFlavour is true of "sec=krb5,rw,sec=sys,ro", which etab has in an order of its own.
func hasOptionsByFlavour(e facts.Export) bool {
	return strings.Count(","+strings.Join(e.Options, ","), ",sec=") > 1
}

// mayBeOneClient allows for exportfs's writing a host under another of its names.
func mayBeOneClient(a, b string) bool {
	first, firstIsNetwork := parseNetwork(a)
	second, secondIsNetwork := parseNetwork(b)
	if firstIsNetwork && secondIsNetwork {
		return first == second
	}
	return !strings.ContainsAny(a+b, "/*?@[")
}

func checkExportsApplied(p *diagnosis.Pass, s *facts.Server) {
	changes := inspection(s).Unapplied
	if len(changes) == 0 {
		return
	}
	first := changes[0]
	f := diagnosis.Sighting{
		Title: fmt.Sprintf("The exports were edited and not applied: %s for %s was %s%s",
			first.Export.Path, first.Export.Clients, first.Kind, andMore(len(changes))),
	}
	for _, change := range firstFew(changes) {
		f.Evidence = append(f.Evidence, change.Export.Source)
	}
	f.Evidence = slices.Compact(f.Evidence)
	report(p, s, f)
}
