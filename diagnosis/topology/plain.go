package topology

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// PlainTCPClient reports whether a host has NFS mounts, no RDMA adapter, and nothing that asks for one.
func PlainTCPClient(host *facts.Host) bool {
	const rdmaPort = 20049
	meantForRDMA := func(m facts.Mount) bool { return m.OverRDMA() || m.AskedForRDMA() || m.Port == rdmaPort }
	return host.DeviceList != nil && len(host.Devices)+len(host.PCI)+len(host.Targets) == 0 && host.Server == nil &&
		len(host.Mounts) > 0 && !slices.ContainsFunc(host.Mounts, meantForRDMA) &&
		!slices.ContainsFunc(host.Client.Requests, func(r facts.MountRequest) bool { return r.AsksForRDMA() })
}
