package logcheck

import (
	"net/netip"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

const (
	// recent is how long before a live run a line may still describe the present. A hard mount says
	// "not responding" once and then waits in silence, so a few minutes would be too short.
	recent = 15 * time.Minute
	// longAgo is the age at which a line is history, on a host whose mounts work.
	longAgo = 24 * time.Hour
	// clockDrift is the share of the uptime by which the log's clock may lag another: ten hours in 200 days.
	clockDrift = 0.002
)

// weight is how much an event counts, all things considered.
type weight struct {
	severity   diagnosis.Severity
	confidence diagnosis.Confidence
	suspicion  bool
	// lingers keeps a warning of the event even if a test passes.
	lingers bool
	// note ends the title, and evidence supports it.
	note     string
	evidence []facts.Source
	targets  []string
	// ending is nil unless the condition was seen to end.
	ending *diagnosis.Ending
	// ifHarmful makes it a note unless it explains another finding.
	ifHarmful bool
}

func (w weight) rank() int {
	switch {
	case w.severity == diagnosis.Info:
		return 0
	case w.ifHarmful:
		return 1
	case w.suspicion:
		return 2
	case w.severity == diagnosis.Warning:
		return 3
	}
	return 4
}

func (w *weight) dismiss(note string) { w.severity, w.suspicion, w.note = diagnosis.Info, false, note }

func (j judge) weigh(s *signature.Signature, e *facts.Event) weight {
	w := weight{severity: s.Severity, confidence: s.Confidence}
	if s.Kernels != nil {
		system := j.system()
		w.evidence = []facts.Source{system.KernelSource}
		if _, sure := s.Kernels.Include(system.Kernel); !sure {
			w.confidence, w.note = diagnosis.Possible, ", unless its vendor has backported the fix"
		}
	}
	j.weighRelevance(&w, s, e)
	if w.severity != diagnosis.Info {
		j.weighEnding(&w, s, e)
	}
	if w.severity != diagnosis.Info && j.Host.Run == nil {
		j.weighRetry(&w, e)
	}
	if w.severity != diagnosis.Info && j.Host.Run != nil {
		j.weighLive(&w, s, e)
	}
	return w
}

// weighLive relates an event to a live run, by its server and its age.
func (j judge) weighLive(w *weight, s *signature.Signature, e *facts.Event) {
	if server := e.Fields["server"]; server != "" && len(j.Host.Targets) > 0 {
		isServer := func(address netip.Addr) bool { return address.String() == server }
		for i := range j.Host.Targets {
			if t := &j.Host.Targets[i]; t.Server == server || slices.ContainsFunc(t.Addresses(), isServer) {
				w.targets = append(w.targets, t.Name)
			}
		}
		if w.targets == nil {
			w.dismiss(", which is not the server under test")
			return
		}
	}
	age, dated := leastAge(j.Host.Run, e)
	old := !dated || age > recent
	namesFault := s.Severity == diagnosis.Fault && !s.Condition.Symptom && s.Priority >= 0
	w.lingers = namesFault && age <= longAgo && s.AlongWith == nil
	switch {
	case old && namesFault:
		w.suspicion = true
	case old:
		w.dismiss("; that was before this run")
	}
}

// leastAge is how long before a run an event last happened, at the least.
func leastAge(run *facts.Run, e *facts.Event) (age time.Duration, dated bool) {
	if run.Watched {
		return 0, true // A watch reads only what was logged in the last minute.
	}
	age, dated = run.Started.Sub(e.Last)
	if run.UptimeEstimated && run.Started.Uptime != nil {
		age -= time.Duration(*run.Started.Uptime * clockDrift * float64(time.Second))
	}
	return age, dated
}
