package kernel

import (
	"encoding/binary"
	"fmt"

	"github.com/safchain/ethtool"
	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netlink/nl"
	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
)

// From rdma/rdma_netlink.h and linux/dcbnl.h, which the libraries cover only in part.
const (
	rdmaGetQP     = nl.RDMA_NL_NLDEV<<nl.RDMA_NL_GET_CLIENT_SHIFT | 10
	rdmaAttrQPN   = 21
	rdmaAttrState = 27

	dcbGetIEEE       = 21
	dcbAttrInterface = 1
	dcbAttrIEEE      = 13
	dcbAttrIEEEPFC   = 2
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

// FlowControl returns an Ethernet interface's pause and PFC settings, and its counts of pause frames.
func FlowControl(name string) (facts.FlowControl, facts.Counters) {
	settings := facts.FlowControl{PFC: priorityFlowControl(name)}
	tool, err := ethtool.NewEthtool()
	if err != nil {
		return settings, nil
	}
	defer tool.Close()
	if pause, err := tool.GetPause(name); err == nil {
		settings.Pause = new(pause.RxPause != 0 && pause.TxPause != 0)
	}
	statistics, _ := tool.Stats(name) // not every driver has any
	frames := facts.Counters{}
	for counter, value := range statistics {
		if counters.IsPause(counter) {
			frames[counter] = value
		}
	}
	return settings, frames
}

// dcbHeader is struct dcbmsg.
type dcbHeader [4]byte

func (h dcbHeader) Len() int          { return len(h) }
func (h dcbHeader) Serialize() []byte { return h[:] }

func priorityFlowControl(name string) *uint8 {
	header := dcbHeader{unix.AF_UNSPEC, dcbGetIEEE}
	request := nl.NewNetlinkRequest(unix.RTM_GETDCB, unix.NLM_F_ACK)
	request.AddData(header)
	request.AddData(nl.NewRtAttr(dcbAttrInterface, nl.ZeroTerminated(name)))
	replies, err := request.Execute(unix.NETLINK_ROUTE, 0)
	if err != nil || len(replies) == 0 || len(replies[0]) < header.Len() {
		return nil
	}
	return parsePFC(replies[0][header.Len():])
}

func parsePFC(reply []byte) *uint8 {
	// struct ieee_pfc starts with pfc_cap and pfc_en, a byte each.
	if pfc := attribute(reply, dcbAttrIEEE, dcbAttrIEEEPFC); len(pfc) >= 2 {
		return new(pfc[1])
	}
	return nil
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
