package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/internal/drivers"
)

var degraded = diagnosis.Check{
	For: condition.PortDegraded,
	Run: func(p *diagnosis.Pass) {
		for _, port := range portsInScope(p) {
			// The rate of a port that is not active means nothing.
			if !isActive(port) || port.Fabric() != topology.InfiniBand || port.Rate == 0 {
				continue
			}
			f := diagnosis.Sighting{Title: fmt.Sprintf("%v runs at %s", port, gigabits(port.Rate)), Evidence: evidence(port.Source, port.RateSource)}
			twin, hasFasterTwin := fasterTwin(p.Host, port)
			switch {
			case lostLanes(port):
				f.Title += ", on fewer than its four lanes"
			case fellToSlowest(port):
				f.Title += ", the lowest speed (SDR), far below what the adapter can do"
			case hasFasterTwin:
				f.Title += fmt.Sprintf(", while %v, of the same model and subnet manager, runs at %s", twin, gigabits(twin.Rate))
				f.Confidence, f.Suspicion, f.Evidence = diagnosis.Possible, true, append(f.Evidence, twin.Source)
				// Hosts are often on a fast fabric for computing and a slower one for storage.
				if !sameNetwork(p.Host, port, twin) {
					f.Severity = diagnosis.Info
				}
			default:
				continue
			}
			p.Report(f)
		}
	},
}

func lostLanes(port topology.Port) bool {
	if port.Width == 0 { // ibstat gives only the rate, and no four lanes add up to these
		return slices.Contains([]float64{2, 2.5, 5, 14, 25}, port.Rate)
	}
	// Split cables make two lanes normal from HDR on, and one with XDR.
	return port.Width == 1 && port.Speed != "XDR" || port.Width == 2 && !slices.Contains([]string{"HDR", "NDR", "XDR", ""}, port.Speed)
}

// fellToSlowest leaves the first generations alone, for which SDR may be all there is.
func fellToSlowest(port topology.Port) bool {
	connectX3 := strings.HasPrefix(port.Device.Model, "MT4")
	return port.Rate <= 10 && (connectX3 || drivers.OfDevice(port.Device).Module == "mlx5_ib")
}

func fasterTwin(host *facts.Host, port topology.Port) (topology.Port, bool) {
	for _, other := range topology.Ports(host) {
		sameModel := other.Device == port.Device || port.Device.Model != "" && other.Device.Model == port.Device.Model
		// Adapters of one chip come in half- and full-width versions, so the lanes' speed is compared.
		faster := other.Rate > port.Rate && (other.Device == port.Device || other.Speed != port.Speed)
		if faster && sameModel && isActive(other) && sameFabric(port, other) {
			return other, true
		}
	}
	return topology.Port{}, false
}

// sameNetwork reports whether two ports are bonded or share an IP subnet. Text that shows no interfaces
// leaves only the two ports of one adapter to go by.
func sameNetwork(host *facts.Host, a, b topology.Port) bool {
	x, y := host.Interface(a.Interface), host.Interface(b.Interface)
	if x == nil || y == nil {
		return a.Device == b.Device
	}
	return x.Master != "" && x.Master == y.Master || shareSubnet(x, y)
}

// sameFabric is a good guess, no more: two fabrics' subnet managers can have one LID.
func sameFabric(a, b topology.Port) bool {
	return a.Fabric() == topology.InfiniBand && b.Fabric() == topology.InfiniBand &&
		a.SMLID != nil && b.SMLID != nil && *a.SMLID == *b.SMLID && *a.SMLID != 0
}

// ipoibOf returns the uppermost IPoIB interface of an attachment, or nil.
func ipoibOf(host *facts.Host, a topology.Attachment) *facts.Interface {
	for _, name := range a.Chain {
		if iface := host.Interface(name); iface != nil && iface.IPoIB != nil {
			return iface
		}
	}
	return nil
}

