package kernel

import (
	"encoding/binary"
	"maps"

	"github.com/safchain/ethtool"
	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netlink/nl"
	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
)

// From linux/ethtool_netlink.h and linux/dcbnl.h, which the libraries cover only in part.
const (
	ethtoolAttrHeader = 1

	fecAttrStatistics  = 5
	fecAttrCorrected   = 2
	fecAttrUncorrected = 3

	eepromAttrOffset  = 2
	eepromAttrLength  = 3
	eepromAttrPage    = 4
	eepromAttrAddress = 6
	eepromAttrData    = 7

	dcbGetIEEE       = 21
	dcbAttrInterface = 1
	dcbAttrIEEE      = 13
	dcbAttrIEEEPFC   = 2
	dcbAttrIEEEApps  = 3
	dcbSelectorDSCP  = 5
)

// Statistics returns what ethtool -S shows, and the totals of forward error correction.
func (Ethernet) Statistics(name string) facts.Counters {
	all := parseFEC(askEthtool(unix.ETHTOOL_MSG_FEC_GET, name, unix.ETHTOOL_FLAG_STATS))
	statistics, _ := ethtool.Stats(name) // not every driver has any
	maps.Copy(all, statistics)
	return all
}

func parseFEC(reply []byte) facts.Counters {
	totals := facts.Counters{}
	for kind, name := range map[uint16]string{
		fecAttrCorrected: counters.CorrectedBlocks, fecAttrUncorrected: counters.UncorrectedBlocks,
	} {
		// The total comes before the lanes' counts. The list is empty if the driver keeps none.
		if counts := attribute(reply, fecAttrStatistics, kind); len(counts) >= 8 {
			totals[name] = binary.NativeEndian.Uint64(counts)
		}
	}
	return totals
}

// LinkStatus returns the driver's reason for having no link. Few but mlx5 give one.
func (Ethernet) LinkStatus(name string) facts.LinkStatus {
	return parseLinkState(name, askEthtool(unix.ETHTOOL_MSG_LINKSTATE_GET, name, 0))
}

// linkStates is indexed by enum ethtool_link_ext_state.
var linkStates = []facts.LinkStatus{
	{Trouble: facts.LinkNoAgreement, Text: "autonegotiation failed"},
	{Trouble: facts.LinkNoAgreement, Text: "link training failed"},
	{Trouble: facts.LinkNoAgreement, Text: "the ends differ in coding or FEC"},
	{Trouble: facts.LinkBadSignal, Text: "bad signal integrity"},
	{Trouble: facts.LinkNoCable, Text: "no cable"},
	{Trouble: facts.LinkBadCable, Text: "the cable is faulty or not supported"},
	{Trouble: facts.LinkBadCable, Text: "the module's EEPROM cannot be read"},
	{Trouble: facts.LinkBadSignal, Text: "calibration failed"},
	{Trouble: facts.LinkBadCable, Text: "the module needs too much power"},
	{Trouble: facts.LinkTooHot, Text: "the module is too hot"},
	{Trouble: facts.LinkBadCable, Text: "the module is not ready"},
}

func parseLinkState(name string, reply []byte) facts.LinkStatus {
	state := attribute(reply, unix.ETHTOOL_A_LINKSTATE_EXT_STATE)
	if len(state) != 1 || int(state[0]) >= len(linkStates) {
		return facts.LinkStatus{}
	}
	status := linkStates[state[0]]
	detail := attribute(reply, unix.ETHTOOL_A_LINKSTATE_EXT_SUBSTATE)
	if state[0] == unix.ETHTOOL_LINK_EXT_STATE_AUTONEG && len(detail) == 1 {
		switch detail[0] {
		case unix.ETHTOOL_LINK_EXT_SUBSTATE_AN_NO_PARTNER_DETECTED,
			unix.ETHTOOL_LINK_EXT_SUBSTATE_AN_NO_PARTNER_DETECTED_FORCE_MODE:
			status = facts.LinkStatus{Trouble: facts.LinkNoPartner, Text: "no partner detected"}
		}
	}
	status.Source = facts.Source{Name: "ethtool " + name, Text: "no link: " + status.Text}
	return status
}

