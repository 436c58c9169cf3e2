package firewall

import (
	"errors"
	"net"
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var errDisablesSoftRoCE = errors.New(
	"this host's firewall would drop the packets on their way out, which can disable Soft-RoCE")

// Danger says why the packets of a test must not be sent, and is mostly nil. Soft-RoCE takes a packet that is
// dropped on the way out for a failure of its queue pair. If that is the one for connect requests, the device
// makes no connection to any server until it is made anew.
func Danger(test *facts.FirewallTest) error {
	outgoing := func(chain facts.FirewallChain) bool { return chain.Outgoing }
	if test.Drops() && test.Protocol == "udp" && slices.ContainsFunc(test.Closed, outgoing) {
		return errDisablesSoftRoCE
	}
	return nil
}

// DangerNow is [Danger] for Soft-RoCE's packets between two addresses, under the rules as they are now.
func DangerNow(local, remote netip.Addr) error {
	name := interfaceWith(local)
	if name == "" || interfaceWith(remote) != "" { // Within one host the driver passes the firewall by.
		return nil
	}
	tests := Test([]facts.FirewallTest{
		{Interface: name, Server: remote, Client: local, AtClient: true, Protocol: "udp", Port: facts.RoCEPort},
	})
	if len(tests) == 0 {
		return nil
	}
	return Danger(&tests[0])
}

// interfaceWith returns the name of the interface that has an address, or "".
func interfaceWith(address netip.Addr) string {
	isIt := func(own net.Addr) bool {
		prefix, err := netip.ParsePrefix(own.String())
		return err == nil && prefix.Addr() == address.WithZone("")
	}
	interfaces, _ := net.Interfaces() // Without them the packets are sent, as on a host with no firewall.
	for _, i := range interfaces {
		if addresses, _ := i.Addrs(); slices.ContainsFunc(addresses, isIt) {
			return i.Name
		}
	}
	return ""
}
