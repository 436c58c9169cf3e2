package changes

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/redact"
)

// matchNames works out which names of the two runs stand for the same thing.
func (p *pair) matchNames() {
	before, after := standIns(p.before), standIns(p.after)
	inBoth := func(name string) bool { return slices.Contains(after, name) }
	if len(before)+len(after) > 0 && !slices.ContainsFunc(before, inBoth) {
		p.disguised = true
		p.notes = append(p.notes,
			"The runs were not redacted with one --redact-key, so names and addresses were not compared")
	}
	first, second := p.before.Targets, p.after.Targets
	if len(first) != 1 || len(second) != 1 || first[0].Name == second[0].Name {
		return
	}
	p.renamed = map[string]string{first[0].Name: second[0].Name}
	if !p.disguised {
		p.notes = append(p.notes, fmt.Sprintf("%s of the first run is compared with %s", first[0].Name, second[0].Name))
	}
}

// nameAfter returns what the second run calls a mount of the first.
func (p *pair) nameAfter(name string) string { return cmp.Or(p.renamed[name], name) }

func sameName(name string) string { return name }

// standIns returns the names that --redact has made up.
func standIns(r *diagnosis.Report) []string {
	var names []string
	for _, target := range r.Targets {
		names = append(names, target.Name, target.Export)
	}
	if server := r.Inventory.Server; server != nil && len(server.Exports) > 0 {
		names = append(names, server.Exports[0].Path)
	}
	return slices.DeleteFunc(names, func(name string) bool { return !redact.HasStandIn(name) })
}
