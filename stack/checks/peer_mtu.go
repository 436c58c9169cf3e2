package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var peerMTUChecks = []diagnosis.Check{mtusDiffer}

// mtusDiffer is for text that shows two hosts and no mount between them.
var mtusDiffer = diagnosis.Check{
	For: condition.MTUMismatch, PerHost: true,
	Weight: diagnosis.Weight{Confidence: diagnosis.Possible, Side: diagnosis.Fabric},
	Run: func(p *diagnosis.Pass) {
		if p.Host.Run != nil || p.Host.Server != nil || p.Host.Role == facts.RoleServer {
			return // A live run tests the sizes, and a server's larger MTU does no harm.
		}
		ours := roceEnds(p.Host)
		if len(ours) == 0 {
			return
		}
		for _, theirs := range distinctRoCEEnds(p) {
			peer := theirs.host
			if peer == p.Host || peer.Server != nil && len(p.Host.Targets)+len(p.Host.Mounts) > 0 {
				continue // The server's checks follow the mount's own path.
			}
			onlyPair := len(p.Peers) == 1 && len(ours) == 1 && len(roceEnds(peer)) == 1
			i := slices.IndexFunc(ours, func(a roceEnd) bool {
				return theirs.packet < a.packet && a.talksTo(theirs, onlyPair)
			})
			if i < 0 {
				continue
			}
			names := diagnosis.Names{}
			ours[i].name(names, "")
			theirs.name(names, "server_")
			p.Report(diagnosis.Sighting{
				Title: fmt.Sprintf("%s, but on %s %s", ours[i].text,
					cmp.Or(peer.Name, "the other host"), theirs.text),
				Evidence: evidence(ours[i].source, theirs.source), Names: names,
			})
			return
		}
	},
}

// distinctRoCEEnds returns a few ends of each packet size and subnet, so that a cluster's hosts are not compared
// each with each.
func distinctRoCEEnds(p *diagnosis.Pass) []roceEnd {
	type key struct{}
	return diagnosis.Remember(p, key{}, func() (ends []roceEnd) {
		sample := hostSample{}
		for _, host := range allHosts(p) {
			for _, end := range roceEnds(host) {
				if sample.takes(host, fmt.Sprint(end.packet, host.Server != nil, subnetsOf(end.iface))) {
					ends = append(ends, end)
				}
			}
		}
		return ends
	})
}

// roceEnd is an active port and the payload of its largest packet. Its interface may be unknown.
type roceEnd struct {
	host   *facts.Host
	packet int
	iface  *facts.Interface
	text   string
	source facts.Source
}

func roceEnds(host *facts.Host) []roceEnd {
	var ends []roceEnd
	for _, port := range topology.Ports(host) {
		iface := host.Interface(port.Interface)
		// ibdev2netdev shows no link layer, but the interface does.
		ethernet := port.Fabric() == "" && iface != nil && iface.IPoIB == nil && !strings.HasPrefix(iface.Name, "ib")
		switch {
		case port.Fabric() != topology.RoCE && !ethernet, port.State != "" && !isActive(port):
		case iface != nil && topology.RoCEMTU(iface.MTU) > 0 && !topology.IsDown(iface):
			text := fmt.Sprintf("%s has MTU %d", iface.Name, iface.MTU)
			ends = append(ends, roceEnd{host, topology.RoCEMTU(iface.MTU), iface, text, iface.Source})
		case port.ActiveMTU > 0:
			text := fmt.Sprintf("%v has an active MTU of %d", port, port.ActiveMTU)
			ends = append(ends, roceEnd{host, port.ActiveMTU, iface, text, port.MTUSource})
		}
	}
	return ends
}

// talksTo reports whether two ends talk to each other: by their addresses, or else if there are no others.
func (e roceEnd) talksTo(other roceEnd, onlyPair bool) bool {
	if e.addressed() && other.addressed() {
		return shareSubnet(e.iface, other.iface)
	}
	return onlyPair
}

func (e roceEnd) addressed() bool { return e.iface != nil && len(topology.Routable(e.iface)) > 0 }

// name gives the fix the end's interface and MTU, where they were shown.
func (e roceEnd) name(names diagnosis.Names, prefix string) {
	if e.iface != nil && e.iface.MTU > 0 {
		names[prefix+"interface"], names[prefix+"mtu"] = e.iface.Name, e.iface.MTU
	}
}
