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

// blame compares the mount's read with the built-in client's two. It is sure when nothing that could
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
		// A fault that comes and goes may have been gone when the built-in client read.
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

// faultGroup is the faults of one kind that have one culprit. Its sighting still lacks a condition and a title.
type faultGroup struct {
	diagnosis.Sighting
	// example is the first fault whose culprit is sure, or else the first.
	example facts.ReadFault
	// what describes them all: "EIO for 64 KiB at offset 4,194,304, and 2 more faults".
	what string
	sure bool
}

func isError(f facts.ReadFault) bool         { return f.Errno != 0 }
func isDamage(f facts.ReadFault) bool        { return f.Errno == 0 }
func isSteadyDamage(f facts.ReadFault) bool  { return isDamage(f) && f.Steady() }
func isPassingDamage(f facts.ReadFault) bool { return isDamage(f) && !f.Steady() }
func anyFault(facts.ReadFault) bool          { return true }

// faultsOf returns nil if there is no such fault.
func (v verified) faultsOf(who culprit, kind func(facts.ReadFault) bool) *faultGroup {
	g, count := &faultGroup{}, 0
	for _, f := range v.Faults {
		blamed, sure := v.blame(f)
		if blamed != who || !kind(f) {
			continue
		}
		count++
		if count == 1 || sure && !g.sure {
			g.example, g.sure = f, sure
		}
	}
	if count == 0 {
		return nil
	}
	g.what = v.describeFault(g.example)
	switch {
	case v.Stopped == facts.StopManyFaults:
		g.what += ", and many more faults"
	case count == 2:
		g.what += ", and one more fault"
	case count > 2:
		g.what += fmt.Sprintf(", and %d more faults", count-1)
	}
	g.Confidence = diagnosis.Possible
	if g.sure {
		g.Confidence = diagnosis.Likely
	}
	g.Evidence = slices.Concat(v.faultEvidence(g.example), v.circumstances())
	return g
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
	i := slices.IndexFunc(v.Ladder, func(step facts.Operation) bool { return step.WrongBytes })
	if i >= 0 && f.Errno == 0 {
		evidence = append(evidence, line("the smallest to go wrong: %s", describeCall(v.Ladder[i])))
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
