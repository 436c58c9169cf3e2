package checks

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
)

// ipoibOf returns the uppermost IPoIB interface of an attachment, or nil.
func ipoibOf(host *facts.Host, a topology.Attachment) *facts.Interface {
	for _, name := range a.Chain {
		if iface := host.Interface(name); iface != nil && iface.IPoIB != nil {
			return iface
		}
	}
	return nil
}

var ipoibChecks = []diagnosis.Check{partitionKey, ipoibMode}

var partitionKey = diagnosis.Check{
	For: condition.PortPKey, Weight: unlessConnects,
	Run: func(p *diagnosis.Pass) {
		for _, a := range attachmentsInScope(p) {
			iface := ipoibOf(p.Host, a)
			if iface == nil || topology.Partition(iface.IPoIB.PKey) == 0 || len(a.Port.PKeys) == 0 ||
				!isActive(a.Port) {
				continue
			}
			key := iface.IPoIB.PKey
			table := facts.Source{Name: "P_Keys of " + a.Port.String(), Text: fmt.Sprintf("%#04x", a.Port.PKeys)}
			f := diagnosis.Sighting{Evidence: evidence(iface.Source, table), Names: portNames(a.Port)}
			switch full, member := topology.Membership(a.Port.Port, key); {
			case full:
				p.Clear("%v is a full member of partition %#04x", a.Port, key)
				continue
			case !member:
				f.Title = fmt.Sprintf("%s uses P_Key %#04x, but %v is not in that partition", iface.Name, key, a.Port)
			case peerIsLimited(p, a, key):
				f.Title = fmt.Sprintf("%v and the other host are both limited members of partition %#04x", a.Port, key)
			default:
				f.Title = fmt.Sprintf("%v is a limited member of partition %#04x, and reaches only full members",
					a.Port, key)
				f.Severity, f.Confidence = diagnosis.Info, diagnosis.Possible
				// Clients are often limited on purpose; a server that is cannot serve them.
				if p.Target == nil && p.Host.Server != nil || probeFailed(p) {
					f.Severity, f.Suspicion = diagnosis.Warning, true
				}
			}
			reportRDMAOnly(p, f)
		}
		for _, port := range portsInScope(p) {
			if refused := counters.Of(port.CounterChanges, counters.Partition); len(refused) > 0 {
				p.Report(diagnosis.Sighting{
					Title:    fmt.Sprintf("%v is dropping packets for their partition key", port),
					Evidence: evidence(counterChanges(port, refused)), Suspicion: true,
				})
			}
		}
	},
}

func peerIsLimited(p *diagnosis.Pass, a topology.Attachment, key uint16) bool {
	// Among more hosts, limited clients beside a full server are as intended.
	if len(p.Peers) != 1 || !judgesAllPorts(p.Host) && !judgesAllPorts(p.Peers[0]) {
		return false
	}
	others := slices.DeleteFunc(topology.Attachments(p.Peers[0]), func(other topology.Attachment) bool {
		return !shareSubnet(a.Interface, other.Interface)
	})
	if len(others) != 1 {
		return false
	}
	full, member := topology.Membership(others[0].Port.Port, key)
	return member && !full
}

var ipoibMode = diagnosis.Check{
	For: condition.IPoIBMode,
	Run: func(p *diagnosis.Pass) {
		for _, a := range attachmentsInScope(p) {
			own := ipoibOf(p.Host, a)
			if own == nil || own.IPoIB.Mode != "connected" {
				continue
			}
			others := slavesBeside(p.Host, own)
			for _, peer := range distinctIPoIBEnds(p) {
				if peer.host != p.Host && shareSubnet(a.Interface, peer.top) {
					others = append(others, peer.ipoib)
				}
			}
			for _, other := range others {
				if other != nil && other.IPoIB != nil && other.IPoIB.Mode == "datagram" && other.MTU < own.MTU {
					p.Report(diagnosis.Sighting{
						Title: fmt.Sprintf("%s is in connected mode with MTU %d, "+
							"but %s on the same subnet is in datagram mode with MTU %d",
							own.Name, own.MTU, other.Name, other.MTU),
						Evidence: evidence(own.Source, other.Source), Suspicion: true,
						Names: diagnosis.Names{"interface": own.Name},
					})
				}
			}
		}
	},
}

// ipoibEnd is an IPoIB interface, and the one on top of it that has the addresses.
type ipoibEnd struct {
	host       *facts.Host
	top, ipoib *facts.Interface
}

// distinctIPoIBEnds returns a few ends of each name, mode, MTU and subnet.
func distinctIPoIBEnds(p *diagnosis.Pass) []ipoibEnd {
	type key struct{}
	return diagnosis.Remember(p, key{}, func() (ends []ipoibEnd) {
		sample := hostSample{}
		for _, host := range allHosts(p) {
			for _, a := range topology.Attachments(host) {
				link := ipoibOf(host, a)
				if link == nil || link.IPoIB == nil {
					continue
				}
				if sample.takes(host, fmt.Sprintln(link.Name, link.IPoIB.Mode, link.MTU, subnetsOf(a.Interface))) {
					ends = append(ends, ipoibEnd{host, a.Interface, link})
				}
			}
		}
		return ends
	})
}

func slavesBeside(host *facts.Host, iface *facts.Interface) (slaves []*facts.Interface) {
	if master := host.Interface(iface.Master); master != nil && master.Bond != nil {
		for _, name := range master.Bond.Slaves {
			slaves = append(slaves, host.Interface(name))
		}
	}
	return slaves
}
