package kernel

import (
	"bytes"
	"encoding/binary"
	"maps"
	"net"
	"net/netip"
	"testing"

	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netlink/nl"
	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// The attributes' numbers are those of linux/dcbnl.h, linux/ethtool_netlink.h and linux/ethtool.h.

func TestParseDCB(t *testing.T) {
	app := func(selector, priority byte, value uint16) []byte {
		return binary.NativeEndian.AppendUint16([]byte{selector, priority}, value)
	}
	ieee := nl.NewRtAttr(13, nil)
	ieee.AddRtAttr(1, make([]byte, 59))
	ieee.AddRtAttr(2, append([]byte{8, 1 << 3}, make([]byte, 134)...))
	if got := parseDCB(ieee.Serialize()); got.PFC == nil || *got.PFC != 1<<3 || got.DSCP == nil || len(got.DSCP) > 0 {
		t.Errorf("a port that goes by the VLAN tag gives %+v", got)
	}
	apps := ieee.AddRtAttr(3, nil)
	apps.AddRtAttr(1, app(5, 3, 26))
	apps.AddRtAttr(1, app(3, 5, 4791))
	if got := parseDCB(ieee.Serialize()).DSCP; !maps.Equal(got, map[int]int{26: 3}) {
		t.Errorf("got %v", got)
	}
	if got := parseDCB(nl.NewRtAttr(13, nil).Serialize()); got.PFC != nil || got.DSCP != nil {
		t.Errorf("a driver without PFC gives %+v", got)
	}
}

func TestParseFEC(t *testing.T) {
	statistics := nl.NewRtAttr(5|unix.NLA_F_NESTED, nil)
	statistics.AddRtAttr(2, nil)
	statistics.AddRtAttr(3, bytes.Join([][]byte{nl.Uint64Attr(7), nl.Uint64Attr(3), nl.Uint64Attr(4)}, nil))
	if got := parseFEC(statistics.Serialize()); !maps.Equal(got, facts.Counters{"fec_uncorrectable_blocks": 7}) {
		t.Errorf("got %v", got)
	}
}

func TestParseLinkState(t *testing.T) {
	for state, want := range map[[2]byte]facts.LinkTrouble{
		{0, 1}: facts.LinkNoPartner, {0, 4}: facts.LinkNoPartner, {0, 5}: facts.LinkNoAgreement,
		{2, 5}: facts.LinkNoAgreement, {3, 1}: facts.LinkBadSignal, {4, 0}: facts.LinkNoCable,
		{5, 1}: facts.LinkBadCable, {9, 0}: facts.LinkTooHot, {10, 1}: facts.LinkBadCable, {200, 0}: "",
	} {
		reply := append(nl.NewRtAttr(5, state[:1]).Serialize(), nl.NewRtAttr(6, state[1:]).Serialize()...)
		if got := parseLinkState("eth0", reply).Trouble; got != want {
			t.Errorf("state %v: got %q, want %q", state, got, want)
		}
	}
	if got := parseLinkState("eth0", nil); got != (facts.LinkStatus{}) {
		t.Errorf("no reply gives %+v", got)
	}
}

func TestLinksAreListedWithoutTheirVirtualFunctions(t *testing.T) {
	attributes := linkRequest(0).Serialize()[unix.SizeofNlMsghdr+unix.SizeofIfInfomsg:]
	if mask := attribute(attributes, unix.IFLA_EXT_MASK); binary.NativeEndian.Uint32(mask)&nl.RTEXT_FILTER_VF != 0 {
		t.Errorf("the mask is %v", mask)
	}
	route, err := RouteTo(netip.MustParseAddr("127.0.0.1"))
	if err != nil {
		t.Skip("no netlink here:", err)
	}
	interfaces, _, err := Interfaces()
	if err != nil || route.Interface != "lo" || len(interfaces) == 0 || interfaces[0].Name != "lo" {
		t.Errorf("got %+v and %+v, %v", route, interfaces, err)
	}
}

func TestAnIPv6NextHopIsARouter(t *testing.T) {
	route := netlink.Route{Via: &netlink.Via{AddrFamily: unix.AF_INET6, Addr: net.ParseIP("fe80::1")}}
	if got := gatewayOf(route); got != netip.MustParseAddr("fe80::1") {
		t.Errorf("got %v", got)
	}
}

func TestTheKernelTakesOurEthtoolRequest(t *testing.T) {
	if _, err := netlink.GenlFamilyGet(unix.ETHTOOL_GENL_NAME); err != nil {
		t.Skip("no ethtool netlink here:", err)
	}
	if link := attribute(askEthtool(unix.ETHTOOL_MSG_LINKSTATE_GET, "lo", 0), unix.ETHTOOL_A_LINKSTATE_LINK); len(link) != 1 {
		t.Errorf("got %v", link)
	}
}
