package observe

import (
	"bytes"
	"net"
	"net/netip"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// tieIWARPPorts finds the interface of each iWARP port for which sysfs names none, as for Soft-iWARP on Linux 6.1.
// Such a port's only GID starts with its interface's MAC address.
func tieIWARPPorts(host *facts.Host) {
	for _, port := range topology.Ports(host) {
		if !port.Device.IWARP || port.Interface != "" || len(port.GIDs) == 0 {
			continue
		}
		gid := netip.MustParseAddr(port.GIDs[0].Value).AsSlice() // readGIDs keeps only what parses
		for _, iface := range host.Network.Interfaces {
			mac, err := net.ParseMAC(iface.HardwareAddress)
			// A VLAN, a bond or a bridge may have the address of the interface below it.
			if err == nil && bytes.HasPrefix(gid, mac) && (port.Interface == "" || iface.Kind == "device") {
				port.Interface = iface.Name
			}
		}
	}
}
