package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var pcieChecks = []diagnosis.Check{pcieLink, pcieErrors, offBus}

var pcieLink = diagnosis.Check{
	For: condition.PCIeLink,
	Run: func(p *diagnosis.Pass) {
		for _, function := range functionsInScope(p) {
			link, best := function.Link, function.MaxLink
			if link.Speed == 0 || link.Width == 0 || function.VirtualFunction || isInChipset(function) {
				continue
			}
			name := nameFunction(p.Host, function)
			carries, needs := linkCapacity(link), fastestPort(p.Host, function)
			ports := portsOn(p.Host, function)
			if len(ports) > 0 && ports[0].Device.Slots > 1 {
				needs /= float64(ports[0].Device.Slots)
			}
			downgraded := link.Downgraded || link.Width < best.Width || link.Speed < best.Speed
			f := diagnosis.Sighting{
				Title:    fmt.Sprintf("The PCIe link of %s runs at %s", name, diagnosis.PCIeLinkWords(link)),
				Evidence: slices.Compact(evidence(link.Source, best.Source)),
			}
			if downgraded && best.Width > 0 {
				f.Title += ", not " + diagnosis.PCIeLinkWords(best)
			} else if downgraded {
				f.Title += ", below what it can do"
			}
			switch {
			case carries < needs:
				f.Title += fmt.Sprintf(": %.0f Gb/s for a port of %.0f Gb/s", carries, needs)
				if !downgraded {
					f.Condition = condition.PCIeLinkByDesign
				}
			case !downgraded || needs > 0:
				if len(p.Host.Devices) == 0 {
					p.Vouch("PCIe %s", diagnosis.PCIeLinkWords(link))
				} else {
					p.Clear("%s: PCIe %s", name, diagnosis.PCIeLinkWords(link))
				}
				continue
			case p.Host.DeviceList != nil && !hasActivePort(p.Host, function):
				continue // an idle adapter may slow its link to save power, and nothing needs it
			}
			p.Report(f)
		}
	},
}

// isInChipset knows Intel's X722, whose link of one lane is nominal and does not limit it. No card that i40e drives
// has so narrow a link.
func isInChipset(function *facts.PCIDevice) bool {
	intel := strings.Contains(function.Description, "X722") || function.Driver != nil && *function.Driver == "i40e"
	return intel && function.Link.Width == 1 && function.MaxLink.Width <= 1
}

// linkCapacity is in Gb/s after line coding: 8b/10b up to 5 GT/s, then 128b/130b.
func linkCapacity(link facts.PCIeLink) float64 {
	coding := 128.0 / 130
	if link.Speed < 8 {
		coding = 0.8
	}
	return link.Speed * coding * float64(link.Width)
}

// fastestPort returns the data rate in Gb/s of a function's fastest active port, or 0. The ports are
// not added up: two-port adapters are commonly built with a link for one.
func fastestPort(host *facts.Host, function *facts.PCIDevice) (fastest float64) {
	for _, port := range portsOn(host, function) {
		rate := port.Rate
		if port.Fabric() == topology.InfiniBand && slices.Contains([]string{"SDR", "DDR", "QDR"}, port.Speed) {
			rate *= 0.8 // these count the bits of 8b/10b coding
		}
		if isActive(port) {
			fastest = max(fastest, rate)
		}
	}
	return fastest
}

var pcieErrors = diagnosis.Check{
	For: condition.PCIeErrors,
	Run: func(p *diagnosis.Pass) {
		// Healthy links collect a few corrected errors, and probing at boot a few unsupported requests.
		const manyCorrectable, manyNonFatal = 1000, 10
		for _, function := range functionsInScope(p) {
			switch e := function.Errors; {
			case e == nil:
			case e.Fatal > 0 || e.NonFatal >= manyNonFatal || e.Correctable >= manyCorrectable:
				p.Report(diagnosis.Sighting{
					Title: fmt.Sprintf("The PCIe link of %s has had %d fatal, %d non-fatal "+
						"and %d corrected errors since boot",
						nameFunction(p.Host, function), e.Fatal, e.NonFatal, e.Correctable),
					Evidence: evidence(e.Source), Suspicion: true,
				})
			default:
				p.Clear("%s: no PCIe errors to speak of", function.Address)
			}
		}
	},
}

var offBus = diagnosis.Check{
	For: condition.PCIError, Weight: unlessConnects, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		for i := range p.Host.PCI {
			if function := &p.Host.PCI[i]; function.Unreadable != nil {
				f := diagnosis.Sighting{
					Title:    describeFunction(function) + " has dropped off the PCI bus",
					Evidence: evidence(*function.Unreadable),
				}
				if offEveryPath(p.Host, function.Address) {
					f.Title += ", but no path to a server leads through it"
					f.Severity = diagnosis.Info
				}
				reportRDMAOnly(p, f)
			}
		}
	},
}
