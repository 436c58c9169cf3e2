package lldp

import (
	"context"
	"encoding/binary"
	"net"

	"github.com/mdlayher/socket"
	"golang.org/x/sys/unix"
)

// listen waits for a switch's frame. The interface takes in the group's frames only while the socket is open.
func listen(ctx context.Context, name string) (Neighbour, error) {
	iface, err := net.InterfaceByName(name)
	if err != nil {
		return Neighbour{}, err
	}
	conn, err := socket.Socket(unix.AF_PACKET, unix.SOCK_RAW, 0, "lldp", nil)
	if err != nil {
		return Neighbour{}, err
	}
	defer conn.Close()
	inNetworkOrder := binary.NativeEndian.Uint16(binary.BigEndian.AppendUint16(nil, etherType))
	if err := conn.Bind(&unix.SockaddrLinklayer{Protocol: inNetworkOrder, Ifindex: iface.Index}); err != nil {
		return Neighbour{}, err
	}
	group := unix.PacketMreq{
		Ifindex: int32(iface.Index), Type: unix.PACKET_MR_MULTICAST, Alen: uint16(len(nearestBridge)),
	}
	copy(group.Address[:], nearestBridge)
	if err := conn.SetsockoptPacketMreq(unix.SOL_PACKET, unix.PACKET_ADD_MEMBERSHIP, &group); err != nil {
		return Neighbour{}, err
	}
	frame := make([]byte, 1<<14)
	for {
		size, _, err := conn.Recvfrom(ctx, frame, 0)
		if err != nil {
			return Neighbour{}, err
		}
		// An adapter's own agent may show its frames to the host.
		if n, valid := parse(frame[:size]); valid && n.Sender != iface.HardwareAddr.String() {
			return n, nil
		}
	}
}
