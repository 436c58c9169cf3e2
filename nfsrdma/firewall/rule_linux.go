package firewall

import (
	"bytes"

	"github.com/google/nftables"
	"github.com/google/nftables/expr"
	"github.com/google/nftables/xt"
)

// answer says whether a packet meets a condition.
type answer int

const (
	no answer = iota
	maybe
	yes
)

func answerOf(holds bool) answer {
	if holds {
		return yes
	}
	return no
}

var (
	noVerdict   = expr.Verdict{Kind: expr.VerdictContinue}
	dropVerdict = expr.Verdict{Kind: expr.VerdictDrop}
	// unknownVerdict leaves the decision to something that cannot be followed.
	unknownVerdict = expr.Verdict{Kind: expr.VerdictQueue}
)

// registers holds the values that are known. The library leaves out the expressions that it does not know,
// so a value is good for one use: it could otherwise be taken for what one of those has loaded.
type registers map[uint32][]byte

func (r registers) take(register uint32) []byte {
	value := r[register]
	clear(r)
	return value
}

// evaluate returns the verdict that a rule may give, and whether it surely does.
func (w *walk) evaluate(rule *nftables.Rule) (verdict expr.Verdict, surely bool) {
	loaded, matches := registers{}, yes
	for _, e := range rule.Exprs {
		switch e := e.(type) {
		case *expr.Meta:
			loaded[e.Register] = w.packet.meta(e.Key)
		case *expr.Payload:
			loaded[e.DestRegister] = w.packet.payload(e)
		case *expr.Ct:
			loaded[e.Register] = w.packet.conntrack(e.Key)
		case *expr.Bitwise:
			loaded[e.DestRegister] = masked(loaded.take(e.SourceRegister), e)
		case *expr.Cmp:
			matches = min(matches, compare(loaded.take(e.Register), e.Op, e.Data))
		case *expr.Range:
			matches = min(matches, inRange(loaded.take(e.Register), e))
		case *expr.Match:
			matches = min(matches, w.packet.match(e))
		case *expr.Lookup:
			element, found := w.lookUp(loaded.take(e.SourceRegister), e.SetName)
			switch isVerdictMap := e.IsDestRegSet && e.DestRegister == 0; {
			case isVerdictMap && found == yes:
				return mappedVerdict(element.Val), matches == yes
			case isVerdictMap && found == maybe:
				return unknownVerdict, false
			case e.Invert:
				found = yes - found
			}
			matches = min(matches, found)
		case *expr.Verdict:
			return *e, matches == yes
		case *expr.Reject:
			return dropVerdict, matches == yes
		case *expr.Target:
			return w.target(e.Name), matches == yes
		case *expr.Queue, *expr.SynProxy:
			return unknownVerdict, false
		case *expr.Notrack:
			w.packet.state = 0
		case *expr.Counter, *expr.Log:
		default:
			clear(loaded)
			matches = min(matches, maybe)
		}
		if matches == no {
			break
		}
	}
	return noVerdict, false
}

func masked(value []byte, e *expr.Bitwise) []byte {
	if value == nil || len(e.Mask) != len(value) || len(e.Xor) != len(value) {
		return nil
	}
	result := make([]byte, len(value))
	for i := range value {
		result[i] = value[i]&e.Mask[i] ^ e.Xor[i]
	}
	return result
}

func compare(value []byte, op expr.CmpOp, with []byte) answer {
	if value == nil || len(value) < len(with) {
		return maybe
	}
	switch order := bytes.Compare(value[:len(with)], with); op {
	case expr.CmpOpEq:
		return answerOf(order == 0)
	case expr.CmpOpNeq:
		return answerOf(order != 0)
	case expr.CmpOpLt:
		return answerOf(order < 0)
	case expr.CmpOpLte:
		return answerOf(order <= 0)
	case expr.CmpOpGt:
		return answerOf(order > 0)
	case expr.CmpOpGte:
		return answerOf(order >= 0)
	}
	return maybe
}

func inRange(value []byte, e *expr.Range) answer {
	within := min(compare(value, expr.CmpOpGte, e.FromData), compare(value, expr.CmpOpLte, e.ToData))
	if e.Op == expr.CmpOpNeq {
		return yes - within
	}
	return within
}

// lookUp does not follow a key of several fields, nor a set that packets add themselves to.
func (w *walk) lookUp(key []byte, name string) (nftables.SetElement, answer) {
	var nearest nftables.SetElement
	if key == nil {
		return nearest, maybe
	}
	set, err := w.rules.GetSetByName(w.table, name)
	if err != nil || set.Dynamic || set.HasTimeout {
		return nearest, maybe
	}
	set.Table = w.table
	elements, err := w.rules.GetSetElements(set)
	if err != nil {
		return nearest, maybe
	}
	// An interval is two elements: its first key, and an end mark on the key after its last.
	for _, e := range elements {
		if len(e.Key) != len(key) || e.KeyEnd != nil {
			return nearest, maybe
		}
		order := bytes.Compare(e.Key, nearest.Key)
		if bytes.Compare(e.Key, key) <= 0 && (order > 0 || order == 0 && !e.IntervalEnd) {
			nearest = e
		}
	}
	return nearest, answerOf(nearest.Key != nil && !nearest.IntervalEnd && (set.Interval || bytes.Equal(nearest.Key, key)))
}

// target follows an extension of iptables.
func (w *walk) target(name string) expr.Verdict {
	switch name {
	case "REJECT":
		return dropVerdict
	case "CT", "NOTRACK":
		w.packet.state = 0
	case "LOG", "NFLOG", "MARK", "CONNMARK", "DSCP", "TOS", "TCPMSS", "CHECKSUM":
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
		if info.InvFlags == 0 {
			return min(portIn(p.sourcePort, info.SrcPorts), portIn(p.destinationPort, info.DstPorts))
		}
	case *xt.Tcp:
		if info.InvFlags == 0 && info.FlagsMask == 0 && info.Option == 0 {
			return min(portIn(p.sourcePort, info.SrcPorts), portIn(p.destinationPort, info.DstPorts))
		}
	case *xt.ConntrackMtinfo3:
		if info.MatchFlags == uint16(xt.ConntrackState) && info.InvertFlags == 0 && p.state != 0 {
			return answerOf(uint32(info.StateMask)&p.state != 0)
		}
	}
	return maybe
}

func portIn(port uint16, limits [2]uint16) answer {
	if port == 0 && limits != [2]uint16{0, 0xffff} {
		return maybe
	}
	return answerOf(limits[0] <= port && port <= limits[1])
}
