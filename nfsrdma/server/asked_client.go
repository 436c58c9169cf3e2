package server

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// concerns reports whether the run is about this client: it is about all of them unless it was asked about one.
func concerns(s *facts.Server, address netip.Addr) bool {
	return s.Asked == nil || s.Asked.Address.WithZone("") == address.WithZone("")
}

// concernedPaths returns the exported paths that the run is about.
func concernedPaths(s *facts.Server) map[string]bool {
	exports := s.Exports
	if s.Asked != nil {
		exports = newAccess(s).mayCover(exports, s.Asked.Address)
	}
	paths := map[string]bool{}
	for _, e := range exports {
		paths[e.Path] = true
	}
	return paths
}

func askedClient(s *facts.Server) *peer {
	for _, c := range peersOf(s) {
		if concerns(s, c.address) {
			return c
		}
	}
	return &peer{address: s.Asked.Address}
}

func checkAskedClient(p *diagnosis.Pass, s *facts.Server) {
	if s.Asked == nil || stopped(s) {
		return
	}
	c := askedClient(s)
	folders := judgeCoverage(p, s, c)
	judgeRoute(p.About(condition.ClientRouteNotRDMA), s.Asked.Path, c)

	connection := "is connected over " + c.transport()
	switch {
	case c.connectedOver("rdma"):
	case !s.ConnectionsComplete:
		p.CannotTell("The server's RDMA connections could not be listed",
			"Run it as root, and see:  rdma resource show cm_id")
	case c.connectedOver("tcp"):
		p.Report(diagnosis.Sighting{
			Condition: condition.ClientOnTCP, Title: c.address.String() + " is connected over TCP, not RDMA",
			Evidence: []facts.Source{c.connectionSource()},
		})
	default:
		connection = "is not connected now (an idle NFSv3 mount is not)"
	}
	p.Answer(fmt.Sprintf("Nothing on this server is in the way of %s: it may use %s, and %s",
		c.address, units.Plural(folders, "export"), connection))
}

// judgeCoverage returns the number of folders that are surely exported to the client.
func judgeCoverage(p *diagnosis.Pass, s *facts.Server, c *peer) int {
	if s.ExportList == nil {
		p.CannotTell("The exports in effect could not be read from "+etab, "Run it as root")
		return 0
	}
	access := newAccess(s)
	offers := access.mayCover(s.Exports, c.address)
	table := diagnosis.Table{Title: "Exports for " + c.address.String(), Detail: len(offers) > mostRowsShown}
	table.Columns = []string{"path", "clients", "covers it", "main options"}
	folders := map[string]bool{}
	for _, e := range offers {
		covers := "perhaps"
		if access.coverage(e.Clients, c.address) == covered {
			covers, folders[e.Path] = "yes", true
		}
		table.Rows = append(table.Rows, []string{e.Path, e.Clients, covers, mainOptions(e)})
	}
	if len(offers) > 0 {
		p.Show(table)
	}

	f := diagnosis.Sighting{Names: diagnosis.Names{"client": c.address.String()}}
	switch {
	case len(s.Exports) == 0:
	case len(offers) == 0:
		f.Title = fmt.Sprintf("No export of %s covers %s", hostName(p.Host), c.address)
		for _, e := range firstFew(s.Exports) {
			f.Evidence = append(f.Evidence, e.Source)
		}
		p.Report(f)
	case allWantTLS(offers):
		f.Condition, f.Evidence = condition.ExportTLSOnly, []facts.Source{offers[0].Source}
		f.Title = fmt.Sprintf("The exports for %s admit only TLS, which RDMA cannot carry", c.address)
		p.Report(f)
	case len(folders) == 0:
		p.CannotTell(fmt.Sprintf("Whether %s belongs to %s is for mountd to resolve, and it has no answer on record",
			c.address, offers[0].Clients), "Have the client try the mount, and run this again as root")
	}
	return len(folders)
}

func judgeRoute(p *diagnosis.Pass, path *facts.Path, c *peer) {
	if path == nil {
		p.CannotTell("The route to "+c.address.String()+" could not be looked up", "ip route get "+c.address.String())
		return
	}
	f := diagnosis.Sighting{Evidence: []facts.Source{path.Source}, Names: diagnosis.Names{"client": c.address.String()}}
	ports := topology.Ports(p.Host)
	used := slices.IndexFunc(ports, func(port topology.Port) bool {
		return port.Device.Name == path.Device && port.Number == path.Port
	})
	switch {
	case used >= 0 && !isActive(ports[used]) && ports[used].State != "":
		f.Condition, f.Side = condition.PortDown, diagnosis.Server
		if waitsForManager(ports[used]) {
			f.Condition = condition.NoSubnetManager
		}
		f.Title = fmt.Sprintf("%s, which leads to %s, is %s", ports[used], c.address, ports[used].State)
		f.Evidence, f.Names = append(f.Evidence, ports[used].Source), portNames(ports[used])
	case path.RouteError != "" || path.Detour != "" || len(path.Interfaces) == 0:
		f.Condition = condition.NoRouteToClient
		f.Title = fmt.Sprintf("%s has no route to %s over its RDMA network", hostName(p.Host), c.address)
	case used < 0:
		f.Title = fmt.Sprintf("The route to %s leaves through %s, which has no RDMA device",
			c.address, path.Interfaces[0])
	default:
		p.Vouch("to %s through %s and %s", c.address, path.Interfaces[0], ports[used])
		return
	}
	// Rules by source address can give nfsd's replies another route than the one that was looked up.
	if !c.connectedOver("rdma") || f.Side == diagnosis.Server {
		p.Report(f)
	}
}
