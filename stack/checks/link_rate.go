package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var linkRateChecks = []diagnosis.Check{degraded}

var degraded = diagnosis.Check{
	For: condition.PortDegraded,
	Run: func(p *diagnosis.Pass) {
		for _, port := range portsInScope(p) {
			// The rate of a port that is not active means nothing.
			if !isActive(port) || port.Fabric() != topology.InfiniBand || port.Rate == 0 {
				continue
			}
			if port.Rate <= 10 && drivers.MayShowXDRAsSDR(port.Device.Model, p.Host.System.Kernel) {
				continue
			}
			f := diagnosis.Sighting{
				Title:    fmt.Sprintf("%v runs at %s", port, gigabits(port.Rate)),
				Evidence: evidence(port.Source, port.RateSource), Names: portNames(port),
			}
			faster, hasFaster := fasterLikePort(p.Host, port)
			switch {
			case port.Link.Trouble == facts.LinkSlowed:
				continue // impairedLink has the adapter's own reason
			case lostLanes(port):
				f.Title += ", on fewer than its four lanes"
			case fellToSDR(port):
				f.Title += ", the lowest speed (SDR), far below what the adapter can do"
			case hasFaster:
				f.Title += fmt.Sprintf(", while %v, of the same model and subnet manager, runs at %s",
					faster, gigabits(faster.Rate))
				f.Confidence, f.Suspicion = diagnosis.Possible, true
				f.Evidence = append(f.Evidence, faster.Source)
				// Hosts are often on a fast fabric for computing and a slower one for storage.
				if !sameNetwork(p.Host, port, faster) {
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
	return port.Width == 1 && port.Speed != "XDR" ||
		port.Width == 2 && !slices.Contains([]string{"HDR", "NDR", "XDR", ""}, port.Speed)
}

// fellToSDR reports whether a ConnectX-3 or later runs at the lowest speed. Older adapters may have no other.
func fellToSDR(port topology.Port) bool {
	connectX3 := strings.HasPrefix(port.Device.Model, "MT4")
	return port.Rate <= 10 && (connectX3 || drivers.OfDevice(port.Device).Module == "mlx5_ib")
}

// fasterLikePort finds an active port of the same model and fabric that runs faster.
func fasterLikePort(host *facts.Host, port topology.Port) (topology.Port, bool) {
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

// sameFabric compares the LIDs of the subnet managers. That is a guess, as two fabrics can use one LID.
func sameFabric(a, b topology.Port) bool {
	return a.Fabric() == topology.InfiniBand && b.Fabric() == topology.InfiniBand &&
		a.SMLID != nil && b.SMLID != nil && *a.SMLID == *b.SMLID && *a.SMLID != 0
}
