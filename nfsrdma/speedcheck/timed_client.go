package speedcheck

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// largeReadsCompared returns the kernel's and the built-in client's times for the same read, if both made it.
func (t *timed) largeReadsCompared() (kernel, builtIn samples) {
	bulk := t.timing.FromServer
	if kernel = t.transfers(facts.CallRead, bulk.Size-1, bulk.Size+1); bulk.Size == 0 || kernel == nil {
		return nil, nil
	}
	return kernel, bulkTimes(bulk)
}

func (t *timed) describeClient() {
	if t.smallReads == nil {
		t.client.say("not measured, as no file was read")
		return
	}
	cost := t.smallReads.low() - t.nulls.low()
	if kernel, builtIn := t.largeReadsCompared(); kernel != nil {
		cost = max(cost, kernel.least()-builtIn.least())
	}
	t.client.costs(cost)
	if one := rate(t.largeSize, t.largeReads.least()); t.largeSize > smallTransfer {
		t.client.say("%s with one read at a time", units.ByteRate(one))
		t.Measure("single_read_bytes_per_second", one, nil)
	}
}

// judgeClient compares the kernel's mount with the built-in client, which shares all but the kernel's NFS with it.
func (t *timed) judgeClient() {
	const factor, smallDelay, largeDelay = 5, 25 * time.Millisecond, 4 * time.Millisecond
	what, kernel, builtIn := "a small read", t.smallReads, t.nulls
	if kernel.low()-builtIn.high() < smallDelay || kernel.low() < factor*builtIn.high() {
		what = "a read of " + units.Exact(t.timing.FromServer.Size)
		kernel, builtIn = t.largeReadsCompared()
		if kernel.least()-builtIn.median() < largeDelay || kernel.least() < factor*builtIn.median() {
			return
		}
	}
	if len(kernel) < 2 || t.lossy() || t.blamed != nil {
		return
	}
	t.blame(t.client, "less load on this host, or other mount options", diagnosis.Sighting{
		Condition: condition.SlowClient,
		Title: fmt.Sprintf("Through %s %s takes %s, and past the kernel's client %s",
			t.Target.Name, what, units.Duration(kernel.median()), units.Duration(builtIn.median())),
		Evidence: []facts.Source{
			describeTimes("through the mount", kernel), describeTimes("by the built-in client", builtIn),
		},
	})
}

// judgeFlood wants other programs to keep the way to the server full, and small calls to suffer from it.
// Many calls that only wait for a slow server are no flood.
func (t *timed) judgeFlood() bool {
	const manyCalls, delay = 3, 20 * time.Millisecond
	m := t.Target.Mount
	if m == nil {
		return false
	}
	var others totals
	var evidence []facts.Source
	for _, w := range t.Host.Load.Workloads {
		sameServer := func(other facts.Mount) bool {
			return other.MountPoint == w.MountPoint && other.Address == m.Address
		}
		if len(w.Calls) > 0 && slices.ContainsFunc(t.Host.Mounts, sameServer) {
			others.add(w.Calls)
			evidence = append(evidence, quoteCall(w, w.Calls[0]))
		}
	}
	if others.perSecond == 0 {
		return false
	}
	t.client.say("other programs move %s", units.ByteRate(others.bytesPerSecond))

	small, best := max(t.smallReads.median(), t.nulls.median()), t.roundTrip()
	fillsPath := others.bytesPerSecond > max(t.rateFromServer(), t.rateToServer())/2 && others.bytesPerSecond > 1e6
	fillsTime := others.perSecond*t.nulls.least().Seconds() > 0.3 && t.nulls.least() < longThreadWait
	if others.underWay < manyCalls || small < delay || small < 5*best || !fillsPath && !fillsTime {
		return false
	}
	who := "Other programs"
	if name := t.busiestProgram(); name != "" {
		who += ", above all " + name + ","
	}
	t.blame(t.client, "throttling the programs that flood the mount", diagnosis.Sighting{
		Condition: condition.BusyMount, Evidence: append(evidence, t.smallCallEvidence()[0]),
		Title: fmt.Sprintf("%s keep %s busy with %.0f calls at once and %s, so a small call takes %s",
			who, t.Target.Name, others.underWay, units.ByteRate(others.bytesPerSecond), units.Duration(small)),
	})
	return true
}

// busiestProgram names the one that moves the most data on the mount, if any was seen to.
func (t *timed) busiestProgram() string {
	for _, p := range cmp.Or(t.Host.Processes, &facts.Processes{}).Busy {
		if slices.Contains(p.DeviceNumbers, t.Target.Mount.DeviceNumber) {
			return fmt.Sprintf("%s (PID %d)", p.Program, p.PID)
		}
	}
	return ""
}
