package checks

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/outcome"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/words"
)

var loopbackChecks = []diagnosis.Check{loopback, loopbackCorruption}

var loopback = diagnosis.Check{
	For: condition.VerbsLoopback, Weight: diagnosis.Weight{RuledOutBy: diagnosis.Reading}, PerHost: true,
	Run: eachLoopback(judgeLoopback),
}

var loopbackCorruption = diagnosis.Check{
	For: condition.LoopbackCorrupt, PerHost: true,
	Run: eachLoopback(func(p *diagnosis.Pass, r run) {
		t := r.asked()
		if x, evidence := t.corrupted(); evidence != nil {
			p.Report(diagnosis.Sighting{
				Title: fmt.Sprintf("Data that %s sent to itself arrived corrupted, first in a %s",
					words.Port(t.Client.Endpoint), words.Transfer(x)),
				Evidence: evidence,
			})
		}
	}),
}

func eachLoopback(judge func(*diagnosis.Pass, run)) func(*diagnosis.Pass) {
	return func(p *diagnosis.Pass) {
		for _, r := range runs(p) {
			if r.Peer == "" {
				judge(p, r)
			}
		}
	}
}

func judgeLoopback(p *diagnosis.Pass, r run) {
	t := r.asked()
	port := words.Port(t.Client.Endpoint)
	first, never := t.neverConnected()
	_, corruption := t.corrupted()
	switch {
	case corruption != nil: // loopbackCorruption reports it.
	case t.Climbed:
		p.Vouch("loopback on %s works, which proves nothing about the wire", port)
	case r.haltedBy(facts.HaltNoVerbs), never && first.Is(outcome.SetupFailed):
		// The checks of the libraries, the device nodes and the limits say why.
	case r.Halt != nil && len(t.failedTransfers()) == 0:
		p.Skip("the loopback test did not finish: %s", r.Halt.Reason)
	case never && first.Stage == facts.StageResolveAddr:
		p.Skip("no loopback test: %s", outcome.Describe(first.RDMAFailure))
	default:
		p.Report(diagnosis.Sighting{
			Title: port + " cannot exchange RDMA messages with itself", Evidence: r.fallbackEvidence(),
		})
	}
}
