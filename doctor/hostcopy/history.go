package hostcopy

import (
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// addLog adds one of a host's logs to those before it, which it may repeat. dmesg comes first, if it is there.
func addLog(log *facts.Log, more facts.Log) {
	// A dmesg that still has its first line holds every kernel message of this boot.
	lastBoot := log.Boot(0)
	isWhole := len(log.Boots) == 1 && lastBoot.Start.Wall.IsZero()
	if isWhole && len(more.Boots) == 0 {
		for i := range more.Events {
			if e := &more.Events[i]; isKernels(e) && !slices.ContainsFunc(log.Events, sameSignature(e)) {
				e.First.Boot, e.Last.Boot = -1, -1
			}
		}
	}

	known := slices.Clip(log.Events)
	for _, e := range more.Events {
		isRepeat := func(other facts.Event) bool {
			apart, dated := facts.Moment{Wall: e.Last.Wall}.Sub(other.Last)
			inDmesg := other.Last.Boot == 0 && other.Last.Uptime != nil
			isSameTime := dated && apart.Abs() < time.Minute || other.Last.Boot == e.Last.Boot && (inDmesg || !dated)
			return other.Signature == e.Signature && isSameTime
		}
		if !slices.ContainsFunc(known, isRepeat) {
			log.Events = append(log.Events, e)
		}
	}

	if len(more.Boots) > len(log.Boots) || isWhole && len(more.Boots) > 0 {
		log.Boots = more.Boots
		dateLastBoot(log)
	}
	after, _ := more.End.Sub(log.End)
	if after > 0 || log.End.Wall.IsZero() && !more.End.IsZero() {
		log.End = more.End
	}
}

func sameSignature(e *facts.Event) func(facts.Event) bool {
	return func(other facts.Event) bool { return other.Signature == e.Signature }
}

func isKernels(e *facts.Event) bool {
	return len(e.Samples) > 0 && strings.Contains(e.Samples[0].Text, " kernel: ")
}

// dateLastBoot gives the lines of dmesg their calendar time, by the time at which the system's log saw the boot.
func dateLastBoot(log *facts.Log) {
	start := log.Boot(0).Start
	if start.Uptime == nil {
		start.Uptime = new(float64)
	}
	for i := range log.Events {
		e := &log.Events[i]
		e.First, e.Last = e.First.OnCalendar(start), e.Last.OnCalendar(start)
	}
}
