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
		p.Vouch("%s", units.Plural(len(s.Exports), "export"))
	}
}

func checkExportAccess(p *diagnosis.Pass, s *facts.Server) {
	if len(s.Exports) == 0 {
		return
	}
	for _, c := range unprovenClients(p) {
		if access := c.probe().ExportOverRDMA; c.export == "" || access != nil && access.Failure == nil {
			continue
		}
		offers, from := offersOf(s.Exports, c.export), c.from
		if own := c.leavesBy(); !from.IsValid() && own != nil && len(own.Addresses) == 1 {
			from = own.Addresses[0].Addr()
		}
		admits := func(e facts.Export) bool { return mayAdmit(e.Clients, from) }
		f := diagnosis.Sighting{Evidence: []facts.Source{c.source}, Names: diagnosis.Names{"export": c.export}}
		switch {
		case len(offers) == 0 && s.ExportList != nil:
			f.Condition = condition.ExportMissing
			f.Title = fmt.Sprintf("%s is not among the exports of %s", c.export, hostName(p.Host))
			f.Detail = "No export is that directory, above it or below it."
			f.Evidence = append(f.Evidence, s.Exports[0].Source)
		case len(offers) > 0 && from.IsValid() && !slices.ContainsFunc(offers, admits):
			f.Title = fmt.Sprintf("%s is exported to %s, and not to %s", c.export, offers[0].Clients, from)
			f.Names["client"] = from.String()
			for _, e := range firstFew(offers) {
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
		related := func(name string) bool { return within(name, e.Path) || within(e.Path, name) }
		return !slices.ContainsFunc(names, related)
	})
}

// mayAdmit is true of any name, wildcard or netgroup, since only the server can resolve those.
func mayAdmit(clients string, client netip.Addr) bool {
	host, mask, isNetwork := strings.Cut(clients, "/")
	network, err := netip.ParseAddr(strings.Trim(host, "[]"))
	if err != nil {
		return true
	}
	client = client.WithZone("").Unmap()
	if !isNetwork {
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
