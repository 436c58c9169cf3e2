package render

import (
	"fmt"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// callSeries is the built-in client's calls of one kind.
type callSeries struct {
	label    string
	attempts []facts.Attempt
}

func drawProbes(r *diagnosis.Report) (pictures []*lanePicture) {
	for _, host := range r.Facts {
		for i := range host.Targets {
			target := &host.Targets[i]
			if series := callsOf(target); len(series) > 0 && len(pictures) < mostPictures {
				pictures = append(pictures, drawCalls(nameProbed(target), series, failureTone(r)))
			}
		}
	}
	return pictures
}

// nameProbed says which of several paths the calls took.
func nameProbed(t *facts.Target) string {
	if len(t.Rails) == 0 {
		return t.Name
	}
	return fmt.Sprintf("%s, on the path to %v", t.Name, t.AllRails()[0])
}

func callsOf(t *facts.Target) []callSeries {
	p := t.Probe
	if p == nil {
		return nil
	}
	all := []callSeries{{"RDMA connect", tried(p.Connects...)}}
	if len(t.Rails) > 0 {
		all = connectsByRail(t)
	}
	all = append(all,
		callSeries{"Empty call", tried(p.Nulls...)},
		callSeries{"Rising sizes, to the server", tried(p.ToServer.Steps...)},
		callSeries{"Rising sizes, from the server", tried(p.FromServer.Steps...)},
		callSeries{"One size, repeated", tried(p.Repeats...)},
		oneCall("NFS over TCP", p.TCP.NFS), oneCall("rpcbind", p.TCP.RPCBind), oneCall("Ping", p.TCP.Echo))
	return slices.DeleteFunc(all, func(s callSeries) bool { return len(s.attempts) == 0 })
}

// connectsByRail puts the rails that fail first.
func connectsByRail(t *facts.Target) []callSeries {
	var failing, others []callSeries
	for _, rail := range t.AllRails() {
		if rail.Probe == nil {
			continue
		}
		series := callSeries{"RDMA connect to " + rail.String(), tried(rail.Probe.Connects...)}
		if rail.Fails() {
			failing = append(failing, series)
		} else {
			others = append(others, series)
		}
	}
	all := slices.Concat(failing, others)
	return all[:min(len(all), mostPictures)]
}

func oneCall(label string, attempt *facts.Attempt) callSeries {
	if attempt == nil {
		return callSeries{}
	}
	return callSeries{label, tried(*attempt)}
}

// tried leaves out the calls that ended at a limit of the built-in client, which says nothing about the path.
func tried(attempts ...facts.Attempt) []facts.Attempt {
	return slices.DeleteFunc(slices.Clone(attempts), func(a facts.Attempt) bool {
		return !a.Arrived() && a.Failure.Obstacle != ""
	})
}

// drawCalls puts each call where it was in time. Where that is not known for all, each bar starts at 0.
func drawCalls(target string, all []callSeries, tone diagnosis.Status) *lanePicture {
	var calls []facts.Attempt
	for _, series := range all {
		calls = append(calls, series.attempts...)
	}
	origin := slices.MinFunc(calls, func(a, b facts.Attempt) int { return a.Began.Compare(b.Began) }).Began
	picture := &lanePicture{Caption: target + ": when each ran"}
	start := func(a facts.Attempt) time.Duration { return a.Began.Sub(origin) }
	if origin.IsZero() {
		picture.Caption = target + ": how long each took; when it began was not recorded"
		start = func(facts.Attempt) time.Duration { return 0 }
	}
	var whole float64
	for _, call := range calls {
		whole = max(whole, float64(start(call)+call.Took))
	}

	for _, series := range all {
		l, failed := lane{Label: series.label}, 0
		for _, call := range series.attempts {
			mark := laneMark{
				At: percent(float64(start(call)), whole), Width: percent(float64(call.Took), whole),
				Class: "bar ok", Title: units.Duration(call.Took),
			}
			if call.Size > 0 {
				mark.Title = units.Exact(call.Size) + ", " + mark.Title
			}
			if !call.Arrived() {
				mark.Class, l.Tone = "bar failed "+string(tone), tone
				failed++
			}
			l.Marks = append(l.Marks, mark)
		}
		l.Result = describeAttempts(series.attempts, failed)
		picture.Lanes = append(picture.Lanes, l)
	}
	for at := 0.0; at <= 100; at += 25 {
		picture.Ticks = append(picture.Ticks, tick{at, elapsed(whole * at / 100)})
	}
	return picture
}

func describeAttempts(attempts []facts.Attempt, failed int) string {
	switch {
	case len(attempts) > 1 && failed > 0:
		return fmt.Sprintf("%d of %d failed", failed, len(attempts))
	case len(attempts) > 1:
		return fmt.Sprintf("all %d answered", len(attempts))
	case failed > 0:
		return "failed after " + units.Duration(attempts[0].Took)
	}
	return "answered in " + units.Duration(attempts[0].Took)
}
