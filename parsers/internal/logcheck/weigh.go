package logcheck

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/signature"
)

const (
	// recent is how long before a live run a line may still describe the present. A hard mount says
	// "not responding" once and then waits in silence, so a few minutes would be too short.
	recent = 15 * time.Minute
	// longAgo is the age at which a line is history, on a host whose mounts work.
	longAgo = 24 * time.Hour
	// flapping is how often a routine condition must return to be worth a warning.
	flapping = 3
)

// weight is how much an event counts, all things considered.
type weight struct {
	severity   diagnosis.Severity
	confidence diagnosis.Confidence
	suspicion  bool
	// note ends the title, and evidence supports it.
	note     string
	evidence []facts.Source
	targets  []string
}

func (w weight) rank() int {
	switch {
	case w.severity == diagnosis.Info:
		return 0
	case w.suspicion:
		return 1
	case w.severity == diagnosis.Warning:
		return 2
	}
	return 3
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
	if s.AnyDevice && j.isOtherDevice(e.Fields["device"]) {
		w.dismiss(", which is not an RDMA adapter")
	}
	if w.severity != diagnosis.Info && s.RecoveredBy != "" {
		j.weighRecovery(&w, s, e)
	}
	if w.severity != diagnosis.Info && j.Host.Run != nil {
		j.weighLive(&w, s, e)
	}
	return w
}

func (j judge) weighRecovery(w *weight, s *signature.Signature, e *facts.Event) {
	ownRecovery, othersAreUp := false, false
	for i := range j.Host.Log.Events {
		recovery := &j.Host.Log.Events[i]
		if recovery.Signature != s.RecoveredBy {
			continue
		}
		if !agree(e.Fields, recovery.Fields, "device") || !agree(e.Fields, recovery.Fields, "server") {
			othersAreUp = true
			continue
		}
		if ownRecovery = true; !endsLater(recovery, e) {
			continue
		}
		w.suspicion, w.note, w.evidence = true, "; it recovered", recovery.Samples[max(len(recovery.Samples)-1, 0):]
		if s.Routine && e.Count >= flapping {
			w.note = " again and again; it recovered each time"
		} else if s.Routine || j.Host.Run != nil {
			w.dismiss(w.note)
		}
	}
	if s.Routine && othersAreUp && !ownRecovery {
		w.dismiss("; it was never up and others are, so it is probably a spare")
	}
}

// endsLater compares by time, and by line where the times are equal or unknown.
func endsLater(a, b *facts.Event) bool {
	if gap, _ := a.Last.Sub(b.Last); gap != 0 {
		return gap > 0
	}
	if len(a.Samples) == 0 || len(b.Samples) == 0 {
		return false
	}
	lastA, lastB := a.Samples[len(a.Samples)-1], b.Samples[len(b.Samples)-1]
	return lastA.Name == lastB.Name && lastA.Line > lastB.Line
}

// weighLive lets what the run observed outrank what the log remembers.
func (j judge) weighLive(w *weight, s *signature.Signature, e *facts.Event) {
	working := j.Working()
	if server := e.Fields["server"]; server != "" && len(j.Host.Targets) > 0 {
		working = true
		for i := range j.Host.Targets {
			if t := &j.Host.Targets[i]; t.Server == server || t.Address.String() == server {
				w.targets, working = append(w.targets, t.Name), working && t.Works()
			}
		}
		if w.targets == nil {
			w.dismiss(", which is not the server under test")
			return
		}
	}
	age, dated := j.Host.Run.Started.Sub(e.Last)
	old, weak := !dated || age > recent, s.Severity != diagnosis.Fault || s.Record.Symptom || s.Priority < 0
	switch {
	case working && (weak || age > longAgo):
		w.dismiss("; reading works now")
	case old && weak:
		w.dismiss("; that was before this run")
	case working || old:
		w.suspicion = true
	}
}

var pciAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[0-9a-f]{4}:)?([0-9a-f]{2}):[0-9a-f]{2}\.[0-7]$`)
})

// busOf returns "" for a name that is no PCI address. All functions of one card share a bus.
func busOf(device string) string {
	if match := pciAddress().FindStringSubmatch(strings.ToLower(device)); match != nil {
		return match[1]
	}
	return ""
}

// isOtherDevice reports whether the evidence speaks against the PCI device being an RDMA adapter.
func (j judge) isOtherDevice(device string) bool {
	var adapters []string
	for _, h := range j.sameMachine() {
		for _, d := range h.PCI {
			adapters = append(adapters, busOf(d.Address))
		}
		for _, d := range h.Devices {
			adapters = append(adapters, busOf(d.PCIAddress))
		}
		for _, e := range h.Log.Events {
			if s := j.catalogue.ByID(e.Signature); s != nil && !s.AnyDevice {
				adapters = append(adapters, busOf(e.Fields["device"]))
			}
		}
	}
	adapters = slices.DeleteFunc(adapters, func(bus string) bool { return bus == "" })
	if len(adapters) == 0 && j.Host.Run == nil {
		const chipset = "00"
		return busOf(device) == chipset
	}
	return !slices.Contains(adapters, busOf(device))
}
