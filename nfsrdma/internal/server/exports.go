package server

import (
	"fmt"
	"net"
	"net/netip"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

var refusals = []string{"nfs.export-denied", "nfs.export-missing", "nfs.access-denied", "nfs.stale-handle", "nfs.trace-denied", "nfs.trace-stale"}

func exportChecks() []diagnosis.Check {
	return []diagnosis.Check{{
		For: condition.ExportDenied, Weight: diagnosis.Weight{Confidence: diagnosis.Certain},
		Run: onServer(noExports),
	}, {
		For: condition.ExportDenied,
		Run: onServer(notExported),
	}}
}

func noExports(p *diagnosis.Pass, s *facts.Server) {
	if len(s.Exports) == 0 {
		if s.ExportList != nil && !stopped(s) {
			report(p, s, diagnosis.Sighting{Title: "nfsd on " + hostName(p.Host) + " exports nothing", Evidence: []facts.Source{*s.ExportList}})
		}
		return
	}
	table := diagnosis.Table{Title: "Exports", Columns: []string{"path", "clients", "options"}, Detail: true}
	for _, e := range s.Exports {
		table.Rows = append(table.Rows, []string{e.Path, e.Clients, strings.Join(e.Options, ",")})
	}
	if p.Show(table); s.ExportList != nil {
		p.Vouch("%s", units.Plural(len(s.Exports), "export"))
	}
}

func notExported(p *diagnosis.Pass, s *facts.Server) {
	if len(s.Exports) == 0 {
		return
	}
	for _, v := range visitors(p) {
		if access := v.probe().ExportOverRDMA; v.export == "" || v.works() || access != nil && access.Failure == nil {
			continue
		}
		offers := offersOf(s.Exports, v.export)
		from := v.from
		if own := v.leavesBy(); !from.IsValid() && own != nil && len(own.Addresses) == 1 {
			from = own.Addresses[0].Addr()
		}
		f := diagnosis.Sighting{Evidence: []facts.Source{v.source}}
		switch {
		case len(offers) == 0 && s.ExportList != nil:
			f.Title = fmt.Sprintf("%s is not among the exports of %s", v.export, hostName(p.Host))
			f.Explanation = "No export is that directory, above it or below it."
			f.Evidence = append(f.Evidence, s.Exports[0].Source)
		case len(offers) > 0 && from.IsValid() && !slices.ContainsFunc(offers, func(e facts.Export) bool { return mayAdmit(e.Clients, from) }):
			f.Title = fmt.Sprintf("%s is exported to %s, and not to %s", v.export, offers[0].Clients, from)
			f.Fix = []string{fmt.Sprintf("Add %s to the line of %s in /etc/exports, then load that:  exportfs -rav", from, offers[0].Path)}
			for _, e := range offers[:min(len(offers), 4)] {
				f.Evidence = append(f.Evidence, e.Source)
			}
		default:
			continue
		}
		p.Report(f)
	}
}

// offersOf returns the exports through which a path may be mounted. NFSv4 counts paths from the
// export with fsid=0, and lets a client mount the directories that lead to an export.
func offersOf(exports []facts.Export, wanted string) []facts.Export {
	within := func(inner, outer string) bool {
		return strings.HasPrefix(path.Clean("/"+inner)+"/", strings.TrimSuffix(path.Clean(outer), "/")+"/")
	}
	names := []string{wanted}
	for _, e := range exports {
		if slices.Contains(e.Options, "fsid=0") || slices.Contains(e.Options, "fsid=root") {
			names = append(names, path.Join(e.Path, wanted))
		}
	}
	return slices.DeleteFunc(slices.Clone(exports), func(e facts.Export) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return within(name, e.Path) || within(e.Path, name) })
	})
}

// mayAdmit gives names, wildcards and netgroups the benefit of the doubt: only the server can resolve them.
func mayAdmit(clients string, client netip.Addr) bool {
	host, mask, isNetwork := strings.Cut(clients, "/")
	network, err := netip.ParseAddr(strings.Trim(host, "[]"))
	if err != nil {
		return true
	}
	if client = client.WithZone("").Unmap(); !isNetwork {
		return network == client
	}
	length, err := strconv.Atoi(mask)
	if dotted, notDotted := netip.ParseAddr(mask); notDotted == nil {
		length, _ = net.IPMask(dotted.AsSlice()).Size()
	} else if err != nil {
		return true
	}
	return netip.PrefixFrom(network, length).Contains(client)
}
