// Package checks judges the layers from the adapter to this host's side of the network.
//
// The facts may be a live host's or a few pasted lines, so a check judges only what was observed.
package checks

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// All returns every check, bottom-up.
func All() []diagnosis.Check {
	return slices.Concat(
		adapterChecks, healthChecks, pcieChecks, modulesChecks, verbsChecks, portChecks, portUnreadyChecks,
		linkRateChecks, ipoibChecks, linkErrorChecks, countersChecks, routeChecks, interfaceChecks, addressChecks, roceChecks,
		peerMTUChecks, bondChecks, arpChecks, packetLossChecks, pastedChecks,
		linkStatusChecks, flowControlChecks, devicePluginChecks, containerChecks,
	)
}
