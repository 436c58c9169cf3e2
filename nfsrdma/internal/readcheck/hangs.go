package readcheck

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// stall is longer than two lost packets or a disk's spin-up cost.
const stall = 10 * time.Second

// hangCause is the best explanation of a call that did not return.
type hangCause int

const (
	noHang hangCause = iota
	unexplained
	packetSize
	deferral
	storageStalls
)

func (v verified) hangCause() hangCause {
	hang := v.Hang
	if hang == nil {
		return noHang
	}
	serverAnswers := hang.TCP.Outcome == facts.ReadWell && hang.RDMA.Outcome != facts.ReadFailed
	switch {
	case v.local():
		return storageStalls
	case v.hungAtPacketSize():
		return packetSize
	case v.Deferred():
		return deferral
	case failureOf(hang.TCP).TimedOut && failureOf(hang.TCP).Operation == "READ":
		return storageStalls
	case hang.Call.Modifies() && serverAnswers && v.MountChanges["connect_count"] == 0 && !v.losesPackets():
		return storageStalls
	}
	return unexplained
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
	if !v.overRDMA() || hang.Path != "" || passed == 0 || passed >= min(hang.Length, largestPacket) || hang.TCP.Outcome == facts.ReadFailed && failureOf(hang.TCP).Operation != "READ" {
		return false
	}
	probe := v.Target.Probe
	return probe == nil || min(probe.ProvenToServer, probe.ProvenFromServer) < largestPacket && hang.RDMA.Outcome != facts.ReadWell
}

func (v verified) losesPackets() bool {
	const several = 3
	return counters.Sum(counters.Of(v.PortChanges, counters.Loss)) >= several
}

func (v verified) hangEvidence() []facts.Source {
	hang := v.Hang
	waited := line("%s: no answer in %s", describeCall(hang.Operation), units.Duration(hang.Took))
	if hang.Errno != 0 {
		waited = line("%s: %s after %s, as the mount gave up", describeCall(hang.Operation), errnoName(hang.Errno), units.Duration(hang.Took))
	}
	return slices.Concat([]facts.Source{waited, readingLine("TCP", hang.TCP), readingLine("RDMA", hang.RDMA)}, v.circumstances())
}

var mountHangs = diagnosis.Check{
	For: condition.NotResponding,
	Run: onVerification(func(v verified) {
		switch {
		case v.hangCause() == unexplained:
			v.Report(v.unexplainedHang())
		case v.Hang == nil && v.Slowest.Took >= stall && !v.local():
			v.Report(diagnosis.Sighting{
				Title:    fmt.Sprintf("%s stalled: %s took %s", v.Target.Name, describeCall(v.Slowest), units.Duration(v.Slowest.Took)),
				Severity: diagnosis.Warning, Evidence: v.circumstances(),
				Explanation: "The mount recovered by itself. A reconnect, lost packets or a busy server can do this.",
				Fix:         []string{"Catch it when it happens again:  nfsrdma-doctor watch " + diagnosis.Shell(v.Target.Name)},
			})
		}
	}),
}

func (v verified) unexplainedHang() diagnosis.Sighting {
	hang := v.Hang
	f := diagnosis.Sighting{
		Title:    fmt.Sprintf("%s hangs: %s got no answer in %s", v.Target.Name, describeCall(hang.Operation), units.Duration(hang.Took)),
		Evidence: v.hangEvidence(),
	}
	again := "Run the diagnosis again, which now meets the fault from its start:  nfsrdma-doctor diagnose " + diagnosis.Shell(v.Target.Name)
	switch tcpWell := hang.TCP.Outcome == facts.ReadWell; {
	case hang.TCP.Outcome == facts.ReadFailed:
		f.Title = fmt.Sprintf("%s stopped answering, over TCP too, during %s on %s", v.server(), describeCall(hang.Operation), v.Target.Name)
		f.Explanation = silenceOverTCP(failureOf(hang.TCP))
		f.Fix = []string{again, "On the server, read the kernel log:  dmesg | tail -50"}
	case tcpWell && hang.RDMA.Outcome == facts.ReadFailed:
		f.Explanation = "The server still answers over TCP, and no longer over RDMA. The RDMA path or the server's listener failed just now."
		f.Fix = []string{again}
	case tcpWell && (hang.RDMA.Outcome == facts.ReadWell || !v.overRDMA()) && !v.losesPackets():
		f.Side = diagnosis.Client
		f.Explanation = "The server answers this program's own client on a new connection, so it is the mount's connection or its state that is stuck. " +
			"A kernel bug after a reconnect does this, and so does one bad member of a link aggregate."
		f.Fix = []string{
			"Read this host's kernel log:  dmesg | tail -50",
			"Stop what uses the mount, unmount it and mount it again:  umount -f " + diagnosis.Shell(v.Target.Mount.MountPoint),
		}
	}
	return f
}

