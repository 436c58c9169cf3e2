package server

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

func checkExportList(p *diagnosis.Pass, s *facts.Server) {
	if len(s.Exports) == 0 {
		if s.ExportList != nil && !stopped(s) {
			report(p, s, diagnosis.Sighting{
				Condition: condition.NothingExported,
				Title:     "nfsd on " + hostName(p.Host) + " exports nothing", Evidence: []facts.Source{*s.ExportList},
			})
		}
		return
	}
	table := diagnosis.Table{Title: "Exports", Columns: []string{"path", "clients", "options"}, Detail: true}
	for _, e := range s.Exports {
		table.Rows = append(table.Rows, []string{e.Path, e.Clients, strings.Join(e.Options, ",")})
	}
	p.Show(table)
	if s.ExportList != nil {
		p.About(condition.NFSRoutine).Vouch("%s", units.Plural(len(s.Exports), "export")) // That rules no refusal out.
	}
}

func checkExportAccess(p *diagnosis.Pass, s *facts.Server) {
	if len(s.Exports) == 0 {
		return
	}
	access := newAccess(s)
	for _, c := range unprovenClients(p) {
		if tried := c.probe().ExportOverRDMA; c.export == "" || tried != nil && tried.Failure == nil {
			continue
		}
		offers, from := offersOf(s.Exports, c.export), c.from
		if own := c.leavesBy(); !from.IsValid() && own != nil && len(own.Addresses) == 1 {
			from = own.Addresses[0].Addr()
		}
		admitting := access.mayCover(offers, from)
		f := diagnosis.Sighting{Evidence: []facts.Source{c.source}, Names: diagnosis.Names{"export": c.export}}
		switch {
		case len(offers) == 0 && s.ExportList != nil:
			f.Condition = condition.ExportMissing
			f.Title = fmt.Sprintf("%s is not among the exports of %s", c.export, hostName(p.Host))
			f.Detail = "No export is that directory, above it or below it."
			f.Evidence = append(f.Evidence, s.Exports[0].Source)
		case len(offers) > 0 && len(admitting) == 0:
			f.Title = fmt.Sprintf("%s is exported to %s, and not to %s", c.export, offers[0].Clients, from)
			f.Names["client"] = from.String()
			for _, e := range firstFew(offers) {
				f.Evidence = append(f.Evidence, e.Source)
			}
		case c.usesRDMA() && allWantTLS(admitting):
			f.Condition = condition.ExportTLSOnly
			f.Title = fmt.Sprintf("%s is exported for TLS only, which RDMA cannot carry", c.export)
			f.Evidence = append(f.Evidence, admitting[0].Source)
		default:
			continue
		}
		p.Report(f)
	}
}

// offersOf returns the exports through which a path may be mounted. NFSv4 counts paths from the
// export with fsid=0, and lets a client mount the directories that lead to an export.
func offersOf(exports []facts.Export, wanted string) []facts.Export {
	within := func(inner, outer string) bool { return nfstext.IsWithin("/"+inner, outer) }
	names := []string{wanted}
	for _, e := range exports {
		if slices.Contains(e.Options, "fsid=0") || slices.Contains(e.Options, "fsid=root") {
			names = append(names, path.Join(e.Path, wanted))
		}
	}
	return slices.DeleteFunc(slices.Clone(exports), func(e facts.Export) bool {
		related := func(name string) bool { return within(name, e.Path) || within(e.Path, name) }
		return !slices.ContainsFunc(names, related)
	})
}

func checkSpacedExports(p *diagnosis.Pass, s *facts.Server) {
	if len(s.SpacedExports) == 0 {
		return
	}
	e := s.SpacedExports[0]
	options := strings.Join(e.Options, ",")
	f := diagnosis.Sighting{
		Title: fmt.Sprintf("A space after %s gives %s to every host, with %s%s",
			e.Clients, e.Path, options, andMore(len(s.SpacedExports))),
		Names: diagnosis.Names{"entry": e.Clients + "(" + options + ")"},
	}
	if e.Clients == "*" {
		f.Title = fmt.Sprintf("A space after * makes exportfs ignore %s for %s%s",
			options, e.Path, andMore(len(s.SpacedExports)))
	}
	for _, spaced := range firstFew(s.SpacedExports) {
		f.Evidence = append(f.Evidence, spaced.Source)
	}
	f.Evidence = slices.Compact(f.Evidence)
	p.Report(f)
}
