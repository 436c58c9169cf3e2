package analysis

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
)

// Window is the time that an analysis is asked about. The zero value is all of it.
type Window struct {
	since, until *timeSpec
	boot         *bootSpec
}

// bootSpec is a boot as journalctl takes it. With no id, 0 is the last, -1 the one before, and 1 the first.
type bootSpec struct {
	id     string
	offset int
}

var bootSyntax = lazy.Regexp(`^(?:([0-9a-f]{32})([-+]\d{1,6})?|([-+]?\d{1,6}))$`)

// NewWindow takes the values of --since, --until and --boot. Any may be empty.
func NewWindow(since, until, boot string) (w Window, err error) {
	w.since, err = parseTimeSpec(since)
	if err != nil {
		return w, fmt.Errorf("--since %q: %w", since, err)
	}
	w.until, err = parseTimeSpec(until)
	if err != nil {
		return w, fmt.Errorf("--until %q: %w", until, err)
	}
	if boot == "" || boot == "all" {
		return w, nil
	}
	parts := bootSyntax().FindStringSubmatch(strings.ToLower(boot))
	if parts == nil {
		return w, fmt.Errorf("--boot %q: %w", boot, errBootSpec)
	}
	offset, _ := strconv.Atoi(parts[2] + parts[3])
	w.boot = &bootSpec{parts[1], offset}
	return w, nil
}

var errBootSpec = errors.New("write 0 for the last boot, -1 for the one before, 1 for the first, or a boot's ID")

// number returns the boot's number in the log. A boot that the log lacks gets one that no event has.
func (b *bootSpec) number(log *facts.Log) int {
	const none = 1
	if b.id != "" {
		at := slices.IndexFunc(log.Boots, func(boot facts.Boot) bool {
			return strings.ReplaceAll(boot.ID, "-", "") == b.id
		})
		if at < 0 {
			return none
		}
		return log.Boots[at].Start.Boot + b.offset
	}
	if b.offset <= 0 {
		return b.offset
	}
	first := min(1-len(log.Boots), 0)
	for i := range log.Events {
		first = min(first, log.Events[i].Last.Boot)
	}
	return first + b.offset - 1
}

// apply drops what lies outside the window. It returns what could not be told.
func (w Window) apply(hosts []*facts.Host) []facts.Gap {
	if w == (Window{}) {
		return nil
	}
	var end facts.Moment
	for _, host := range hosts {
		end = later(end, facts.Moment{Wall: endOf(host).Wall})
	}
	var found cutResult
	for _, host := range hosts {
		now := end
		if own := endOf(host); own.Wall.IsZero() {
			now.Uptime = own.Uptime
		}
		w.cut(host, w.since.at(now), w.until.at(now), &found)
	}

	var gaps []facts.Gap
	add := func(reason, advice string) {
		gaps = append(gaps, facts.Gap{What: windowGap, Reason: reason, Advice: advice, Asked: true})
	}
	if found.undated {
		add("some messages have no time that can be compared with it, and were judged all the same",
			"Give a log with calendar times:  journalctl -k -o short-iso")
	}
	if found.merged {
		add("a message came back too often for its oldest times to be kept apart",
			"Cut the log to that time first, as journalctl --since and --until do")
	}
	if !found.any {
		reason := "nothing about NFS or RDMA was logged in it"
		if !end.IsZero() {
			reason += ", and the log ends at " + end.String()
		}
		add(reason, "Widen --since, --until or --boot, or leave them out")
	}
	return gaps
}

const windowGap = "The time that was asked about"

// cutResult says whether anything lay in a window, and whether some of that may as well lie outside.
type cutResult struct{ any, undated, merged bool }

func (w Window) cut(host *facts.Host, since, until facts.Moment, found *cutResult) {
	log := &host.Log
	boot := 0
	if w.boot != nil {
		boot = w.boot.number(log)
	}
	isOutside := func(first, last facts.Moment) bool {
		afterStart, _ := last.Sub(since)
		afterEnd, _ := first.Sub(until)
		return afterStart < 0 || afterEnd > 0 || w.boot != nil && last.Boot != boot
	}
	var started facts.Moment
	if host.Run != nil {
		started = host.Run.Started
	}
	log.Events = slices.DeleteFunc(log.Events, func(e facts.Event) bool {
		first, last := e.First.OnCalendar(started), e.Last.OnCalendar(started)
		afterStart, hasStart := first.Sub(since)
		afterEnd, hasEnd := last.Sub(until)
		if isOutside(first, last) {
			found.merged = found.merged || e.Merged && w.boot != nil && boot < last.Boot
			return true
		}
		found.any = true
		found.undated = found.undated || w.since != nil && !hasStart || w.until != nil && !hasEnd
		found.merged = found.merged || e.Merged && (afterStart < 0 || afterEnd > 0)
		return false
	})
	// A boot after the window has not happened yet, and so has ended nothing.
	known := len(log.Boots)
	log.Boots = slices.DeleteFunc(log.Boots, func(b facts.Boot) bool {
		afterEnd, _ := b.Start.Sub(until)
		return afterEnd > 0 || w.boot != nil && b.Start.Boot > boot
	})

	// The state in a bundle or a sos archive is that of one moment, in the last boot.
	switch {
	case host.Run != nil && !isOutside(started, started):
		found.any = true
	case host.Run != nil, len(log.Boots) < known:
		for i := range log.Events {
			e := &log.Events[i]
			e.First, e.Last = e.First.OnCalendar(started), e.Last.OnCalendar(started)
		}
		*host = facts.Host{Name: host.Name, Role: host.Role, System: host.System, Log: *log, Gaps: askedOnly(host.Gaps)}
	}
}

func askedOnly(gaps []facts.Gap) []facts.Gap {
	return slices.DeleteFunc(gaps, func(gap facts.Gap) bool { return !gap.Asked })
}

// endOf returns the last moment that is known of a host.
func endOf(host *facts.Host) facts.Moment {
	if host.Run != nil {
		return host.Run.Started
	}
	end := host.Log.End
	for i := range host.Log.Events {
		end = later(end, host.Log.Events[i].Last)
	}
	return end
}

func later(a, b facts.Moment) facts.Moment {
	after, _ := b.Sub(a)
	if after > 0 || a.IsZero() || a.Wall.IsZero() && !b.Wall.IsZero() {
		return b
	}
	return a
}
