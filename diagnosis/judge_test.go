package diagnosis

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// reporting returns a check that reports f, after adjust has had its say.
func reporting(code string, f Finding, adjust ...func(*Check)) Check {
	layer, _, _ := strings.Cut(code, ".")
	c := Check{
		Code: code, Layer: Layer(layer), Summary: code, Explanation: "why", Fix: []string{"how"},
		Run: func(p *Pass) { p.Report(f) },
	}
	for _, change := range adjust {
		change(&c)
	}
	return c
}

func causedBy(patterns ...string) func(*Check) { return func(c *Check) { c.CausedBy = patterns } }

func symptom(c *Check) { c.Symptom = true }

func at(uptime float64) Finding {
	return Finding{First: facts.Moment{Uptime: &uptime}, Last: facts.Moment{Uptime: &uptime}}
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
	fault, warning := Finding{}, Finding{Severity: Warning}
	for name, c := range map[string]struct {
		checks []Check
		want   string
	}{
		"the lowest of independent faults": {
			[]Check{reporting("nfs.a", fault), reporting("port.b", fault)}, "fault port.b nfs.a"},
		"a fault before a lower warning": {
			[]Check{reporting("port.b", warning), reporting("nfs.a", fault)}, "fault nfs.a port.b"},
		"a cause above its consequence": {
			[]Check{reporting("traffic.flush", fault, causedBy("rpc.*")), reporting("rpc.b", fault)}, "fault rpc.b traffic.flush<rpc.b"},
		"a chain leads to its root": {
			[]Check{reporting("nfs.a", fault, causedBy("port.b")), reporting("port.b", fault, causedBy("adapter.c")), reporting("adapter.c", fault)},
			"fault adapter.c port.b<adapter.c nfs.a<adapter.c"},
		"a cycle is cut": {
			[]Check{reporting("port.a", fault, causedBy("nfs.*")), reporting("nfs.b", fault, causedBy("port.*"))}, "fault nfs.b port.a<nfs.b"},
		"a pattern takes no warning for a cause": {
			[]Check{reporting("nfs.a", fault, causedBy("port.*")), reporting("port.slow", warning)}, "fault nfs.a port.slow"},
		"a named warning is raised by its consequence": {
			[]Check{reporting("nfs.a", fault, causedBy("network.mtu")), reporting("network.mtu", warning)}, "fault network.mtu nfs.a<network.mtu"},
		"a suspicion is a warning at most": {
			[]Check{reporting("port.old", Finding{Suspicion: true})}, "warning port.old"},
		"a suspicion explains no fault": {
			[]Check{reporting("nfs.a", fault, causedBy("port.old")), reporting("port.old", Finding{Suspicion: true})}, "fault nfs.a port.old"},
		"a symptom yields to a cause": {
			[]Check{reporting("traffic.a", fault, symptom), reporting("data.b", fault)}, "fault data.b traffic.a"},
		"a guess yields to evidence": {
			[]Check{reporting("port.a", Finding{Confidence: Possible}), reporting("data.b", fault)}, "fault data.b port.a"},
		"a cause does not follow its effect": {
			[]Check{reporting("nfs.a", at(100), causedBy("port.*")), reporting("port.b", at(5000))}, "fault port.b nfs.a"},
		"a cause may be logged a little late": {
			[]Check{reporting("nfs.a", at(100), causedBy("port.*")), reporting("port.b", at(103))}, "fault port.b nfs.a<port.b"},
		"information alone is ok": {
			[]Check{reporting("port.spare", Finding{Severity: Info})}, "ok port.spare"},
		"nothing is unknown": {nil, "unknown"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := outline(Judge(c.checks, &facts.Host{})); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestFindingsFollowTheirTargets(t *testing.T) {
	only := func(targets ...string) func(*Check) {
		return func(c *Check) {
			report := c.Run
			c.Run = func(p *Pass) {
				if slices.Contains(targets, p.Target.Name) {
					report(p)
				}
			}
		}
	}
	host := &facts.Host{Targets: []facts.Target{{Name: "/a"}, {Name: "/b"}, {Name: "/c"}}}
	r := Judge([]Check{
		reporting("port.down", Finding{}, only("/a", "/b")),
		reporting("nfs.hangs", Finding{}, only("/c"), causedBy("port.*")),
	}, host)
	if got := outline(r); got != "fault port.down nfs.hangs" {
		t.Errorf("got %q: one mount's port must not explain another mount", got)
	}
	if got := r.Findings[0].Targets; !slices.Equal(got, []string{"/a", "/b"}) {
		t.Errorf("targets = %v", got)
	}
}

func TestOnlyAVouchedLayerIsOK(t *testing.T) {
	r := Judge([]Check{
		{Code: "port.a", Layer: Port, Run: func(p *Pass) { p.Vouch("ACTIVE") }},
		{Code: "nfs.b", Layer: NFS, Run: func(p *Pass) { p.Clear("options are sound") }},
		{Code: "data.c", Layer: Data, Run: func(p *Pass) { p.Skip("not mounted") }},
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
	good := reporting("port.down", Finding{})
	if err := Validate([]Check{good}); err != nil {
		t.Fatal(err)
	}
	for want, bad := range map[string]Check{
		"used twice":      good,
		"matches no code": reporting("nfs.a", Finding{}, causedBy("rpc.*")),
		"not a layer":     reporting("cable.cut", Finding{}),
		"must look like":  reporting("nfs.Bad_Code", Finding{}),
		"needs a fix":     reporting("nfs.a", Finding{}, func(c *Check) { c.Fix = nil }),
	} {
		if err := Validate([]Check{good, bad}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestARateOverNoTimeDoesNotCostTheReport(t *testing.T) {
	r := Judge([]Check{{Code: "data.a", Layer: Data, Run: func(p *Pass) {
		for _, value := range []float64{math.Inf(1), math.NaN(), 1} {
			p.Measure("read_bytes_per_second", value, nil)
		}
	}}}, &facts.Host{})
	if _, err := json.Marshal(r); err != nil || len(r.Measurements) != 1 {
		t.Errorf("got %+v, %v", r.Measurements, err)
	}
}
