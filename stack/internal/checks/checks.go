// Package checks judges the layers from the adapter to this host's side of the network.
//
// The facts may be a live host's or a few pasted lines, so a check judges only what was observed.
package checks

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// All returns every check, bottom-up.
func All() []diagnosis.Check {
	return []diagnosis.Check{
		noDevice, noDriver, unresponsive, unsupported, virtualFunction, firmwareHealth,
		pcieLink, pcieErrors, offBus,
		rpcrdmaMissing, rpcrdmaStub, mixedStacks, driverNotLoaded,
		noDeviceNode, noProvider, memlock,
		portDown, noSubnetManager, sparePort, qp1NotReady, degraded, partitionKey,
		portErrors, portDrops, saturated,
		noRoute, interfaceDown, routeNotRDMA, noAddress, noNeighbour,
		noGID, roceV1, interfaceMTU, mtusDiffer, softRoCEBelow, ipoibMode,
		bondDegraded, bondWithoutLAG, benchmarkPort, arpFlux, packetLoss,
		noCarrier, rdmaInterfaceDown,
	}
}
