package firewall

import (
	"encoding/binary"

	"github.com/google/nftables/expr"
	"github.com/google/nftables/xt"
)

// target follows an extension of iptables.
func (w *walk) target(name string) expr.Verdict {
	switch name {
	case "REJECT":
		return dropVerdict
	case "CT", "NOTRACK":
		w.packet.state = 0
	case "LOG", "NFLOG", "MARK", "CONNMARK", "DSCP", "TOS", "TCPMSS", "CHECKSUM", "CLASSIFY", "TRACE":
	default:
		return unknownVerdict
	}
	return noVerdict
}

// match follows an extension of iptables.
func (p *packet) match(e *expr.Match) answer {
	switch info := e.Info.(type) {
	case *xt.Comment:
		return yes
	case *xt.Udp:
		return min(
			unless(info.InvFlags&xt.UdpInvSrcPorts != 0, p.sourcePort.within(info.SrcPorts)),
			unless(info.InvFlags&xt.UdpInvDestPorts != 0, p.destinationPort.within(info.DstPorts)))
	case *xt.Tcp:
		return min(
			unless(info.InvFlags&xt.TcpInvSrcPorts != 0, p.sourcePort.within(info.SrcPorts)),
			unless(info.InvFlags&xt.TcpInvDestPorts != 0, p.destinationPort.within(info.DstPorts)),
			atBothEnds(true, info.FlagsMask == 0 && info.Option == 0))
	case *xt.ConntrackMtinfo3:
		// "-m state" is stored as this match, with the alias flag.
		if xt.ConntrackFlags(info.MatchFlags)&^xt.ConntrackStateAlias == xt.ConntrackState && p.state != 0 {
			inverted := xt.ConntrackFlags(info.InvertFlags)&xt.ConntrackState != 0
			return unless(inverted, answerOf(uint32(info.StateMask)&p.state != 0))
		}
	case *xt.AddrTypeV1:
		if info.Source == 0 && info.Flags == 0 {
			kind := xt.AddrTypeLocal
			if p.outgoing {
				kind = xt.AddrTypeUnicast
			}
			return answerOf(xt.AddrTypeFlags(info.Dest)&kind != 0)
		}
	case *xt.Unknown:
		if list, ok := multiportOf(e); ok {
			return list.matches(p)
		}
	}
	return maybe
}

func unless(inverted bool, a answer) answer {
	if inverted {
		return yes - a
	}
	return a
}

func (p ports) within(limits ports) answer {
	switch {
	case p[1] < limits[0] || p[0] > limits[1]:
		return no
	case p[0] >= limits[0] && p[1] <= limits[1]:
		return yes
	}
	return maybe
}

// multiport is struct xt_multiport_v1, which the library does not decode.
type multiport struct {
	// Which is 0 for the source port, 1 for the destination port and 2 for either.
	Which, Count uint8
	Ports        [15]uint16
	// StartsRange is set for a port whose range ends with the next one.
	StartsRange [15]bool
	Inverted    bool
}

func multiportOf(e *expr.Match) (list multiport, ok bool) {
	raw, isRaw := e.Info.(*xt.Unknown)
	if !isRaw || e.Name != "multiport" || e.Rev != 1 {
		return list, false
	}
	_, err := binary.Decode(*raw, binary.NativeEndian, &list)
	return list, err == nil && int(list.Count) <= len(list.Ports)
}

func (m multiport) ranges() (all []ports) {
	for i := 0; i < int(m.Count); i++ {
		limits := ports{m.Ports[i], m.Ports[i]}
		if m.StartsRange[i] && i+1 < int(m.Count) {
			i++
			limits[1] = m.Ports[i]
		}
		all = append(all, limits)
	}
	return all
}

func (m multiport) matches(p *packet) answer {
	const sourceOnly, destinationOnly = 0, 1
	found := no
	for _, limits := range m.ranges() {
		if m.Which != destinationOnly {
			found = max(found, p.sourcePort.within(limits))
		}
		if m.Which != sourceOnly {
			found = max(found, p.destinationPort.within(limits))
		}
	}
	return unless(m.Inverted, found)
}
