package diagnosis

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func declare(code string, causes ...*Condition) *Condition {
	return &Condition{Code: code, Summary: code, Explanation: "why", Fix: []Step{{Text: "How"}}, CausedBy: causes}
}

func reporting(c *Condition, s Sighting) Check {
	return Check{For: c, Run: func(p *Pass) { p.Report(s) }}
}

var (
	firmware = declare("adapter.firmware")
	linkDown = declare("port.down", firmware)
	misuse   = declare("tool.misuse")
	lost     = declare("traffic.lost", linkDown, misuse)
	listener = &Condition{Code: "rpc.listener", Side: Server, CausedBy: []*Condition{firmware}}
	flushed  = declare("traffic.flushed", listener)
	hangs    = declare("nfs.hangs", lost, listener)
	full     = declare("data.full")
	vague    = lost.Variant("vague", Condition{Symptom: true, CausedBy: []*Condition{listener}})
)

func at(uptime float64) Sighting {
	return Sighting{First: facts.Moment{Uptime: &uptime}, Last: facts.Moment{Uptime: &uptime}}
}

// outline writes the verdict's status, then each finding as code or code<cause.
func outline(r *Report) string {
	parts := []string{string(r.Verdict.Status)}
	for _, f := range r.Findings {
		parts = append(parts, strings.TrimSuffix(f.Code+"<"+string(f.CausedBy), "<"))
	}
	return strings.Join(parts, " ")
}

func TestRootCause(t *testing.T) {
	fault, warning, suspicion := Sighting{}, Sighting{Severity: Warning}, Sighting{Suspicion: true}
	for name, c := range map[string]struct {
		checks []Check
		want   string
	}{
		"the lowest of independent faults": {
			[]Check{reporting(full, fault), reporting(linkDown, fault)},
			"fault port.down data.full",
		},
		"a fault before a lower warning": {
			[]Check{reporting(linkDown, warning), reporting(full, fault)},
			"fault data.full port.down",
		},
		"a cause above its consequence": {
			[]Check{reporting(flushed, fault), reporting(listener, fault)},
			"fault rpc.listener traffic.flushed<rpc.listener",
		},
		"a chain leads to its root": {
			[]Check{reporting(hangs, fault), reporting(linkDown, fault), reporting(firmware, fault)},
			"fault adapter.firmware port.down<adapter.firmware nfs.hangs<adapter.firmware",
		},
		"a warning explains nothing over several steps": {
			[]Check{reporting(hangs, fault), reporting(linkDown, warning)},
			"fault nfs.hangs port.down",
		},
		"a misused test explains nothing over several steps": {
			[]Check{reporting(hangs, fault), reporting(misuse, fault)},
			"fault nfs.hangs tool.misuse",
		},
		"a named warning is raised by its consequence": {
			[]Check{reporting(hangs, fault), reporting(lost, warning)},
			"fault traffic.lost nfs.hangs<traffic.lost",
		},
		"a suspicion is a warning at most": {
			[]Check{reporting(linkDown, suspicion)},
			"warning port.down",
		},
		"a suspicion explains no fault": {
			[]Check{reporting(lost, fault), reporting(linkDown, suspicion)},
			"fault traffic.lost port.down",
		},
		"a symptom yields to a cause": {
			[]Check{reporting(vague, fault), reporting(full, fault)},
			"fault data.full traffic.lost",
		},
		"a variant has causes of its own": {
			[]Check{reporting(vague, fault), reporting(listener, fault)},
			"fault rpc.listener traffic.lost<rpc.listener",
		},
		"a guess yields to evidence": {
			[]Check{reporting(linkDown, Sighting{Confidence: Possible}), reporting(full, fault)},
			"fault data.full port.down",
		},
		"a cause does not follow its effect": {
			[]Check{reporting(hangs, at(100)), reporting(linkDown, at(5000))},
			"fault port.down nfs.hangs",
		},
		"a cause may be logged a little late": {
			[]Check{reporting(hangs, at(100)), reporting(linkDown, at(103))},
			"fault port.down nfs.hangs<port.down",
		},
		"information alone is ok": {
			[]Check{reporting(linkDown, Sighting{Severity: Info})},
			"ok port.down",
		},
		"nothing is unknown": {nil, "unknown"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := outline(Judge(c.checks, &facts.Host{})); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestASiteCannotCloseACircleOfCauses(t *testing.T) {
	policy := Policy{Links: []Link{{Cause: hangs.Code, Effect: linkDown.Code}}}
	r := policy.Judge([]Check{reporting(linkDown, Sighting{}), reporting(hangs, Sighting{})}, &facts.Host{})
	if got := outline(r); got != "fault nfs.hangs port.down<nfs.hangs" {
		t.Errorf("got %q", got)
	}
}

func TestFindingsFollowTheirTargets(t *testing.T) {
	only := func(c *Condition, targets ...string) Check {
		return Check{For: c, Run: func(p *Pass) {
			if slices.Contains(targets, p.Target.Name) {
				p.Report(Sighting{})
			}
		}}
	}
	host := &facts.Host{Targets: []facts.Target{{Name: "/a"}, {Name: "/b"}, {Name: "/c"}}}
	r := Judge([]Check{only(linkDown, "/a", "/b"), only(hangs, "/c")}, host)
	if got := outline(r); got != "fault port.down nfs.hangs" {
		t.Errorf("got %q: one mount's port must not explain another mount", got)
	}
	if got := r.Findings[0].Targets; !slices.Equal(got, []string{"/a", "/b"}) {
		t.Errorf("targets = %v", got)
	}
}

func TestOnlyAVouchedLayerIsOK(t *testing.T) {
	r := Judge([]Check{
		{For: linkDown, Run: func(p *Pass) { p.Vouch("ACTIVE") }},
		{For: hangs, Run: func(p *Pass) { p.Clear("options are sound") }},
		{For: full, Run: func(p *Pass) { p.Skip("not mounted") }},
	}, &facts.Host{})
	for _, l := range r.Layers {
		if (l.Status == StatusOK) != (l.Layer == Port) || l.Status == StatusSkipped && l.Reason == "" {
			t.Errorf("layer %+v", l)
		}
	}
	encoded, err := json.Marshal(r.Verdict)
	if err != nil || !strings.Contains(string(encoded), `"status":"ok","layer":null`) || !strings.Contains(r.Verdict.Summary, "not checked: adapter") {
		t.Errorf("verdict %s, %v", encoded, err)
	}
}

func TestValidate(t *testing.T) {
	for want, bad := range map[string]*Condition{
		"not a layer":    declare("cable.cut"),
		"must look like": declare("nfs.Bad_Code"),
		"needs a fix":    {Code: "nfs.a", Summary: "what", Explanation: "why"},
	} {
		if err := bad.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestARateOverNoTimeDoesNotCostTheReport(t *testing.T) {
	r := Judge([]Check{{For: full, Run: func(p *Pass) {
		for _, value := range []float64{math.Inf(1), math.NaN(), 1} {
			p.Measure("read_bytes_per_second", value, nil)
		}
	}}}, &facts.Host{})
	if _, err := json.Marshal(r); err != nil || len(r.Measurements) != 1 {
		t.Errorf("got %+v, %v", r.Measurements, err)
	}
}