func silenceOverTCP(failure *facts.CallFailure) string {
	switch {
	case failure.Errno == errnoRefused:
		return "The host is up and refuses NFS connections, so its nfsd has just been stopped."
	case failure.TimedOut && !failure.Connecting:
		return "The host takes a connection and answers no call, so most likely all its nfsd threads are waiting: " +
			"for its disk, or for an RDMA path that has just failed."
	}
	return "The server answered a moment ago. It has gone down, or the way to it is broken."
}

var largeTransfersHang = diagnosis.Check{
	For: condition.LargeTransfersLost,
	Run: onVerification(func(v verified) {
		if v.hangCause() == packetSize {
			v.Report(diagnosis.Sighting{
				Title: fmt.Sprintf("On %s a %s of %s works and one of %s hangs, as with an MTU mismatch",
					v.Target.Name, v.Hang.Call, units.Bytes(v.largestPassed()), units.Bytes(v.Hang.Length)),
				Evidence: v.hangEvidence(),
			})
		}
	}),
}

var serverDefers = diagnosis.Check{
	For: condition.ServerDefers,
	Run: onVerification(func(v verified) {
		if v.hangCause() == deferral {
			operation := v.Hang.Call.NFSOperation()
			v.Report(diagnosis.Sighting{
				Title:    fmt.Sprintf("%s keeps putting off %s, as in its grace period", v.server(), describeCall(v.Hang.Operation)),
				Evidence: append(v.hangEvidence(), line("%d %s calls were answered with an error meanwhile", v.MountChanges[operation+".errors"], operation)),
			})
		}
	}),
}

var frozen = diagnosis.Check{
	For: condition.DataFrozen,
	Run: onVerification(func(v verified) {
		if v.Unanswered != nil && v.Hang == nil {
			v.Report(v.earlierWriteHangs())
		}
		if v.hangCause() != storageStalls {
			return
		}
		f := diagnosis.Sighting{
			Title: fmt.Sprintf("The file system of %s is frozen or stalled: %s got no answer in %s", v.Target.Name, describeCall(v.Hang.Operation), units.Duration(v.Hang.Took)),
			Side:  v.storageSide(), Evidence: v.hangEvidence(),
			Fix: []string{v.onStorageHost() + ", see who waits for what:  ps -eo stat,wchan:32,comm | grep ^D"},
		}
		if v.Hang.Call.Modifies() {
			f.Fix = append(f.Fix, "If it is frozen and no snapshot is under way, thaw it at its mount point:  fsfreeze --unfreeze "+v.atStorage(v.Target.Name))
		} else {
			f.Explanation = "The server answers other calls, but the read hangs over TCP as well, so it waits for its own disk."
		}
		if f.Fix = append(f.Fix, v.lookAtTheDisk()); v.local() {
			f.Explanation = "No NFS is involved. The file system is frozen, or its disk has stalled."
		}
		v.Report(f)
	}),
}

// earlierWriteHangs is a fault only of the mount that is known to be waiting. Another may share its file system or not.
func (v verified) earlierWriteHangs() diagnosis.Sighting {
	w := v.Unanswered
	place, there := cmp.Or(w.MountPoint, path.Dir(w.File)), cmp.Or(w.Export, path.Dir(w.File))
	f := diagnosis.Sighting{
		Title: fmt.Sprintf("The file system of %s seems frozen or stalled: an earlier run's write has waited for %s",
			place, units.Duration(w.Waited)),
		Severity: diagnosis.Warning, Confidence: diagnosis.Possible, Side: v.storageSide(),
		Explanation: "Each write that waits ties up a thread of the server, and with none left every export hangs. " +
			"So this program writes nothing more to that server until the call is answered.",
		Evidence: []facts.Source{line("%s of %s, sent %s ago", w.Call, w.File, units.Duration(w.Waited))},
		Fix: []string{
			v.onStorageHost() + ", see who waits for what:  ps -eo stat,wchan:32,comm | grep ^D",
			"If it is frozen and no snapshot is under way, thaw it at its mount point:  fsfreeze --unfreeze " +
				diagnosis.Shell(there),
		},
	}
	if !w.InFlight {
		f.Fix = append(f.Fix, "If it takes writes again, let this host forget the call:  rm "+diagnosis.Shell(w.Record))
		return f
	}
	f.Confidence = diagnosis.Likely
	f.Evidence = append(f.Evidence, line("%s has completed no such call since", place))
	if place == v.Target.Name {
		f.Severity = diagnosis.Fault
	}
	return f
}
