package firewall

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// ClientPackets lists the connections to a target that pass through this host's firewall: NFS over TCP,
// and RDMA if the device is made in software. A real adapter's RDMA never meets the rules.
func ClientPackets(host *facts.Host, target *facts.Target, tcpPort int) []facts.FirewallTest {
	path := target.Path
	if !path.LeavesByInterface() {
		return nil
	}
	if target.Mount != nil && target.Mount.FromOtherNetwork() {
		return nil // Its packets meet the rules of that network.
	}
	if iface := host.Interface(path.Interfaces[0]); iface == nil || iface.Master != "" {
		return nil // In a VRF the rules see another interface's name.
	}
	overTCP := facts.FirewallTest{
		Interface: path.Interfaces[0], Server: target.Address, Client: path.SourceAddress, AtClient: true,
		Protocol: "tcp", Port: tcpPort, PlainTCP: true,
	}
	overRDMA := overTCP
	overRDMA.PlainTCP, overRDMA.Port = false, target.Port
	device := host.Device(path.Device)
	if device == nil {
		return []facts.FirewallTest{overTCP}
	}
	switch drivers.OfDevice(device).Module {
	case drivers.SoftRoCE:
		overRDMA.Protocol, overRDMA.Port = "udp", facts.RoCEPort
	case drivers.SoftIWARP:
	default:
		return []facts.FirewallTest{overTCP}
	}
	return []facts.FirewallTest{overRDMA, overTCP}
}