// Optics returns what the interface's optical module measures, or nil. It needs root and Linux 5.13. The older
// ioctl is of no use: it reads the whole module, which clears its latched alarms, and mlx5 logs an error for new ones.
func (Ethernet) Optics(name string) *facts.Optics {
	return readOptics(func(at place, length int) []byte {
		return attribute(askEthtool(unix.ETHTOOL_MSG_MODULE_EEPROM_GET, name, 0,
			nl.NewRtAttr(eepromAttrOffset, nl.Uint32Attr(uint32(at.offset))),
			nl.NewRtAttr(eepromAttrLength, nl.Uint32Attr(uint32(length))),
			nl.NewRtAttr(eepromAttrPage, []byte{at.page}),
			nl.NewRtAttr(eepromAttrAddress, []byte{at.address}),
		), eepromAttrData)
	})
}

// askEthtool returns the attributes of the reply, or nil if the kernel or the driver refuses.
func askEthtool(command uint8, name string, flags uint32, arguments ...*nl.RtAttr) []byte {
	family, err := netlink.GenlFamilyGet(unix.ETHTOOL_GENL_NAME)
	if err != nil {
		return nil
	}
	header := nl.NewRtAttr(ethtoolAttrHeader|unix.NLA_F_NESTED, nil)
	header.AddRtAttr(unix.ETHTOOL_A_HEADER_DEV_NAME, nl.ZeroTerminated(name))
	header.AddRtAttr(unix.ETHTOOL_A_HEADER_FLAGS, nl.Uint32Attr(flags|unix.ETHTOOL_FLAG_COMPACT_BITSETS))
	request := nl.NewNetlinkRequest(int(family.ID), unix.NLM_F_ACK)
	request.AddData(&nl.Genlmsg{Command: command, Version: unix.ETHTOOL_GENL_VERSION})
	request.AddData(header)
	for _, argument := range arguments {
		request.AddData(argument)
	}
	replies, err := request.Execute(unix.NETLINK_GENERIC, 0)
	if err != nil || len(replies) == 0 || len(replies[0]) < nl.SizeofGenlmsg {
		return nil
	}
	return replies[0][nl.SizeofGenlmsg:]
}

// FlowControl returns the interface's settings for pause frames, PFC and DSCP.
func (Ethernet) FlowControl(name string) facts.FlowControl {
	settings := parseDCB(askDCB(name))
	tool, err := ethtool.NewEthtool()
	if err != nil {
		return settings
	}
	defer tool.Close()
	if pause, err := tool.GetPause(name); err == nil {
		settings.Pause = new(pause.RxPause != 0 && pause.TxPause != 0)
	}
	return settings
}

// dcbHeader is struct dcbmsg.
type dcbHeader [4]byte

func (h dcbHeader) Len() int          { return len(h) }
func (h dcbHeader) Serialize() []byte { return h[:] }

func askDCB(name string) []byte {
	header := dcbHeader{unix.AF_UNSPEC, dcbGetIEEE}
	request := nl.NewNetlinkRequest(unix.RTM_GETDCB, unix.NLM_F_ACK)
	request.AddData(header)
	request.AddData(nl.NewRtAttr(dcbAttrInterface, nl.ZeroTerminated(name)))
	replies, err := request.Execute(unix.NETLINK_ROUTE, 0)
	if err != nil || len(replies) == 0 || len(replies[0]) < header.Len() {
		return nil
	}
	return replies[0][header.Len():]
}

func parseDCB(reply []byte) facts.FlowControl {
	// struct ieee_pfc starts with pfc_cap and pfc_en, a byte each.
	pfc := attribute(reply, dcbAttrIEEE, dcbAttrIEEEPFC)
	if len(pfc) < 2 {
		return facts.FlowControl{}
	}
	settings := facts.FlowControl{PFC: new(pfc[1]), DSCP: map[int]int{}}
	apps, _ := nl.ParseRouteAttr(attribute(reply, dcbAttrIEEE, dcbAttrIEEEApps))
	for _, app := range apps {
		// struct dcb_app is a selector, a priority and a 16-bit value.
		if entry := app.Value; len(entry) >= 4 && entry[0] == dcbSelectorDSCP {
			settings.DSCP[int(binary.NativeEndian.Uint16(entry[2:]))] = int(entry[1])
		}
	}
	return settings
}
