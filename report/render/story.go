package render

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/hostlist"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

const storyHeading = "What happened"

// story is a report's incidents in words, for each format to lay out.
type story struct {
	// Summary says when the verdict's incident began, how it ended and whom it hit.
	Summary  string
	Timeline []storyLine
	// Others are the remaining incidents, the earliest first. HiddenOthers counts those before them.
	OthersHeading string
	Others        []storyLine
	HiddenOthers  int
}

type storyLine struct {
	When, Text string
	// Status and Code are set for an incident.
	Status diagnosis.Status
	Code   string
}

// How many lines of a timeline are shown without -v. A ticket's reader cannot ask for more.
const (
	timelineOnScreen = 8
	timelineOnPage   = 40
)

// tellStory returns nil for a report in which nothing has a time.
func tellStory(r *diagnosis.Report, options Options, timelineRoom int) *story {
	if len(r.Incidents) == 0 {
		return nil
	}
	s := &story{OthersHeading: "Incidents"}
	main := verdictIncident(r)
	others := slices.DeleteFunc(slices.Clone(r.Incidents), func(in diagnosis.Incident) bool { return in.Verdict })
	if main != nil {
		s.Summary = describeCourse(main) + describeHit(main, options)
		if main.Recurs != "" {
			s.Summary += " It recurs: " + main.Recurs + "."
		}
		s.Timeline = timelineLines(r, main, options, timelineRoom)
		s.OthersHeading = "Earlier incidents"
		if slices.ContainsFunc(others, func(in diagnosis.Incident) bool { return !endedBefore(&in, main) }) {
			s.OthersHeading = "Other incidents"
		}
	}
	groups := groupIncidents(others, options.brief(len(others)) < len(others))
	hidden := len(groups) - options.brief(len(groups))
	for _, group := range groups[:hidden] {
		s.HiddenOthers += len(group)
	}
	for _, group := range groups[hidden:] {
		s.Others = append(s.Others, incidentLine(r, group, options))
	}
	return s
}

func verdictIncident(r *diagnosis.Report) *diagnosis.Incident {
	at := slices.IndexFunc(r.Incidents, func(in diagnosis.Incident) bool { return in.Verdict })
	if at < 0 {
		return nil
	}
	return &r.Incidents[at]
}

func endedBefore(in, later *diagnosis.Incident) bool {
	gap, known := later.Start.Sub(in.End)
	return known && gap > 0
}

func describeCourse(in *diagnosis.Incident) string {
	began, end := "The trouble began at "+fullTime(in.Start), timeAfter(in.End, in.Start)
	length, known := in.End.Sub(in.Start)
	switch {
	case in.Over && known:
		return fmt.Sprintf("%s and lasted %s. It was over at %s.", began, units.Length(length), end)
	case in.Over:
		return began + ", and is over."
	case known && length >= time.Second:
		return fmt.Sprintf("%s and was last seen %s later, at %s. Nothing shows that it is over.",
			began, units.Length(length), end)
	}
	return "The trouble was seen at " + fullTime(in.Start) + ". Nothing shows that it is over."
}

func describeHit(in *diagnosis.Incident, options Options) string {
	switch {
	case len(in.Hosts) == 0:
		return ""
	case len(in.Hosts) == 1:
		return " It hit " + in.Hosts[0] + "."
	}
	return fmt.Sprintf(" It hit %s hosts: %s.", units.Count(len(in.Hosts)), foldHosts(in.Hosts, options))
}

// foldHosts writes "node[001-400]". Unless verbose, it ends a list that does not fold with a count.
func foldHosts(hosts []string, options Options) string {
	const longest = 120
	folded := hostlist.Fold(hosts)
	if options.Verbose || len(folded) <= longest || len(hosts) <= few+1 {
		return folded
	}
	return fmt.Sprintf("%s and %s more", hostlist.Fold(hosts[:few]), units.Count(len(hosts)-few))
}

// timelineLines gives one line to hosts that show the same thing in the same second.
func timelineLines(r *diagnosis.Report, in *diagnosis.Incident, options Options, room int) (lines []storyLine) {
	for rest := in.Timeline; len(rest) > 0; {
		first, more := rest[0], 0
		when := timeAfter(first.At, in.Start)
		var hosts []string
		for len(rest) > 0 && rest[0].Text == first.Text && timeAfter(rest[0].At, in.Start) == when {
			hosts, more, rest = append(hosts, rest[0].Host), more+rest[0].MoreHosts, rest[1:]
		}
		who := ""
		if first.Host != "" && first.Host != r.Host {
			who = hostlist.Fold(hosts) + ": "
		}
		line := storyLine{When: when, Text: who + first.Text}
		if more > 0 {
			line.Text += " (and on " + units.Plural(more, "more host") + ")"
		}
		lines = append(lines, line)
	}
	if len(lines) < 2 {
		return nil // the summary has said it all
	}
	if hidden := len(lines) - room; hidden > 1 && !options.Verbose {
		head := room * 2 / 3
		gap := storyLine{When: "...", Text: fmt.Sprintf("%d more lines (-v shows all)", hidden)}
		lines = slices.Replace(lines, head, head+hidden, gap)
	}
	return lines
}

