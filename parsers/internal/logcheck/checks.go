// Package logcheck makes checks out of signatures: it relates a host's events in time, weighs them,
// and reports each code once for each device or server.
package logcheck

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/signature"
)

// Add returns the checks with one more for each of the catalogue's codes. Where a check has that
// code already it gains the messages, so that a fault has one code whatever shows it.
func Add(checks []diagnosis.Check, catalogue *signature.Catalogue) []diagnosis.Check {
	checks = slices.Clone(checks)
	// A built-in record defines its code, and comes after a site's that only adds messages to it.
	for _, r := range slices.Concat(signature.BuiltIn(), catalogue.Records[:len(catalogue.Records)-len(signature.BuiltIn())]) {
		i := slices.IndexFunc(checks, func(c diagnosis.Check) bool { return c.Code == r.Code })
		if i < 0 {
			i, checks = len(checks), append(checks, newCheck(r))
		}
		c := &checks[i]
		c.CausedBy, c.Explains = merge(c.CausedBy, r.CausedBy), merge(c.Explains, r.Explains)
		c.Run = thenJudge(c.Run, catalogue, r)
	}
	return checks
}

func newCheck(r *signature.Record) diagnosis.Check {
	d := r.Defaults
	return diagnosis.Check{
		Code: r.Code, Layer: r.Layer(), Summary: r.Summary, Explanation: signature.Fill(d.Meaning, nil), Fix: steps(&d, nil),
		Severity: d.Severity, Confidence: d.Confidence, Side: d.Side, Symptom: r.Symptom, PerHost: true,
	}
}

func merge(have, more []string) []string {
	have = slices.Clone(have)
	for _, code := range more {
		if !slices.Contains(have, code) {
			have = append(have, code)
		}
	}
	return have
}

// thenJudge adds the record's findings to those of run, once for each host.
func thenJudge(run func(*diagnosis.Pass), catalogue *signature.Catalogue, r *signature.Record) func(*diagnosis.Pass) {
	return func(p *diagnosis.Pass) {
		if run != nil {
			run(p)
		}
		targets := p.Host.Targets
		if len(p.Host.Log.Events) == 0 || p.Target != nil && (p.Target != &targets[0] || p.Host.Server != nil) {
			return
		}
		wholeHost := *p
		wholeHost.Target = nil
		if r == catalogue.Records[0] { // once for each host
			noteUnknownEvents(&wholeHost, catalogue)
		}
		judge{&wholeHost, catalogue}.report(r)
	}
}
