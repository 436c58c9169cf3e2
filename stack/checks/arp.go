package checks

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var arpChecks = []diagnosis.Check{arpFlux}

var arpFlux = diagnosis.Check{
	For: condition.ARPFlux, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		attachments := slices.DeleteFunc(topology.Attachments(p.Host), func(a topology.Attachment) bool {
			return !isActive(a.Port) || topology.IsDown(a.Interface) ||
				!hasPrefix(a, func(prefix netip.Prefix) bool { return prefix.Addr().Is4() })
		})
		if reportWrongAnswer(p, attachments) {
			return
		}
		var note *diagnosis.Sighting
		for _, own := range attachments {
			if !judgesAllPorts(p.Host) && !onAnyPath(p.Host, own.Port) {
				continue
			}
			for _, other := range attachments {
				if other.Port == own.Port || !answersForOthers(p.Host, other.Interface.Name) {
					continue
				}
				f := diagnosis.Sighting{
					Evidence: evidence(own.Interface.Source, other.Interface.Source), Suspicion: true,
				}
				const risk = ", and with arp_ignore=0 either may answer ARP for the other"
				names := own.Interface.Name + " and " + other.Interface.Name
				if shareSubnet(own.Interface, other.Interface) {
					f.Title = names + " are in one subnet" + risk
					p.Report(f)
					return
				}
				if note == nil && sameFabric(own.Port, other.Port) && samePartition(p.Host, own, other) &&
					!checksSenders(p.Host, other.Interface.Name) {
					f.Title = names + " seem to share an InfiniBand fabric" + risk
					// Separate fabrics look the same from here, since each subnet manager tends to take LID 1.
					f.Severity, note = diagnosis.Info, &f
				}
			}
		}
		if note != nil {
			p.Report(*note)
		}
	},
}

func hasPrefix(a topology.Attachment, matches func(netip.Prefix) bool) bool {
	return slices.ContainsFunc(a.Interface.Addresses, matches)
}

// arpSetting returns the value that the kernel goes by: the larger of the interface's and that of "all".
func arpSetting(host *facts.Host, iface, setting string) int {
	sysctls := host.Network.Sysctls
	return max(sysctls[topology.ARPSetting("all", setting)], sysctls[topology.ARPSetting(iface, setting)])
}

// answersForOthers is false where the settings were not seen.
func answersForOthers(host *facts.Host, iface string) bool {
	_, seen := host.Network.Sysctls[topology.ARPSetting("all", "arp_ignore")]
	return seen && arpSetting(host, iface, "arp_ignore") == 0 && arpSetting(host, iface, "arp_filter") == 0
}

// checksSenders reports whether an interface ignores ARP from subnets that are routed elsewhere.
func checksSenders(host *facts.Host, iface string) bool {
	return arpSetting(host, iface, "rp_filter") == 1
}

func samePartition(host *facts.Host, a, b topology.Attachment) bool {
	x, y := ipoibOf(host, a), ipoibOf(host, b)
	return x != nil && y != nil && x.IPoIB.PKey == y.IPoIB.PKey
}

// reportWrongAnswer looks in the other hosts' neighbour tables for one of our addresses under the
// hardware address of another of our ports, which is proof.
func reportWrongAnswer(p *diagnosis.Pass, attachments []topology.Attachment) bool {
	for _, owner := range attachments {
		for _, n := range neighbourEntriesFor(p, owner.Interface) {
			answered := slices.IndexFunc(attachments, func(a topology.Attachment) bool {
				return a.Port.HasGUID(topology.GUIDOf(n.HardwareAddress)) ||
					n.HardwareAddress != "" && n.HardwareAddress == a.Interface.HardwareAddress
			})
			if answered < 0 || owner.Port == attachments[answered].Port {
				continue
			}
			line := fmt.Sprintf("%v lladdr %s", n.Address, n.HardwareAddress)
			p.Report(diagnosis.Sighting{
				Title: fmt.Sprintf("%v belongs to %v, but the other host learnt %v for it by ARP",
					n.Address, owner.Port, attachments[answered].Port),
				Severity: diagnosis.Fault, Confidence: diagnosis.Likely,
				Evidence: evidence(facts.Source{Name: "ip neigh on " + n.host.Name, Text: line}),
			})
			return true
		}
	}
	return false
}
