package checks

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/internal/words"
)

var loopback = diagnosis.Check{
	Code: "verbs.loopback", Layer: diagnosis.Verbs, Severity: diagnosis.Warning, Confidence: diagnosis.Possible, PerHost: true, Symptom: true,
	Summary: "This host cannot exchange RDMA messages with itself",
	Explanation: "The test never leaves the adapter, so the fault is in this host's libraries, driver or adapter, " +
		"unless the adapter is set not to loop traffic back.",
	Fix: []string{
		"Look for the driver's complaints:  dmesg | nfsrdma-doctor analyze -",
		"Test against another host that runs 'traffic serve':  nfsrdma-doctor traffic run HOST",
	},
	CausedBy: []string{"adapter.*", "modules.*", "verbs.*", "port.*", "network.*"},
	Run: func(p *diagnosis.Pass) {
		for i := range p.Host.Traffic {
			if r := (run{&p.Host.Traffic[i]}); r.Peer == "" {
				judgeLoopback(p, r)
			}
		}
	},
}

func judgeLoopback(p *diagnosis.Pass, r run) {
	t := r.asked()
	port := words.Port(t.Client.Endpoint)
	first, never := t.neverConnected()
	if x, evidence := t.corrupted(); evidence != nil {
		p.Report(diagnosis.Finding{
			Title:    fmt.Sprintf("Data that %s sent to itself arrived corrupted, first in a %s", port, words.Transfer(x)),
			Severity: diagnosis.Fault, Confidence: diagnosis.Certain, Explanation: corruptionExplained, Evidence: evidence,
		})
		return
	}
	switch {
	case t.Climbed:
		p.Vouch("loopback on %s works, which proves nothing about the wire", port)
	case r.haltedBy(facts.HaltNoVerbs), never && first.local():
		// The checks of the libraries, the device nodes and the limits say why.
	case r.Halt != nil && len(t.failedTransfers()) == 0:
		p.Skip("the loopback test did not finish: %s", r.Halt.Reason)
	case never && first.Stage == facts.StageResolveAddr:
		p.Skip("no loopback test: %s", first.Message)
	default:
		f := diagnosis.Finding{Title: port + " cannot exchange RDMA messages with itself", Evidence: r.fallbackEvidence()}
		if p.Working() {
			f.Severity = diagnosis.Info
		}
		p.Report(f)
	}
}
