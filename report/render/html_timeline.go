package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// timelinePicture shows traced calls as bars.
type timelinePicture struct {
	Caption string
	Bars    []bar
	Ticks   []tick
	// Suspects have their stories folded under the picture.
	Suspects []diagnosis.Suspect
}

type bar struct {
	// start and length are in the unit of the picture's axis.
	start, length float64

	At, Width     float64
	Label, Result string
	Failed        bool
}

func drawTimelines(r *diagnosis.Report) []timelinePicture {
	var pictures []timelinePicture
	for _, host := range r.Facts {
		if at := slices.IndexFunc(r.Traces, func(t diagnosis.Trace) bool { return t.Host == host.Name }); at >= 0 &&
			host.Trace != nil {
			pictures = append(pictures, traceTimeline(r.Traces[at], host.Trace.Tasks))
		}
	}
	pictures = slices.DeleteFunc(pictures, func(p timelinePicture) bool { return len(p.Bars) == 0 })
	return pictures[:min(len(pictures), mostPictures)]
}

// traceTimeline shows every suspect, and the first of the other tasks. It goes by the line numbers
// of a trace that has no times.
func traceTimeline(trace diagnosis.Trace, tasks []facts.Task) timelinePicture {
	const mostOthers = 24
	picture := timelinePicture{Suspects: trace.Suspects}
	timed := slices.ContainsFunc(tasks, func(t facts.Task) bool { return t.Latency > 0 })
	for i := range tasks {
		task := &tasks[i]
		suspect := slices.IndexFunc(trace.Suspects, func(s diagnosis.Suspect) bool { return s.Is(task) })
		if suspect < 0 && len(picture.Bars) >= mostOthers || len(task.Steps) == 0 {
			continue
		}
		b := bar{Label: taskName(task), Result: string(task.Outcome), Failed: suspect >= 0}
		if task.Payload > 0 {
			b.Label += ", " + units.Exact(task.Payload)
		}
		if suspect >= 0 && task.Outcome == facts.TaskOK {
			b.Result = "suspect"
		}
		if timed {
			since, _ := task.Start.Sub(trace.Summary.First)
			b.start, b.length = float64(since), float64(task.Latency)
			b.Result += ", " + units.Duration(task.Latency)
		} else {
			b.start = float64(task.Steps[0].Source.Line)
			b.length = float64(task.Steps[len(task.Steps)-1].Source.Line) - b.start
		}
		picture.Bars = append(picture.Bars, b)
	}
	picture.Caption = strings.TrimSuffix(fmt.Sprintf("%d of %s calls traced on %s", len(picture.Bars),
		units.Count(trace.Summary.Calls), trace.Host), " on ")
	if timed {
		picture.layOut(elapsed)
	} else {
		picture.layOut(func(line float64) string { return fmt.Sprintf("line %.0f", line) })
	}
	return picture
}

func taskName(task *facts.Task) string {
	name := cmp.Or(task.Procedure, "call")
	if task.XID != 0 {
		name += fmt.Sprintf(" %08x", task.XID)
	}
	return name
}

func elapsed(nanoseconds float64) string {
	if nanoseconds == 0 {
		return "0"
	}
	return units.Duration(time.Duration(nanoseconds))
}

func (p *timelinePicture) layOut(label func(float64) string) {
	if len(p.Bars) == 0 {
		return
	}
	first, last := p.Bars[0].start, p.Bars[0].start
	for _, b := range p.Bars {
		first, last = min(first, b.start), max(last, b.start+b.length)
	}
	for i, b := range p.Bars {
		p.Bars[i].At, p.Bars[i].Width = percent(b.start-first, last-first), percent(max(b.length, 0), last-first)
	}
	for at := 0.0; at <= 100; at += 25 {
		p.Ticks = append(p.Ticks, tick{at, label(first + (last-first)*at/100)})
	}
}
