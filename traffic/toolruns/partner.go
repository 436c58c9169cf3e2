package toolruns

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// partner returns the far end of the same test, or nil if the text does not show which that is.
func (t *trial) partner() *trial {
	var own, others []*trial
	for _, o := range t.all {
		switch {
		case !o.sameFamily(t):
		case o != t && (sameEnd(t.Remote, o.Local) || sameEnd(t.Local, o.Remote)):
			return o
		case t.Role == "" || o.Role == "":
		case o.Role == t.Role:
			own = append(own, o)
		default:
			others = append(others, o)
		}
	}
	// Without addresses, only the order of the tries pairs them.
	if len(others) == 0 || len(own) != len(others) {
		return nil
	}
	o := others[slices.Index(own, t)]
	if t.Remote != nil && o.Local != nil || t.Local != nil && o.Remote != nil {
		return nil
	}
	return o
}

// sameEnd relies on the packet sequence number, which each run draws at random.
func sameEnd(a, b *facts.ToolAddress) bool {
	return a != nil && b != nil && a.QPN == b.QPN && a.PSN == b.PSN
}

// difference is a setting that two runs do not share.
type difference struct {
	option       facts.ToolOption
	ours, theirs string
}

// differences compares what both programs printed, and the options where both commands are shown.
func differences(a, b *trial, options ...facts.ToolOption) []difference {
	var found []difference
	for _, option := range options {
		ours, theirs := a.Settings[option], b.Settings[option]
		if ours == "" || theirs == "" {
			if !a.Typed || !b.Typed {
				continue
			}
			ours, theirs = a.typedValue(option), b.typedValue(option)
		}
		if ours != theirs {
			found = append(found, difference{option, ours, theirs})
		}
	}
	return found
}

// How typedValue shows a flag, or an option whose default is not known.
const (
	set   = "set"
	unset = "not set"
)

func (t *trial) typedValue(option facts.ToolOption) string {
	if value, given := t.Options[option]; given {
		return cmp.Or(value, set)
	}
	return cmp.Or(t.defaultValue(option), unset)
}

// defaultValue knows the defaults that people spell out at one end only.
func (t *trial) defaultValue(option facts.ToolOption) string {
	switch {
	case option == facts.OptionServicePort && t.Family == facts.Rping:
		return "7174"
	case option == facts.OptionServicePort:
		return "18515"
	case option == facts.OptionConnection:
		return "RC"
	case option == facts.OptionDevicePort, option == facts.OptionQueuePairs && t.Family == facts.Perftest:
		return "1"
	case option == facts.OptionSize && t.Family == facts.Rping:
		return "64"
	case option == facts.OptionSize && strings.HasSuffix(t.Program, "_lat"):
		return "2"
	case option == facts.OptionSize && t.Family == facts.Perftest:
		return "65536"
	case option == facts.OptionSize && t.Family == facts.Pingpong:
		return "4096"
	case option == facts.OptionMTU && t.Family == facts.Pingpong:
		return "1024"
	}
	return ""
}

// closestPassingRun returns a run of the same program at the same end that passed, and how it differed.
func (t *trial) closestPassingRun() (*trial, []difference) {
	var passing *trial
	var fewest []difference
	for _, o := range t.all {
		if o.host != t.host || o.Program != t.Program || o.Role != t.Role || o.Address != t.Address ||
			!o.passed() || !o.Typed || !t.Typed {
			continue
		}
		options := slices.Concat(slices.Collect(maps.Keys(t.Options)), slices.Collect(maps.Keys(o.Options)))
		slices.Sort(options)
		found := differences(t, o, slices.Compact(options)...)
		if passing == nil || len(found) < len(fewest) {
			passing, fewest = o, found
		}
	}
	return passing, fewest
}

// passedWith returns the value of the option with which the failed test passed, if it did.
func (t *trial) passedWith(option facts.ToolOption) (*trial, string) {
	passing, changed := t.closestPassingRun()
	for _, d := range changed {
		if d.option == option {
			return passing, d.theirs
		}
	}
	return nil, ""
}

// comparison says in a sentence how the same test passed at another time.
func (t *trial) comparison() string {
	passing, changed := t.closestPassingRun()
	if passing == nil {
		return ""
	}
	if len(changed) == 0 {
		return "A run with the same settings passed, so the fault comes and goes."
	}
	var parts []string
	for _, d := range changed {
		parts = append(parts, fmt.Sprintf("%s %s (here %s)", d.option, d.theirs, d.ours))
	}
	return "The same test passed with " + diagnosis.List(parts) + "."
}
