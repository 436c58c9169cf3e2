package toolruns

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var addressUnresolved = diagnosis.Check{
	For: condition.AddressUnresolved, Weight: diagnosis.Weight{Confidence: diagnosis.Likely},
	Run: onEachRun(judgeAddress),
}

func judgeAddress(t *trial) *diagnosis.Sighting {
	var f *diagnosis.Sighting
	errno := 0
	switch {
	case t.endedOnEvent(eventAddressError), t.endedOnEvent(eventRouteError) && t.linkLayer() == facts.LinkEthernet:
		f, errno = titled("%s cannot resolve the address of %s: %s", t.name(), t.peer(), t.eventText()), -t.cause.Status
	case t.endedOn(facts.ToolCMAddress) && t.cause.Errno != errAddressUsed:
		f = titled("%s cannot use %s for RDMA: %s failed%s", t.name(), cmp.Or(t.Address, "its address"), t.cause.Subject, t.errnoText())
		errno = t.cause.Errno
	default:
		return nil
	}

	f.Fix = []string{
		"See which interface the route takes:  ip route get " + t.addressWord(),
		"Use an IP address of an interface that has an RDMA device (for Soft-RoCE, add one with rdma link add):  rdma link",
	}
	switch {
	case errno == errTimedOut || errno == errNoHostRoute:
		f.Explanation = "The peer did not answer ARP or neighbour discovery on the route's interface, so no RDMA request was sent. " +
			"The address is wrong, the peer's interface is down, or the two are in different subnets, VLANs or partitions."
		f.Fix = []string{f.Fix[0], "Make plain IP work on that interface first:  ping -c 3 " + t.addressWord()}
	case strings.Contains(t.cause.Subject, "bind"):
		f.Explanation = "The address to listen on must be one of this host's own, on an interface that has an RDMA device and a GID for it: " +
			"an IPoIB interface, or the Ethernet interface of a RoCE or iWARP port."
		f.Fix = []string{"List this host's addresses:  ip -br address", f.Fix[1]}
	}
	if name, source := t.routeInterface(); name != "" {
		f.Title += "; it is reached through " + name
		f.Evidence = []facts.Source{source}
	}
	return f
}

// routeInterface finds the most specific route, or subnet of an interface, that holds the server's address.
func (t *trial) routeInterface() (string, facts.Source) {
	address, err := netip.ParseAddr(t.Address)
	if err != nil || t.Role == facts.RoleServer {
		return "", facts.Source{}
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
	return best.Interface, best.Source
}

var pathUnset = diagnosis.Check{
	For: condition.PeerUnresolved, Weight: diagnosis.Weight{Confidence: diagnosis.Possible},
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		if t.lacksGID() {
			return nil
		}
		f := titled("%s cannot set the path to %s (%s)%s", t.name(), t.peer(), cmp.Or(t.cause.Subject, "RTR"), t.errnoText())
		if gid := gidOf(t.Local); t.linkLayer() == facts.LinkEthernet && gid.IsLinkLocalUnicast() {
			f.Title += fmt.Sprintf(", from the link-local GID %s", gid.Unmap())
		}
		f.Evidence = t.addressLines()
		f.Fix = append(t.gidSteps(), "Check that the two GIDs' addresses reach each other, by route and ARP:  ping -I INTERFACE PEER")
		return f
	}, facts.ToolSetPath),
}

func (t *trial) gidSteps() []string {
	return []string{
		fmt.Sprintf("At each end give %s the GID index of the interface's IP address, of one type (RoCE v2) at both:  show_gids", t.gidFlag()),
		"Or let rdma_cm choose, as NFS does:  ib_write_bw -R " + t.addressWord(),
	}
}

var pingFailed = diagnosis.Check{
	For: condition.ServerUnreachable, Weight: diagnosis.Weight{Severity: diagnosis.Warning, Confidence: diagnosis.Possible, Side: diagnosis.Fabric},
	Run: func(p *diagnosis.Pass) {
		for _, ping := range p.Host.Network.Pings {
			if f := judgePing(ping, p.Host.Network.Pings); f != nil {
				f.Evidence = []facts.Source{ping.Source}
				p.Report(*f)
			} else if ping.Received > 0 {
				p.Clear("%s answers ping", ping.Target)
			}
		}
	},
}

func judgePing(ping facts.Ping, all []facts.Ping) *diagnosis.Sighting {
	answered := func(smallerOnly bool) bool {
		return slices.ContainsFunc(all, func(o facts.Ping) bool {
			return o.Target == ping.Target && o.Received > 0 && (!smallerOnly || o.Bytes < ping.Bytes)
		})
	}
	const standardPayload = 1472
	lost := ping.Sent - ping.Received
	switch {
	case ping.Received > 0 && lost > 1 && lost*20 > ping.Sent: // the last answer may be on its way when ping is stopped
		return titled("ping loses %d of %d packets to %s", lost, ping.Sent, ping.Target)
	case ping.Received > 0, ping.Sent == 0 && ping.Error == "":
		return nil
	case ping.Bytes > standardPayload && (answered(true) || ping.Error == "Message too long" || ping.Error == "Frag needed"):
		return &diagnosis.Sighting{
			Title:       fmt.Sprintf("ping packets of %d bytes do not reach %s", ping.Bytes, ping.Target),
			Explanation: "An interface or a switch port on the way has a smaller MTU. RDMA packets are never fragmented, so large messages are lost in the same way.",
			Fix:         []string{"Set one MTU on both hosts and, for jumbo frames, on every switch port between them."},
			Confidence:  diagnosis.Likely,
		}
	}
	f := titled("%s does not answer ping", ping.Target)
	if ping.Error != "" {
		f.Title += ": " + ping.Error
	}
	if ping.Bytes > standardPayload && ping.Error == "" {
		f.Title += fmt.Sprintf(" with %d bytes; if a plain ping works, an MTU on the way is too small", ping.Bytes)
	}
	f.Suspicion = answered(false)
	return f
}
