package render

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// mostLanes includes the last, which further hosts share.
const mostLanes = 12

// lanePicture has a lane for each host, or each kind of call, along one axis of time.
type lanePicture struct {
	Caption string
	Lanes   []lane
	Ticks   []tick
}

type lane struct {
	Label, Result string
	// Tone is that of a lane in which something failed.
	Tone  diagnosis.Status
	Marks []laneMark
}

// laneMark is a bar, or a dot for a single moment.
type laneMark struct {
	At, Width    float64
	Class, Title string
}

// hostEvent is what one host showed from one moment to another.
type hostEvent struct {
	host         string
	from, to     facts.Moment
	class, title string
}

// drawIncident shows the verdict's incident host by host.
func drawIncident(r *diagnosis.Report) *lanePicture {
	in := verdictIncident(r)
	if in == nil {
		return nil
	}
	bar := "bar " + string(in.Severity)
	var events []hostEvent
	if len(in.Hosts) < 2 {
		events = append(events, hostEvent{strings.Join(in.Hosts, ""), in.Start, in.End, bar, in.Title})
	}
	began := map[string]facts.Moment{}
	for _, e := range in.Timeline {
		class := "rung warning"
		switch e.Kind {
		case diagnosis.EntryCause:
			class = "rung failed " + string(in.Severity)
		case diagnosis.EntryRecovery, diagnosis.EntryReboot:
			class = "rung ok"
		case diagnosis.EntryEffect:
		}
		start, hasBegun := began[e.Host]
		if !hasBegun {
			began[e.Host] = e.At
		} else if len(in.Hosts) > 1 {
			events = append(events, hostEvent{e.Host, start, e.At, bar, in.Title})
		}
		events = append(events, hostEvent{e.Host, e.At, e.At, class, timeAfter(e.At, in.Start) + " " + e.Text})
	}
	// The timeline names only the first few hosts, and the findings have the times of the rest.
	if root, consequences, _ := rootCause(r); root != nil && len(in.Hosts) > 1 {
		for _, f := range append([]diagnosis.Finding{*root}, consequences...) {
			early, known := in.Start.Sub(f.First)
			if known && early <= 0 {
				events = append(events, hostEvent{f.Host, f.First, f.Last, bar, f.Title})
				began[f.Host] = f.First
			}
		}
	}
	for _, host := range in.Hosts {
		if _, isDated := began[host]; !isDated && len(in.Hosts) > 1 {
			events = append(events, hostEvent{host, in.Start, in.End, bar + " undated", "hit at some time in this"})
		}
	}
	return drawLanes("The incident, host by host: ✗ is its cause, and green a recovery or a reboot", in.Start, events)
}

// drawHistory shows all incidents, if there are several.
func drawHistory(r *diagnosis.Report) *lanePicture {
	if len(r.Incidents) < 2 {
		return nil
	}
	var events []hostEvent
	// The latest come first, so that their hosts get lanes of their own.
	for _, in := range slices.Backward(r.Incidents) {
		hosts := in.Hosts
		if len(hosts) == 0 {
			hosts = []string{""}
		}
		class, title := "bar "+string(in.Severity), fullTime(in.Start)+" "+in.Title
		for _, host := range hosts {
			events = append(events, hostEvent{host, in.Start, in.End, class, title})
		}
	}
	return drawLanes("All "+units.Plural(len(r.Incidents), "incident"), r.Incidents[len(r.Incidents)-1].Start, events)
}

// drawLanes leaves out what shares no clock with the origin. It returns nil if no time passes.
func drawLanes(caption string, origin facts.Moment, events []hostEvent) *lanePicture {
	events = slices.DeleteFunc(events, func(e hostEvent) bool {
		_, known := e.from.Sub(origin)
		return !known
	})
	span := func(e hostEvent) (from, to time.Duration) {
		from, _ = e.from.Sub(origin)
		length, _ := e.to.Sub(e.from)
		return from, from + max(length, 0)
	}
	var first, last time.Duration
	var hosts []string
	places := map[string]int{}
	for _, e := range events {
		from, to := span(e)
		first, last = min(first, from), max(last, to)
		if _, known := places[e.host]; !known {
			places[e.host], hosts = min(len(hosts), mostLanes-1), append(hosts, e.host)
		}
	}
	if last-first < time.Second {
		return nil
	}

	picture := &lanePicture{Caption: caption, Lanes: nameLanes(hosts)}
	type spot struct {
		lane, at, width int
		class           string
	}
	drawn := map[spot]bool{}
	whole := float64(last - first)
	for _, e := range events {
		from, to := span(e)
		mark := laneMark{percent(float64(from-first), whole), percent(float64(to-from), whole), e.class, e.title}
		here := spot{places[e.host], int(mark.At), int(mark.Width), mark.Class}
		if !drawn[here] {
			drawn[here] = true
			picture.Lanes[here.lane].Marks = append(picture.Lanes[here.lane].Marks, mark)
		}
	}
	for _, at := range []float64{0, 50, 100} {
		moment := shifted(origin, first+time.Duration(whole*at/100))
		picture.Ticks = append(picture.Ticks, tick{at, timeAfter(moment, shifted(origin, first))})
	}
	picture.Ticks[0].Label = fullTime(shifted(origin, first))
	return picture
}

func nameLanes(hosts []string) (lanes []lane) {
	for _, host := range hosts[:min(len(hosts), mostLanes)] {
		lanes = append(lanes, lane{Label: cmp.Or(host, "(no name)")})
	}
	if len(hosts) > mostLanes {
		rest := hosts[mostLanes-1:]
		lanes[mostLanes-1] = lane{Label: foldHosts(rest, Options{}), Result: units.Plural(len(rest), "host")}
	}
	return lanes
}

func shifted(m facts.Moment, by time.Duration) facts.Moment {
	if !m.Wall.IsZero() {
		m.Wall = m.Wall.Add(by)
	}
	if m.Uptime != nil {
		m.Uptime = new(*m.Uptime + by.Seconds())
	}
	return m
}
