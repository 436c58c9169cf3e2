package render

import (
	"fmt"
	"math"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// ladderPicture shows, on a logarithmic axis, which sizes each way of moving bytes carried.
type ladderPicture struct {
	Caption string
	Rows    []*ladderRow
	Ticks   []tick
}

type ladderRow struct {
	Label, Result string
	// Tone is that of a row whose sizes stop getting through.
	Tone  diagnosis.Status
	Rungs []rung
}

type rung struct {
	size   int
	failed bool
	// At is in percent of the axis, as all positions are.
	At           float64
	Class, Title string
}

type tick struct {
	At    float64
	Label string
}

func drawLadders(r *diagnosis.Report) []ladderPicture {
	var pictures []ladderPicture
	add := func(l *ladderPicture) {
		if len(l.Rows) > 0 && len(pictures) < mostPictures {
			l.layOut(failureTone(r))
			pictures = append(pictures, *l)
		}
	}
	for _, host := range r.Facts {
		for i := range host.Targets {
			add(targetLadder(&host.Targets[i]))
		}
		for _, run := range host.Traffic {
			add(trafficLadder(run))
		}
	}
	return pictures
}

func targetLadder(t *facts.Target) *ladderPicture {
	l := &ladderPicture{Caption: nameProbed(t)}
	if p := t.Probe; p != nil {
		for _, step := range tried(p.ToServer.Steps...) {
			l.add("Test calls, to the server", step.Size, !step.Arrived())
		}
		for _, step := range tried(p.FromServer.Steps...) {
			l.add("Test calls, from the server", step.Size, !step.Arrived())
		}
	}
	if v := t.Verification; v != nil {
		for _, step := range v.Ladder {
			l.add("Through the mount, "+string(step.Call), step.Length, step.Errno != 0 || step.WrongBytes)
		}
		if v.Hang != nil {
			l.add("Through the mount, "+string(v.Hang.Call), v.Hang.Length, true)
		}
	}
	return l
}

// trafficLadder is empty for a loopback test, which says nothing about the wire.
func trafficLadder(run facts.Traffic) *ladderPicture {
	l := &ladderPicture{Caption: "Verbs traffic with " + run.Peer}
	for _, test := range run.Tests {
		for _, x := range test.Transfers {
			label := string(x.Operation) + ", from the server"
			if x.ToServer {
				label = string(x.Operation) + ", to the server"
			}
			if run.Peer != "" && x.Purpose == facts.ForLadder {
				l.add(label, x.Size, x.Failed() || x.Corruption != nil)
			}
		}
	}
	return l
}

func (l *ladderPicture) add(label string, size int, failed bool) {
	if size <= 0 {
		return
	}
	at := slices.IndexFunc(l.Rows, func(row *ladderRow) bool { return row.Label == label })
	if at < 0 {
		at, l.Rows = len(l.Rows), append(l.Rows, &ladderRow{Label: label})
	}
	title := units.Exact(size) + ": carried"
	if failed {
		title = units.Exact(size) + ": failed"
	}
	if r := (rung{size: size, failed: failed, Title: title}); !slices.Contains(l.Rows[at].Rungs, r) {
		l.Rows[at].Rungs = append(l.Rows[at].Rungs, r)
	}
}

// layOut runs the axis to 1 MiB at least, so that a ladder that broke off early looks short.
func (l *ladderPicture) layOut(tone diagnosis.Status) {
	top := 1 << 20
	for _, row := range l.Rows {
		slices.SortStableFunc(row.Rungs, func(a, b rung) int { return a.size - b.size })
		top = max(top, row.Rungs[len(row.Rungs)-1].size)
		row.sumUp(tone)
	}
	position := func(size int) float64 { return percent(math.Log2(float64(size)), math.Log2(float64(top))) }
	for _, row := range l.Rows {
		for i := range row.Rungs {
			row.Rungs[i].At = position(row.Rungs[i].size)
		}
	}
	for size := 1; size > 0 && size <= top; size *= 16 {
		l.Ticks = append(l.Ticks, tick{position(size), units.Exact(size)})
	}
}

// sumUp expects the rungs by rising size. A failure shows a limit only if no size as large got through.
func (row *ladderRow) sumUp(tone diagnosis.Status) {
	carried, passing := 0, 0
	for _, r := range row.Rungs {
		if !r.failed {
			carried = r.size
		}
	}
	row.Result = "tried up to " + units.Exact(carried)
	for i, r := range row.Rungs {
		row.Rungs[i].Class = "ok"
		switch {
		case !r.failed:
			continue
		case r.size <= carried:
			passing++
		case row.Tone == "":
			row.Result, row.Tone = "fails at "+units.Exact(r.size), tone
		}
		row.Rungs[i].Class = "failed " + string(tone)
	}
	if passing > 0 && row.Tone == "" {
		row.Result += fmt.Sprintf("; %d failed", passing)
	}
}

// failureTone keeps a failed call from looking worse than the verdict found it to be.
func failureTone(r *diagnosis.Report) diagnosis.Status {
	if status := r.Verdict.Status; status == diagnosis.StatusFault || status == diagnosis.StatusWarning {
		return status
	}
	return diagnosis.StatusSkipped
}

func percent(part, whole float64) float64 {
	if whole <= 0 {
		return 0
	}
	return math.Round(1000*part/whole) / 10
}
