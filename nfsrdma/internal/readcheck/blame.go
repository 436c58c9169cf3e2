package readcheck

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// culprit is where the three ways of reading put a fault.
type culprit int

const (
	undecided       culprit = iota
	storage                 // the server's file system or disk, or the local one
	serverTransport         // the server's RPC-over-RDMA
	clientKernel
)

// blame holds the mount's read against the own client's two. It is sure when nothing that could
// change the answer was left untried.
func (v verified) blame(f facts.ReadFault) (who culprit, sure bool) {
	rdmaWell, tcpWell := f.RDMA.Outcome == facts.ReadWell, f.TCP.Outcome == facts.ReadWell
	switch {
	case v.local():
		return storage, true
	case serverFails(f.TCP):
		return storage, true
	case tcpWell && (serverFails(f.RDMA) || garbles(f.RDMA)):
		return serverTransport, true
	case serverFails(f.RDMA):
		return storage, false
	case !f.Steady():
		// The own client came too late to say anything about a fault that passes.
		return undecided, false
	case rdmaWell && v.overRDMA(), tcpWell && !v.overRDMA():
		return clientKernel, true
	case tcpWell && f.RDMA.Outcome == facts.NotTried:
		return clientKernel, false
	}
	return undecided, false
}

func serverFails(r facts.Reading) bool {
	return r.Wrong() || r.Failure != nil && r.Failure.NFSStatus != 0
}

func garbles(r facts.Reading) bool {
	return r.Failure != nil && (r.Failure.Answered() || r.Failure.Malformed)
}

// charge is the faults of one culprit, as a finding that still lacks its words.
type charge struct {
	diagnosis.Sighting
	first facts.ReadFault
	// what describes them all: "EIO for 64 KiB at offset 4,194,304, and 2 more faults".
	what string
	sure bool
}

func isError(f facts.ReadFault) bool  { return f.Errno != 0 }
func isDamage(f facts.ReadFault) bool { return f.Errno == 0 }
func anyFault(facts.ReadFault) bool   { return true }

func (v verified) charge(who culprit, kind func(facts.ReadFault) bool) (c charge, found bool) {
	var faults []facts.ReadFault
	for _, f := range v.Faults {
		if blamed, sure := v.blame(f); blamed == who && kind(f) {
			if faults = append(faults, f); len(faults) == 1 || sure && !c.sure {
				c.first, c.sure = f, sure
			}
		}
	}
	if len(faults) == 0 {
		return c, false
	}
	switch c.what = v.describeFault(c.first); {
	case v.Stopped == facts.StopManyFaults:
		c.what += ", and many more faults"
	case len(faults) == 2:
		c.what += ", and one more fault"
	case len(faults) > 2:
		c.what += fmt.Sprintf(", and %d more faults", len(faults)-1)
	}
	if c.Confidence = diagnosis.Likely; !c.sure {
		c.Confidence = diagnosis.Possible
	}
	c.Evidence = slices.Concat(v.faultEvidence(c.first), v.circumstances())
	return c, true
}

func (v verified) faultEvidence(f facts.ReadFault) []facts.Source {
	way := "through the mount"
	if v.local() {
		way = "reading"
	} else if f.Buffered {
		way += ", buffered (direct reads pass)"
	}
	evidence := []facts.Source{line("%s: %s, in %d of %d tries", way, v.describeFault(f), f.Failures, f.Tries)}
	if !v.local() {
		evidence = append(evidence, readingLine("TCP", f.TCP), readingLine("RDMA", f.RDMA))
	}
	if i := slices.IndexFunc(v.Ladder, func(step facts.Operation) bool { return step.WrongBytes }); i >= 0 && f.Errno == 0 {
		evidence = append(evidence, line("the first to go wrong among the rising sizes: %s", describeCall(v.Ladder[i])))
	}
	if len(f.Damage) > 1 {
		for _, d := range f.Damage {
			evidence = append(evidence, line("%s", describeDamage(d)))
		}
	}
	return evidence
}

// showFaults lists what the findings' titles leave out.
func (v verified) showFaults() {
	table := diagnosis.Table{Title: "Faults in " + v.fileName(), Columns: []string{"offset", "length", "what"}}
	for _, f := range v.Faults {
		if f.Errno != 0 {
			table.Rows = append(table.Rows, []string{units.Count(f.Offset), units.Exact(f.Length), errnoName(f.Errno)})
		}
		for _, d := range f.Damage {
			table.Rows = append(table.Rows, []string{units.Count(d.Offset), units.Exact(d.Length), string(d.Kind)})
		}
	}
	if len(table.Rows) > 1 {
		v.Show(table)
	}
}
