package cmid

import (
	"errors"

	"github.com/vishvananda/netlink/nl"
	"golang.org/x/sys/unix"
)

// From rdma/rdma_netlink.h.
const (
	rdmaGetQueuePair = nl.RDMA_NL_NLDEV<<nl.RDMA_NL_GET_CLIENT_SHIFT | 10
	attrQueuePair    = 21
	attrReceivePSN   = 23
	attrSendPSN      = 24
)

// Sequences asks the connection's adapter, which may not answer if it is dead.
func (id ID) Sequences() (Sequences, error) {
	request := nl.NewNetlinkRequest(rdmaGetQueuePair, 0)
	request.AddData(nl.NewRtAttr(nl.RDMA_NLDEV_ATTR_DEV_INDEX, nl.Uint32Attr(id.device)))
	request.AddData(nl.NewRtAttr(nl.RDMA_NLDEV_ATTR_PORT_INDEX, nl.Uint32Attr(id.port)))
	request.AddData(nl.NewRtAttr(attrQueuePair, nl.Uint32Attr(id.queuePair)))
	replies, err := request.Execute(unix.NETLINK_RDMA, 0)
	if err != nil {
		return Sequences{}, err
	}
	if len(replies) != 1 {
		return Sequences{}, errors.ErrUnsupported
	}
	fields := attributes(replies[0])
	return Sequences{number(fields[attrReceivePSN]), number(fields[attrSendPSN])}, nil
}
