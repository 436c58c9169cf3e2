package kernel

import (
	"encoding/binary"
	"fmt"

	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netlink/nl"
	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// From rdma/rdma_netlink.h, which the library covers only in part.
const (
	rdmaGetQP     = nl.RDMA_NL_NLDEV<<nl.RDMA_NL_GET_CLIENT_SHIFT | 10
	rdmaAttrQPN   = 21
	rdmaAttrState = 27
)

var qpStates = []string{"RESET", "INIT", "RTR", "RTS", "SQD", "SQE", "ERR"}

// QP1State returns the state of a port's QP 1, or "" where the kernel does not tell. It asks for that
// one queue pair, since listing them all would query the firmware for each.
func QP1State(device string, port int) string {
	link, err := netlink.RdmaLinkByName(device)
	if err != nil {
		return ""
	}
	request := nl.NewNetlinkRequest(rdmaGetQP, unix.NLM_F_ACK)
	request.AddData(nl.NewRtAttr(nl.RDMA_NLDEV_ATTR_DEV_INDEX, nl.Uint32Attr(link.Attrs.Index)))
	request.AddData(nl.NewRtAttr(nl.RDMA_NLDEV_ATTR_PORT_INDEX, nl.Uint32Attr(uint32(port))))
	// Each port has a QP 1, so the kernel files it under its number and its port (restrack.c).
	request.AddData(nl.NewRtAttr(rdmaAttrQPN, nl.Uint32Attr(uint32(port)<<24|1)))
	replies, err := request.Execute(unix.NETLINK_RDMA, 0)
	if err != nil || len(replies) == 0 {
		return ""
	}
	if state := attribute(replies[0], rdmaAttrState); len(state) == 1 && int(state[0]) < len(qpStates) {
		return qpStates[state[0]]
	}
	return ""
}

// Health returns the firmware's devlink health reporters of a PCI function.
func Health(pciAddress string) []facts.HealthReporter {
	family, err := netlink.GenlFamilyGet(nl.GENL_DEVLINK_NAME)
	if err != nil {
		return nil
	}
	var reporters []facts.HealthReporter
	// Asking by name locks this adapter alone; a dump would wait for every other one too.
	for _, name := range []string{"fw", "fw_fatal"} {
		request := nl.NewNetlinkRequest(int(family.ID), unix.NLM_F_ACK)
		request.AddData(&nl.Genlmsg{Command: unix.DEVLINK_CMD_HEALTH_REPORTER_GET, Version: nl.GENL_DEVLINK_VERSION})
		request.AddData(nl.NewRtAttr(unix.DEVLINK_ATTR_BUS_NAME, nl.ZeroTerminated("pci")))
		request.AddData(nl.NewRtAttr(unix.DEVLINK_ATTR_DEV_NAME, nl.ZeroTerminated(pciAddress)))
		request.AddData(nl.NewRtAttr(unix.DEVLINK_ATTR_HEALTH_REPORTER_NAME, nl.ZeroTerminated(name)))
		replies, err := request.Execute(unix.NETLINK_GENERIC, 0)
		if err == nil && len(replies) > 0 && len(replies[0]) > nl.SizeofGenlmsg {
			reporters = append(reporters, parseReporter(pciAddress, name, replies[0][nl.SizeofGenlmsg:]))
		}
	}
	return reporters
}

func parseReporter(pciAddress, name string, reply []byte) facts.HealthReporter {
	number := func(kind uint16) uint64 {
		switch value := attribute(reply, unix.DEVLINK_ATTR_HEALTH_REPORTER, kind); len(value) {
		case 1:
			return uint64(value[0])
		case 8:
			return binary.NativeEndian.Uint64(value)
		}
		return 0
	}
	r := facts.HealthReporter{
		Name: name, Failed: number(unix.DEVLINK_ATTR_HEALTH_REPORTER_STATE) != 0,
		Errors:     number(unix.DEVLINK_ATTR_HEALTH_REPORTER_ERR_COUNT),
		Recoveries: number(unix.DEVLINK_ATTR_HEALTH_REPORTER_RECOVER_COUNT),
	}
	state := "healthy"
	if r.Failed {
		state = "error"
	}
	r.Source = facts.Source{
		Name: "devlink health",
		Text: fmt.Sprintf("pci/%s: reporter %s state %s error %d recover %d", pciAddress, name, state, r.Errors,
			r.Recoveries),
	}
	return r
}

// attribute follows a path of nested netlink attributes, and returns the last one's value or nil.
func attribute(message []byte, path ...uint16) []byte {
	for _, kind := range path {
		attributes, _ := nl.ParseRouteAttr(message)
		message = nil
		for _, a := range attributes {
			if a.Attr.Type&nl.NLA_TYPE_MASK == kind {
				message = a.Value
			}
		}
	}
	return message
}
