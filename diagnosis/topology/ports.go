// Package topology works out, from facts alone, how a host's addresses, interfaces and ports hang together.
package topology

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// The fabrics, as in facts.Path.
const (
	InfiniBand = "InfiniBand"
	RoCE       = "RoCE"
	IWARP      = "iWARP"
)

// Port is a port with its device.
type Port struct {
	*facts.Port
	Device *facts.Device
}

// Ports returns every port of a host.
func Ports(host *facts.Host) []Port {
	var all []Port
	for i := range host.Devices {
		device := &host.Devices[i]
		for j := range device.Ports {
			all = append(all, Port{&device.Ports[j], device})
		}
	}
	return all
}

func (p Port) String() string {
	switch {
	case p.Number == 0:
		return cmp.Or(p.Device.Name, "the port")
	case p.Device.Name == "":
		return fmt.Sprint("port ", p.Number)
	}
	return fmt.Sprintf("%s port %d", p.Device.Name, p.Number)
}

// Fabric is empty when the link layer is not known.
func (p Port) Fabric() string {
	switch {
	case p.Device.IWARP:
		return IWARP
	case p.LinkLayer == facts.LinkEthernet:
		return RoCE
	case p.LinkLayer == facts.LinkInfiniBand:
		return InfiniBand
	}
	return ""
}

// RoCEMTU returns the payload of the largest RoCE packet that an interface can carry, as the kernel's
// iboe_get_mtu does, or 0.
func RoCEMTU(interfaceMTU int) int {
	for size := 4096; size >= 256; size /= 2 {
		if size+RoCEHeaders <= interfaceMTU {
			return size
		}
	}
	return 0
}

// RoCEHeaders is the room that the kernel keeps for a packet's headers, in bytes.
const RoCEHeaders = 96

// GIDFor returns the entry that the connection manager would use for an address on an interface, or nil.
func GIDFor(port *facts.Port, address netip.Addr, iface string) *facts.GID {
	preferred := cmp.Or(port.DefaultGIDType, facts.GIDRoCEv2)
	var found *facts.GID
	for i := range port.GIDs {
		gid := &port.GIDs[i]
		if gid.Interface != "" && gid.Interface != iface {
			continue
		}
		if value, err := netip.ParseAddr(gid.Value); err != nil || value.Unmap() != address.WithZone("") {
			continue
		}
		if found == nil || gid.Type == preferred && found.Type != preferred {
			found = gid
		}
	}
	return found
}

const fullMember = 0x8000

// Partition returns a P_Key without its membership bit.
func Partition(key uint16) uint16 { return key &^ fullMember }

// Membership says whether a port belongs to the partition of key, and whether in full.
func Membership(port *facts.Port, key uint16) (full, member bool) {
	full = slices.Contains(port.PKeys, key|fullMember)
	return full, full || slices.Contains(port.PKeys, Partition(key))
}

// GUIDOf returns the port GUID that ends a 20-byte IPoIB address, as 16 hex digits, or "".
func GUIDOf(hardwareAddress string) string {
	digits := hexDigits(hardwareAddress)
	if len(digits) != 40 {
		return ""
	}
	return digits[24:]
}

// HasGUID compares a port's GUID, however it was written, with a result of GUIDOf.
func (p Port) HasGUID(guid string) bool { return guid != "" && hexDigits(p.GUID) == guid }

func hexDigits(text string) string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(text, "0x"), ":", ""))
}
