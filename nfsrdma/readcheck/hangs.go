package readcheck

import (
	"cmp"
	"fmt"
	"path"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// stall is longer than two lost packets or a disk's spin-up cost.
const stall = 10 * time.Second

func (v verified) checkHang() {
	switch {
	case v.Hang != nil:
		f := v.explainHang()
		f.Evidence = append(v.hangEvidence(), f.Evidence...)
		v.report(f)
	case v.Slowest.Took >= stall && !v.local():
		v.report(diagnosis.Sighting{
			Condition: condition.MountStalled, Evidence: v.circumstances(),
			Title: fmt.Sprintf("%s stalled: %s took %s",
				v.Target.Name, describeCall(v.Slowest), units.Duration(v.Slowest.Took)),
		})
	}
}

// explainHang chooses the best explanation of a call that did not return.
func (v verified) explainHang() diagnosis.Sighting {
	hang, overTCP := v.Hang, failureOf(v.Hang.TCP)
	call, tcpWorks := describeCall(hang.Operation), hang.TCP.Outcome == facts.ReadWell
	waited := fmt.Sprintf("%s got no answer in %s", call, units.Duration(hang.Took))
	f := diagnosis.Sighting{Title: v.Target.Name + " hangs: " + waited}
	frozen := diagnosis.Sighting{
		Condition: condition.DataFrozen, Side: v.storageSide(),
		Title: fmt.Sprintf("The file system of %s is frozen or stalled: %s", v.Target.Name, waited),
	}
	switch {
	case v.local():
		frozen.Detail = noNFS
		return frozen
	case v.hungAtPacketSize():
		f.Condition = condition.LargeTransfersLost
		f.Title = fmt.Sprintf("On %s a %s of %s works and one of %s hangs, as with an MTU mismatch",
			v.Target.Name, hang.Call, units.Bytes(v.largestPassed()), units.Bytes(hang.Length))
	case v.Deferred():
		operation := hang.Call.NFSOperation()
		f.Condition = condition.ServerDefers
		f.Title = fmt.Sprintf("%s keeps putting off %s, as in its grace period", v.server(), call)
		f.Evidence = []facts.Source{
			line("%d %s calls were answered with an error meanwhile", v.MountChanges[operation+".errors"], operation),
		}
	case overTCP.TimedOut && overTCP.Operation == "READ":
		frozen.Detail = "The server answers other calls, but a read hangs over TCP too, so it waits for its own disk."
		return frozen
	case hang.TCP.Outcome == facts.ReadFailed:
		f.Title = fmt.Sprintf("%s stopped answering, over TCP too, during %s on %s", v.server(), call, v.Target.Name)
		f.Detail = describeTCPFailure(overTCP)
	case tcpWorks && hang.RDMA.Outcome == facts.ReadFailed:
		f.Detail = "The server still answers over TCP, and no longer over RDMA."
	case !tcpWorks || v.losesPackets():
	case hang.Call.Modifies() && v.MountChanges["connect_count"] == 0:
		frozen.Detail = "The server answers other calls at once, and never one that writes."
		return frozen
	case hang.RDMA.Outcome == facts.ReadWell || !v.overRDMA():
		f.Condition = condition.MountStuck
	}
	return f
}

// largestPassed is the largest step of the ladder in the direction of the hang.
func (v verified) largestPassed() (largest int) {
	for _, step := range v.Ladder {
		if step.Call == v.Hang.Call && step.Errno == 0 {
			largest = max(largest, step.Length)
		}
	}
	return largest
}

// hungAtPacketSize reports whether the first transfer to fill a larger packet is the one that hung.
func (v verified) hungAtPacketSize() bool {
	const largestPacket = 4096
	hang, passed := v.Hang, v.largestPassed()
	serverGone := hang.TCP.Outcome == facts.ReadFailed && failureOf(hang.TCP).Operation != "READ"
	if !v.overRDMA() || hang.Path != "" || passed == 0 || passed >= min(hang.Length, largestPacket) || serverGone {
		return false
	}
	probe := v.Target.Probe
	return probe == nil ||
		min(probe.ProvenToServer, probe.ProvenFromServer) < largestPacket && hang.RDMA.Outcome != facts.ReadWell
}

func (v verified) losesPackets() bool {
	const several = 3
	return counters.Sum(counters.Of(v.PortChanges, counters.Loss)) >= several
}

func (v verified) hangEvidence() []facts.Source {
	hang := v.Hang
	waited := line("%s: no answer in %s", describeCall(hang.Operation), units.Duration(hang.Took))
	if hang.Errno != 0 {
		waited = line("%s: %s after %s, as the mount gave up",
			describeCall(hang.Operation), errnoName(hang.Errno), units.Duration(hang.Took))
	}
	readings := []facts.Source{waited, readingLine("TCP", hang.TCP), readingLine("RDMA", hang.RDMA)}
	return append(readings, v.circumstances()...)
}

func describeTCPFailure(failure *facts.CallFailure) string {
	switch {
	case failure.Errno == errnoRefused:
		return "The host is up and refuses NFS connections, so its NFS service has just been stopped."
	case failure.TimedOut && !failure.Connecting:
		return "The host takes a connection and answers no call, so most likely all its threads are waiting: " +
			"for its disk, or for an RDMA path that has just failed."
	}
	return "The server answered a moment ago. It has gone down, or the way to it is broken."
}

// checkEarlierWrite finds a fault only on the mount that is known to wait. Another may be on another file system.
func (v verified) checkEarlierWrite() {
	w := v.Unanswered
	if w == nil || v.Hang != nil {
		return
	}
	place := cmp.Or(w.MountPoint, path.Dir(w.File))
	f := diagnosis.Sighting{
		Title: fmt.Sprintf("The file system of %s seems frozen or stalled: an earlier run's write has waited for %s",
			place, units.Duration(w.Waited)),
		Severity: diagnosis.Warning, Side: v.storageSide(),
		Detail:   "This program writes nothing more to that server until the call is answered.",
		Evidence: []facts.Source{line("%s of %s, sent %s ago", w.Call, w.File, units.Duration(w.Waited))},
		Names:    diagnosis.Names{"stored_mount": cmp.Or(w.Export, path.Dir(w.File))},
	}
	if w.InFlight {
		f.Evidence = append(f.Evidence, line("%s has completed no such call since", place))
		if place == v.Target.Name {
			f.Severity = diagnosis.Fault
		}
	} else {
		f.Confidence, f.Names["record"] = diagnosis.Possible, w.Record
	}
	v.report(f)
}
