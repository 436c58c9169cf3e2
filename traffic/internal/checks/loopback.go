package checks

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/internal/words"
)

var loopback = diagnosis.Check{
	For: condition.VerbsLoopback, PerHost: true,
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
		p.Report(diagnosis.Sighting{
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
		f := diagnosis.Sighting{Title: port + " cannot exchange RDMA messages with itself", Evidence: r.fallbackEvidence()}
		if p.Proven(diagnosis.Reading) {
			f.Severity = diagnosis.Info
		}
		p.Report(f)
	}
}
