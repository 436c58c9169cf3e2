package cmid

import (
	"encoding/binary"
	"net/netip"

	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netlink/nl"
	"golang.org/x/sys/unix"
)

// From rdma/rdma_netlink.h and the kernel's cma_priv.h.
const (
	rdmaGetCMIDs   = nl.RDMA_NL_NLDEV<<nl.RDMA_NL_GET_CLIENT_SHIFT | 11
	attrState      = 27
	attrKernelName = 29
	attrCMIDs      = 30
	attrLocal      = 33
	attrPeer       = 34

	cmConnected = 5
	cmListening = 8
)

// OfKernel is "rdma resource show cm_id". Unlike a list of queue pairs, it asks no firmware.
func OfKernel() ([]ID, error) {
	devices, err := netlink.RdmaLinkList()
	if err != nil {
		return nil, err
	}
	var ids []ID
	for _, device := range devices {
		request := nl.NewNetlinkRequest(rdmaGetCMIDs, unix.NLM_F_ACK|unix.NLM_F_DUMP)
		request.AddData(nl.NewRtAttr(nl.RDMA_NLDEV_ATTR_DEV_INDEX, nl.Uint32Attr(device.Attrs.Index)))
		replies, err := request.Execute(unix.NETLINK_RDMA, 0)
		if err != nil {
			return nil, err
		}
		for _, reply := range replies {
			ids = append(ids, parse(reply, device.Attrs.Index)...)
		}
	}
	return ids, nil
}

func parse(reply []byte, device uint32) []ID {
	var ids []ID
	entries, _ := nl.ParseRouteAttr(attributes(reply)[attrCMIDs])
	for _, entry := range entries {
		fields := attributes(entry.Value)
		state := fields[attrState]
		if fields[attrKernelName] == nil || len(state) != 1 || state[0] != cmConnected && state[0] != cmListening {
			continue
		}
		id := ID{
			Local: socketAddress(fields[attrLocal]), Peer: socketAddress(fields[attrPeer]), Listening: state[0] == cmListening,
			device: device, port: number(fields[nl.RDMA_NLDEV_ATTR_PORT_INDEX]), queuePair: number(fields[attrQueuePair]),
		}
		if id.Local.IsValid() && (id.Listening || id.Peer.IsValid()) {
			ids = append(ids, id)
		}
	}
	return ids
}

func attributes(data []byte) map[uint16][]byte {
	list, _ := nl.ParseRouteAttr(data)
	values := make(map[uint16][]byte, len(list))
	for _, a := range list {
		values[a.Attr.Type&nl.NLA_TYPE_MASK] = a.Value
	}
	return values
}

// socketAddress reads a struct sockaddr_storage.
func socketAddress(data []byte) netip.AddrPort {
	if len(data) < unix.SizeofSockaddrInet6 {
		return netip.AddrPort{}
	}
	var address netip.Addr
	switch binary.NativeEndian.Uint16(data) {
	case unix.AF_INET:
		address = netip.AddrFrom4([4]byte(data[4:]))
	case unix.AF_INET6:
		address = netip.AddrFrom16([16]byte(data[8:])).Unmap()
	}
	return netip.AddrPortFrom(address, binary.BigEndian.Uint16(data[2:]))
}

func number(value []byte) uint32 {
	if len(value) < 4 {
		return 0
	}
	return nl.NativeEndian().Uint32(value)
}
