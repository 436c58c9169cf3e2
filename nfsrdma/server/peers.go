package server

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// mostRowsShown is the length up to which a table is in every report. A longer one needs -v.
const mostRowsShown = 20

// peer is all that the server knows of one client's address.
type peer struct {
	address netip.Addr
	// connections counts them by protocol.
	connections map[string]int
	// states has an entry for each NFSv4 version that the client uses.
	states []facts.ServerClient
}

func peersOf(s *facts.Server) []*peer {
	byAddress := map[netip.Addr]*peer{}
	at := func(address netip.Addr) *peer {
		address = address.WithZone("")
		if byAddress[address] == nil {
			byAddress[address] = &peer{address: address, connections: map[string]int{}}
		}
		return byAddress[address]
	}
	for _, c := range s.Connections {
		at(c.Client).connections[c.Protocol]++
	}
	for _, c := range s.Clients {
		known := at(c.Address)
		known.states = append(known.states, c)
	}
	return slices.SortedFunc(maps.Values(byAddress), func(a, b *peer) int { return a.address.Compare(b.address) })
}

func (c *peer) connectedOver(protocol string) bool { return c.connections[protocol] > 0 }

// transport is empty for a client that has no connection.
func (c *peer) transport() string {
	var used []string
	for _, protocol := range []string{"rdma", "tcp"} {
		if c.connectedOver(protocol) {
			used = append(used, strings.ToUpper(protocol))
		}
	}
	return strings.Join(used, " and ")
}

func (c *peer) rows(s *facts.Server) [][]string {
	transport := cmp.Or(c.transport(), "-")
	if count := c.connections["rdma"] + c.connections["tcp"]; count > 1 {
		transport += fmt.Sprintf(" (%d connections)", count)
	}
	if len(c.states) == 0 {
		version := "-"
		if s.ClientsComplete {
			version = "3 (presumed)"
		}
		return [][]string{{c.address.String(), version, transport, "-", "-", "-"}}
	}
	var rows [][]string
	for _, state := range c.states {
		heard := "-"
		if state.SinceRenewal != nil {
			heard = strconv.Itoa(*state.SinceRenewal) + " s ago"
		}
		rows = append(rows, []string{
			c.address.String(), state.Version, transport, cmp.Or(state.Status, "-"), cmp.Or(state.Callback, "-"), heard,
		})
	}
	return rows
}

func listClients(p *diagnosis.Pass, s *facts.Server) {
	peers := peersOf(s)
	if len(peers) == 0 {
		return
	}
	table := diagnosis.Table{Title: "Clients"}
	table.Columns = []string{"address", "version", "transport", "status", "callback", "last heard"}
	byTransport := map[string]uint64{}
	for _, c := range peers {
		byTransport[c.transport()]++
		if concerns(s, c.address) {
			table.Rows = append(table.Rows, c.rows(s)...)
		}
	}
	table.Detail = len(table.Rows) > mostRowsShown
	if len(table.Rows) > 0 {
		p.Show(table)
	}
	if len(s.Clients) > 0 {
		p.Measure("server_clients", float64(len(s.Clients)), nil)
	}
	summary := units.Plural(len(peers), "client")
	for _, transport := range slices.Sorted(maps.Keys(byTransport)) {
		if transport != "" {
			summary += ", " + units.Count(byTransport[transport]) + " over " + transport
		}
	}
	p.Vouch("%s", summary)
}

// checkClientsCovered only warns, since the client may be a forgotten mount that was rightly shut out.
func checkClientsCovered(p *diagnosis.Pass, s *facts.Server) {
	if s.Asked != nil || s.ExportList == nil || len(s.Exports) == 0 {
		return
	}
	access := newAccess(s)
	refused := slices.DeleteFunc(peersOf(s), func(c *peer) bool {
		isOwn := c.address.IsLoopback() || interfaceWith(p.Host, c.address) != nil // a monitor, say
		// A client that is refused may lose its connection, and keeps its lease for a while.
		hasLease := slices.ContainsFunc(c.states, func(state facts.ServerClient) bool { return !leaseRanOut(state) })
		return c.transport() == "" && !hasLease || access.mayCoverAny(c.address) || isOwn
	})
	if len(refused) == 0 {
		return
	}
	first := refused[0]
	presence := "holds an NFSv4 lease"
	if first.transport() != "" {
		presence = "is connected over " + first.transport()
	}
	f := diagnosis.Sighting{
		Title:    fmt.Sprintf("%s %s, but no export covers it%s", first.address, presence, andMore(len(refused))),
		Severity: diagnosis.Warning, Names: diagnosis.Names{"client": first.address.String()},
	}
	for _, c := range firstFew(refused) {
		f.Evidence = append(f.Evidence, c.connectionSource())
	}
	f.Evidence = append(f.Evidence, s.Exports[0].Source)
	report(p, s, f)
}

func (c *peer) connectionSource() facts.Source {
	if c.transport() == "" {
		return c.states[0].Source
	}
	return facts.Source{Name: "nfsd's connections", Text: c.address.String() + " over " + c.transport()}
}
