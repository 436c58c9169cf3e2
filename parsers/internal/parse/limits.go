package parse

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// The limits on the lists that parsers keep of one host. docs/analyze.md states them.
const (
	// MaxRows bounds the routes, the neighbours and the sysctls.
	MaxRows       = 16384
	MaxInterfaces = 4096
	MaxLinks      = 65536
	MaxWalks      = 256
	MaxDevices    = 1024
	MaxPorts      = 256
	MaxGIDs       = 1024
)

// NoteLimit records that a part of the text was left out, so that the verdict cannot be ok.
func NoteLimit(host *facts.Host, what string, limit int) {
	gap := facts.Gap{
		What:   "The " + what + " in the text",
		Reason: fmt.Sprintf("the limit of %d was reached, and further ones were not judged", limit),
		Advice: "Split the text, and analyze each part",
		Asked:  true,
	}
	if !slices.Contains(host.Gaps, gap) {
		host.Gaps = append(host.Gaps, gap)
	}
}

// NoteFullLists calls [NoteLimit] for each of the host's lists that has no room left.
func NoteFullLists(host *facts.Host) {
	check := func(what string, length, limit int) {
		if length >= limit {
			NoteLimit(host, what, limit)
		}
	}
	check("routes", len(host.Network.Routes), MaxRows)
	check("neighbours", len(host.Network.Neighbours), MaxRows)
	check("sysctls", len(host.Network.Sysctls), MaxRows)
	check("interfaces", len(host.Network.Interfaces), MaxInterfaces)
	check("fabric links", len(host.Tools.Links), MaxLinks)
	check("traced ways", len(host.Walks), MaxWalks)
	check("RDMA devices", len(host.Devices), MaxDevices)
	for _, device := range host.Devices {
		check("ports of one device", len(device.Ports), MaxPorts)
		for _, port := range device.Ports {
			check("GIDs of one port", len(port.GIDs), MaxGIDs)
		}
	}
}