// groupIncidents puts each in a group of its own or, with byCode, those of one cause together.
// The groups are in the order of their last incidents.
func groupIncidents(incidents []diagnosis.Incident, byCode bool) (groups [][]*diagnosis.Incident) {
	places := map[string]int{}
	for i := range slices.Backward(incidents) {
		in := &incidents[i]
		at, known := places[in.Code]
		if !known || !byCode {
			at, groups = len(groups), append(groups, nil)
			places[in.Code] = at
		}
		groups[at] = append(groups[at], in)
	}
	slices.Reverse(groups)
	return groups
}

// incidentLine describes a group by its first member, which is the latest.
func incidentLine(r *diagnosis.Report, group []*diagnosis.Incident, options Options) storyLine {
	in := group[0]
	var notes, hosts []string
	length, _ := in.End.Sub(in.Start)
	switch {
	case in.Over && length > 0:
		notes = append(notes, "over after "+units.Length(length))
	case in.Over:
		notes = append(notes, "over")
	case length >= time.Second:
		notes = append(notes, "seen for "+units.Length(length))
	}
	for _, member := range group {
		hosts = append(hosts, member.Hosts...)
	}
	slices.Sort(hosts)
	hosts = slices.Compact(hosts)
	if len(group) > 1 {
		since := fullTime(group[len(group)-1].Start)
		notes = append(notes, fmt.Sprintf("the last of %s since %s", units.Count(len(group)), since))
	}
	if len(hosts) > 1 || len(hosts) == 1 && hosts[0] != r.Host {
		notes = append(notes, "on "+foldHosts(hosts, options))
	}
	if in.Recurs != "" {
		notes = append(notes, in.Recurs)
	}
	text := in.Title
	if notes != nil {
		text += " (" + strings.Join(notes, "; ") + ")"
	}
	return storyLine{When: fullTime(in.Start), Text: text, Status: diagnosis.Status(in.Severity), Code: in.Code}
}

// withoutTold leaves out what the story tells: the notes in its timeline, the warnings that it lists as earlier
// incidents, and earlier instances of the verdict's own fault.
func (s *story) withoutTold(r *diagnosis.Report, findings []diagnosis.Finding) []diagnosis.Finding {
	main := verdictIncident(r)
	if s == nil || main == nil {
		return findings
	}
	past := map[[2]string]bool{}
	for i := range r.Incidents {
		in := &r.Incidents[i]
		if endedBefore(in, main) && slices.ContainsFunc(s.Others, func(l storyLine) bool { return l.Code == in.Code }) {
			past[[2]string{in.Code, in.Title}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f diagnosis.Finding) bool {
		if f.Severity == diagnosis.Info && s.Timeline != nil {
			return slices.ContainsFunc(main.Timeline, func(e diagnosis.TimelineEntry) bool { return e.Text == f.Title })
		}
		isRepeat := f.Code == main.Code && f.Title == main.Title
		return (f.Severity != diagnosis.Fault || isRepeat) && past[[2]string{f.Code, f.Title}]
	})
}

// fullTime has the year, if the log gave one.
func fullTime(m facts.Moment) string {
	if m.Wall.Year() > facts.NoYear+1 {
		return m.Wall.Format(time.DateTime)
	}
	return strings.Join(strings.Fields(m.String()), " ")
}

// timeAfter leaves out the date if it is that of the start, by whose zone it goes.
func timeAfter(m, start facts.Moment) string {
	if m.Wall.IsZero() || start.Wall.IsZero() {
		return fullTime(m)
	}
	if min(m.Wall.Year(), start.Wall.Year()) > facts.NoYear+1 {
		m.Wall = m.Wall.In(start.Wall.Location())
	}
	apart, _ := m.Sub(start)
	if m.Wall.Day() == start.Wall.Day() && apart.Abs() < 24*time.Hour {
		return m.Wall.Format(time.TimeOnly)
	}
	return fullTime(m)
}
