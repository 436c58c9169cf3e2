package verify

import (
	"regexp"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// What a client shows for a name that it cannot map: nobody on today's systems and on RHEL 7, and the
// kernel's own -2.
var (
	nobodyIDs   = []uint32{65534, 99, 1<<32 - 2}
	nobodyNames = []string{"nobody", "nogroup", "nfsnobody"}
)

// examineOwner asks the server who owns a file that an NFSv4 mount shows as nobody's.
func (e *engine) examineOwner(path string, state status) {
	ownerIsNobody, groupIsNobody := slices.Contains(nobodyIDs, state.owner), slices.Contains(nobodyIDs, state.group)
	below, onMount := e.belowMount(path)
	if !onMount || !strings.HasPrefix(e.target.Mount.Version, "4") || !ownerIsNobody && !groupIsNobody {
		return
	}
	ctx, cancel := e.clock.helperContext()
	defer cancel()
	for _, witness := range e.accessWitnesses() {
		owner, group, failure := witness.Owners(ctx, below)
		if failure != nil {
			continue
		}
		unmapped := facts.UnmappedOwner{Path: path}
		switch {
		case ownerIsNobody && namesSomebody(owner):
			unmapped.Name, unmapped.Domain, _ = strings.Cut(owner, "@")
		case groupIsNobody && namesSomebody(group):
			unmapped.Name, unmapped.Domain, _ = strings.Cut(group, "@")
			unmapped.IsGroup = true
		default:
			return
		}
		unmapped.LocalDomain = idMappingDomain(hosttree.Open("/"))
		e.result.Unmapped = &unmapped
		return
	}
}

func namesSomebody(owner string) bool {
	name, _, hasDomain := strings.Cut(owner, "@")
	return hasDomain && !slices.Contains(nobodyNames, strings.ToLower(name))
}

// idMappingDomain returns the Domain that idmapd.conf sets, or "" if the host goes by its DNS domain.
func idMappingDomain(tree *hosttree.Tree) (domain string) {
	setting := regexp.MustCompile(`(?im)^[ \t]*Domain[ \t]*=[ \t]*["']?([^\s"'#;]+)`)
	for _, name := range append([]string{"/etc/idmapd.conf"}, tree.List("/etc/idmapd.conf.d", "*.conf")...) {
		text, _ := tree.Read(name) // A missing file sets nothing.
		for _, match := range setting.FindAllStringSubmatch(text, -1) {
			domain = match[1]
		}
	}
	return domain
}
