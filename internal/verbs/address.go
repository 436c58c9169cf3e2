//go:build linux && cgo

package verbs

// #include "shim.h"
import "C"

import (
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"unsafe"
)

func cAddress(addr netip.Addr, port uint16) (C.struct_nd_address, error) {
	address := C.struct_nd_address{port: C.uint16_t(port)}
	addr = addr.Unmap()
	switch {
	case addr.Is4():
		address.version = 4
	case addr.Is6():
		address.version = 6
	}
	copy(bytesOf(address.ip[:]), addr.AsSlice())
	scope, err := zoneIndex(addr.Zone())
	address.scope = C.uint32_t(scope)
	return address, err
}

func zoneIndex(zone string) (int, error) {
	if zone == "" {
		return 0, nil
	}
	if link, err := net.InterfaceByName(zone); err == nil {
		return link.Index, nil
	}
	if index, err := strconv.ParseUint(zone, 10, 31); err == nil {
		return int(index), nil
	}
	return 0, fmt.Errorf("there is no interface %q", zone)
}

func addrPortOf(address *C.struct_nd_address) netip.AddrPort {
	length := map[C.uint8_t]int{4: net.IPv4len, 6: net.IPv6len}[address.version]
	addr, _ := netip.AddrFromSlice(bytesOf(address.ip[:length]))
	return netip.AddrPortFrom(addr, uint16(address.port))
}

func bytesOf(array []C.uint8_t) []byte {
	return unsafe.Slice((*byte)(unsafe.SliceData(array)), len(array))
}
