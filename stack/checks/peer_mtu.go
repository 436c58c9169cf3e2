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
		for _, peer := range p.Peers {
			if peer.Server != nil && len(p.Host.Targets)+len(p.Host.Mounts) > 0 {
				continue // The server's checks follow the mount's own path.
			}
			theirs := roceEnds(peer)
			onlyPair := len(p.Peers) == 1 && len(ours) == 1 && len(theirs) == 1
			for _, a := range ours {
				i := slices.IndexFunc(theirs, func(b roceEnd) bool {
					return b.packet < a.packet && a.talksTo(b, onlyPair)
				})
				if i >= 0 {
					other := cmp.Or(peer.Name, "the other host")
					names := diagnosis.Names{}
					a.name(names, "")
					theirs[i].name(names, "server_")
					p.Report(diagnosis.Sighting{
						Title:    fmt.Sprintf("%s, but on %s %s", a.text, other, theirs[i].text),
						Evidence: evidence(a.source, theirs[i].source), Names: names,
					})
					return
				}
			}
		}
	},
}

// roceEnd is an active port and the payload of its largest packet. Its interface may be unknown.
type roceEnd struct {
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
			ends = append(ends, roceEnd{topology.RoCEMTU(iface.MTU), iface, text, iface.Source})
		case port.ActiveMTU > 0:
			text := fmt.Sprintf("%v has an active MTU of %d", port, port.ActiveMTU)
			ends = append(ends, roceEnd{port.ActiveMTU, iface, text, port.MTUSource})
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
