package firewall

import (
	"bytes"

	"github.com/google/nftables"
	"github.com/google/nftables/expr"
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

// value is what a register may hold. It is empty if nothing is known, and only a port has two different ends.
type value struct{ low, high []byte }

func exactly(data []byte) value { return value{data, data} }

// exact is nil unless the value is known in full.
func (v value) exact() []byte {
	if !bytes.Equal(v.low, v.high) {
		return nil
	}
	return v.low
}

// registers holds the values that are known. The library leaves out the expressions that it does not know,
// so a value is good for one use: it could otherwise be taken for what one of those has loaded.
type registers map[uint32]value

func (r registers) take(register uint32) value {
	taken := r[register]
	clear(r)
	return taken
}

// evaluate returns the verdict that a rule may give, and whether it surely does.
func (w *walk) evaluate(rule *nftables.Rule) (verdict expr.Verdict, surely bool) {
	loaded, matches := registers{}, yes
	for _, e := range rule.Exprs {
		switch e := e.(type) {
		case *expr.Meta:
			loaded[e.Register] = exactly(w.packet.meta(e.Key))
		case *expr.Payload:
			loaded[e.DestRegister] = w.packet.payload(e)
		case *expr.Ct:
			loaded[e.Register] = exactly(w.packet.conntrack(e.Key))
		case *expr.Bitwise:
			loaded[e.DestRegister] = exactly(masked(loaded.take(e.SourceRegister).exact(), e))
		case *expr.Cmp:
			matches = min(matches, compare(loaded.take(e.Register), e.Op, e.Data))
		case *expr.Range:
			matches = min(matches, inRange(loaded.take(e.Register), e))
		case *expr.Match:
			matches = min(matches, w.packet.match(e))
		case *expr.Lookup:
			element, found := w.lookUp(loaded.take(e.SourceRegister).exact(), e.SetName)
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

func masked(data []byte, e *expr.Bitwise) []byte {
	if data == nil || len(e.Mask) != len(data) || len(e.Xor) != len(data) {
		return nil
	}
	result := make([]byte, len(data))
	for i := range data {
		result[i] = data[i]&e.Mask[i] ^ e.Xor[i]
	}
	return result
}

func compare(v value, op expr.CmpOp, with []byte) answer {
	if v.low == nil || len(v.low) < len(with) {
		return maybe
	}
	low, high := bytes.Compare(v.low[:len(with)], with), bytes.Compare(v.high[:len(with)], with)
	switch op {
	case expr.CmpOpEq:
		return equals(v, with)
	case expr.CmpOpNeq:
		return yes - equals(v, with)
	case expr.CmpOpLt:
		return atBothEnds(low < 0, high < 0)
	case expr.CmpOpLte:
		return atBothEnds(low <= 0, high <= 0)
	case expr.CmpOpGt:
		return atBothEnds(low > 0, high > 0)
	case expr.CmpOpGte:
		return atBothEnds(low >= 0, high >= 0)
	}
	return maybe
}

func atBothEnds(low, high bool) answer {
	if low != high {
		return maybe
	}
	return answerOf(low)
}

// equals compares two bytes at a time, since a value may hold two ports.
func equals(v value, with []byte) answer {
	result := yes
	for at := 0; at < len(with); at += 2 {
		end := min(at+2, len(with))
		low, high := bytes.Compare(v.low[at:end], with[at:end]), bytes.Compare(v.high[at:end], with[at:end])
		switch {
		case low > 0 || high < 0:
			return no
		case low != high:
			result = maybe
		}
	}
	return result
}

func inRange(v value, e *expr.Range) answer {
	within := min(compare(v, expr.CmpOpGte, e.FromData), compare(v, expr.CmpOpLte, e.ToData))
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
	return nearest, answerOf(nearest.Key != nil && !nearest.IntervalEnd &&
		(set.Interval || bytes.Equal(nearest.Key, key)))
}
