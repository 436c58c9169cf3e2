package render

import (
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
	Failed        bool
	Rungs         []rung
}

type rung struct {
	size int
	// At is in percent of the axis, as all positions are.
	At     float64
	Failed bool
	Title  string
}

type tick struct {
	At    float64
	Label string
}

func drawLadders(r *diagnosis.Report) []ladderPicture {
	var pictures []ladderPicture
	add := func(l *ladderPicture) {
		if len(l.Rows) > 0 && len(pictures) < mostPictures {
			l.layOut()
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
	l := &ladderPicture{Caption: t.Name}
	if p := t.Probe; p != nil {
		for _, step := range p.ToServer.Steps {
			l.add("Built-in client, to the server", step.Size, !step.Arrived())
		}
		for _, step := range p.FromServer.Steps {
			l.add("Built-in client, from the server", step.Size, !step.Arrived())
		}
	}
	if v := t.Verification; v != nil {
		for _, step := range v.Ladder {
			l.add("Kernel, "+string(step.Call), step.Length, step.Errno != 0 || step.WrongBytes)
		}
		if v.Hang != nil {
			l.add("Kernel, "+string(v.Hang.Call), v.Hang.Length, true)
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
	if r := (rung{size: size, Failed: failed, Title: title}); !slices.Contains(l.Rows[at].Rungs, r) {
		l.Rows[at].Rungs = append(l.Rows[at].Rungs, r)
	}
}

// layOut runs the axis to 1 MiB at least, so that a ladder that broke off early looks short.
func (l *ladderPicture) layOut() {
	top := 1 << 20
	for _, row := range l.Rows {
		slices.SortStableFunc(row.Rungs, func(a, b rung) int { return a.size - b.size })
		largest := row.Rungs[len(row.Rungs)-1].size
		top, row.Result = max(top, largest), "up to "+units.Exact(largest)
		if at := slices.IndexFunc(row.Rungs, func(r rung) bool { return r.Failed }); at >= 0 {
			row.Result, row.Failed = "fails at "+units.Exact(row.Rungs[at].size), true
		}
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

func percent(part, whole float64) float64 {
	if whole <= 0 {
		return 0
	}
	return math.Round(1000*part/whole) / 10
}