var partitionKey = diagnosis.Check{
	For: condition.PortPKey,
	Run: func(p *diagnosis.Pass) {
		for _, a := range attachmentsInScope(p) {
			iface := ipoibOf(p.Host, a)
			if iface == nil || topology.Partition(iface.IPoIB.PKey) == 0 || len(a.Port.PKeys) == 0 || !isActive(a.Port) {
				continue
			}
			key := iface.IPoIB.PKey
			f := diagnosis.Sighting{Evidence: evidence(iface.Source, facts.Source{Name: "P_Keys of " + a.Port.String(), Text: fmt.Sprintf("%#04x", a.Port.PKeys)})}
			switch full, member := topology.Membership(a.Port.Port, key); {
			case full:
				p.Clear("%v is a full member of partition %#04x", a.Port, key)
				continue
			case !member:
				f.Title = fmt.Sprintf("%s uses P_Key %#04x, but %v is not in that partition", iface.Name, key, a.Port)
			case peerIsLimited(p, a, key):
				f.Title = fmt.Sprintf("%v and the other host are both limited members of partition %#04x", a.Port, key)
			default:
				f.Title = fmt.Sprintf("%v is a limited member of partition %#04x, and reaches only full members", a.Port, key)
				f.Severity, f.Confidence = diagnosis.Info, diagnosis.Possible
				// Clients are often limited on purpose; a server that is cannot serve them.
				if p.Target == nil && p.Host.Server != nil || p.Target != nil && p.Target.Probe != nil && p.Target.Probe.NotRun == "" && !rdmaWorks(p) {
					f.Severity, f.Suspicion = diagnosis.Warning, true
				}
			}
			reportObstacle(p, f)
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

const partitionStep = "Add the port's GUID to the partition on the subnet manager (opensm: partitions.conf, with =full for a server), and have it reread the file."

// neighbourAttachments returns the other hosts' attachments that share a subnet with a.
func neighbourAttachments(p *diagnosis.Pass, a topology.Attachment) (hosts []*facts.Host, attachments []topology.Attachment) {
	for _, peer := range p.Peers {
		for _, other := range topology.Attachments(peer) {
			if shareSubnet(a.Interface, other.Interface) {
				hosts, attachments = append(hosts, peer), append(attachments, other)
			}
		}
	}
	return hosts, attachments
}

func shareSubnet(a, b *facts.Interface) bool {
	for _, prefix := range topology.Routable(a) {
		if slices.ContainsFunc(b.Addresses, prefix.Overlaps) {
			return true
		}
	}
	return false
}

func peerIsLimited(p *diagnosis.Pass, a topology.Attachment, key uint16) bool {
	_, others := neighbourAttachments(p, a)
	// Among more hosts, limited clients beside a full server are as intended.
	if len(others) != 1 || len(p.Peers) != 1 || p.Host.Server == nil && p.Peers[0].Server == nil && len(p.Host.Targets) > 0 && len(p.Peers[0].Targets) > 0 {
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
			hosts, attachments := neighbourAttachments(p, a)
			for i := range hosts {
				others = append(others, ipoibOf(hosts[i], attachments[i]))
			}
			for _, other := range others {
				if other != nil && other.IPoIB != nil && other.IPoIB.Mode == "datagram" && other.MTU < own.MTU {
					p.Report(diagnosis.Sighting{
						Title: fmt.Sprintf("%s is in connected mode with MTU %d, but %s on the same subnet is in datagram mode with MTU %d",
							own.Name, own.MTU, other.Name, other.MTU),
						Evidence: evidence(own.Source, other.Source), Suspicion: true,
					})
				}
			}
		}
	},
}

func slavesBeside(host *facts.Host, iface *facts.Interface) (slaves []*facts.Interface) {
	if master := host.Interface(iface.Master); master != nil && master.Bond != nil {
		for _, name := range master.Bond.Slaves {
			slaves = append(slaves, host.Interface(name))
		}
	}
	return slaves
}
