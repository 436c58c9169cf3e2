package readcheck

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

func errnoName(errno int) string {
	if name := codes.Errno(errno).Name; name != "" {
		return name
	}
	return fmt.Sprint("error ", errno)
}

func span(offset, length int64) string {
	return fmt.Sprintf("%s at offset %s", units.Exact(length), units.Count(offset))
}

// describeCall writes "a read of 2 KiB at offset 0".
func describeCall(o facts.Operation) string {
	if o.Path == "" {
		return fmt.Sprintf("a %s of %s", transferKind(o), span(o.Offset, int64(o.Length)))
	}
	verbs := map[facts.Call]string{
		facts.CallStatfs: "statfs of", facts.CallStat: "stat of", facts.CallList: "listing", facts.CallOpen: "opening",
		facts.CallCreate: "creating", facts.CallRead: "reading", facts.CallClose: "closing",
		facts.CallRemove: "removing",
	}
	return verbs[o.Call] + " " + o.Path
}

func transferKind(o facts.Operation) string {
	if o.Buffered {
		return "buffered read"
	}
	return string(o.Call)
}

// describeFault writes "EIO for 64 KiB at offset 4,194,304".
func (v verified) describeFault(f facts.ReadFault) string {
	switch {
	case f.Errno == 0 && len(f.Damage) == 1:
		return describeDamage(f.Damage[0])
	case f.Errno == 0:
		return "wrong bytes in several places within " + span(f.Offset, f.Length)
	case f.SmallestSize > 0:
		return fmt.Sprintf("%s for reads of %s or more", errnoName(f.Errno), units.Bytes(f.SmallestSize))
	case f.Offset == 0 && f.Length == v.Size:
		return errnoName(f.Errno) + " for every read"
	}
	return fmt.Sprintf("%s for %s", errnoName(f.Errno), span(f.Offset, f.Length))
}

func describeDamage(d facts.Damage) string {
	where := span(d.Offset, d.Length)
	switch d.Kind {
	case facts.FlippedBits:
		if d.Bits == 1 {
			return "one flipped bit at offset " + units.Count(d.Offset)
		}
		return fmt.Sprintf("%d flipped bits in %s", d.Bits, where)
	case facts.Zeroed:
		return "zeros in place of " + where
	case facts.Undelivered:
		return where + " reported as read, but never delivered"
	case facts.Shifted:
		if d.Shift < 0 {
			return fmt.Sprintf("%s shifted %s towards the start", where, units.Bytes(-d.Shift))
		}
		return fmt.Sprintf("%s shifted %s towards the end", where, units.Bytes(d.Shift))
	case facts.Misplaced:
		return fmt.Sprintf("the bytes of offset %s in place of %s", units.Count(d.Offset-d.Shift), where)
	case facts.Stale:
		return "the bytes of another or an earlier file in place of " + where
	case facts.Truncated:
		return "an early end, without " + where
	case facts.Appended:
		return "a surplus of " + where
	}
	return "other bytes in place of " + where
}

// failureOf allows for a saved reading that does not say how it failed.
func failureOf(r facts.Reading) *facts.CallFailure {
	return cmp.Or(r.Failure, &facts.CallFailure{Message: "failed"})
}

func readingLine(transport string, r facts.Reading) facts.Source {
	var result string
	switch r.Outcome {
	case facts.NotTried:
		if r.Reason == "" {
			return facts.Source{}
		}
		result = "not checked, because " + r.Reason
	case facts.ReadWell:
		result = "works"
	case facts.ReadFailed:
		result = failureOf(r).Message
	default:
		result = "the " + string(r.Outcome)
	}
	return line("built-in client over %s: %s", transport, result)
}

func capitalise(sentence string) string {
	_, size := utf8.DecodeRuneInString(sentence)
	return strings.ToUpper(sentence[:size]) + sentence[size:]
}
