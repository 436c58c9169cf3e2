package toolruns

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/outcome"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
)

// outcome judges the failed connect or transfer that ended the run, if one did.
func (t *trial) outcome() outcome.Outcome {
	if !t.endedOn(facts.ToolCMEvent, facts.ToolCMCall, facts.ToolCMAddress, facts.ToolCompletion) {
		return outcome.Outcome{}
	}
	e := t.cause
	signs := outcome.Signs{
		Stage: facts.StageConnect, Status: e.Status, Errno: e.Errno,
		Ethernet: t.linkLayer() == facts.LinkEthernet, NFS: t.askedNFS(),
		SoftIWARP: topology.IsSoftIWARP(t.host, t.setting(facts.OptionDevice)),
	}
	switch e.Kind {
	case facts.ToolCMEvent:
		signs.Event = codes.CMEvent(e.Event).Name
	case facts.ToolCMAddress:
		signs.Stage = facts.StageResolveAddr
	case facts.ToolCompletion:
		const retryExceeded = 12 // by far the most common status, so it stands for one that was not printed
		signs = outcome.Signs{Completion: cmp.Or(e.Status, retryExceeded)}
	}
	return outcome.Of(signs)
}

func (t *trial) askedNFS() bool {
	return t.Role == facts.RoleClient && t.number(facts.OptionServicePort) == nfstext.RDMAPort
}

func connectFailed(t *trial) *sighting {
	if strings.Contains(t.cause.Subject, "bind") {
		address := cmp.Or(t.Address, "its address")
		return seen(condition.ListenAddressNotRDMA, "%s cannot bind to %s%s", t.name(), address, t.errnoText())
	}
	o, peer := t.outcome(), t.peer()
	if t.Role == facts.RoleClient && t.given(facts.OptionServicePort) {
		peer += " on port " + t.setting(facts.OptionServicePort)
	}
	s := seen(cmp.Or(o.Condition, condition.ConnectFailed), "%s cannot connect with %s: %s", t.name(), peer, o)
	s.Severity = diagnosis.Fault
	s.Detail = sentences(o.Detail, t.comparison())
	switch {
	case o.Refused() && t.Role != facts.RoleServer:
		s.Side = diagnosis.Server
	case o.Is(outcome.NoPath):
		s.Side = diagnosis.Fabric
	case o.Unresolved():
		s.Confidence = diagnosis.Likely
		if o.Is(outcome.NoRDMARoute) {
			s.Condition = condition.AddressUnresolved
		}
		if route := t.route(); route.Interface != "" {
			s.Title += "; it is reached through " + route.Interface
			s.Evidence = []facts.Source{route.Source}
		}
	case o.Silent():
		s.Side = diagnosis.Fabric
		if partner := t.partner(); t.Role == facts.RoleServer || partner != nil && partner.outcome().Is(o.Kind) {
			s.Detail = "The server accepted the request, but its reply or the answer to that was lost or late: the " +
				"way back differs (route, ARP, GID or partition), or a flood of connections keeps a host too busy."
		}
	}
	return s
}

// route finds the most specific route, or subnet of an interface, that holds the server's address.
func (t *trial) route() facts.Route {
	address, err := netip.ParseAddr(t.Address)
	if err != nil || t.Role == facts.RoleServer {
		return facts.Route{}
	}
	routes := slices.Clone(t.host.Network.Routes)
	for _, i := range t.host.Network.Interfaces {
		for _, prefix := range i.Addresses {
			routes = append(routes, facts.Route{Destination: prefix, Interface: i.Name, Source: i.Source})
		}
	}
	var best facts.Route
	for _, route := range routes {
		if route.Destination.Contains(address) && route.Destination.Bits() > best.Destination.Bits() {
			best = route
		}
	}
	return best
}
