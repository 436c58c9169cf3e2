package readcheck

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// checkFailedCall judges the call whose error ended the verification.
func (v verified) checkFailedCall() {
	if v.Failed == nil {
		return
	}
	call, errno := describeCall(*v.Failed), v.Failed.Errno
	f := diagnosis.Sighting{
		Title:    fmt.Sprintf("On %s, %s fails with %s", v.Target.Name, call, errnoName(errno)),
		Evidence: append([]facts.Source{line("%s: %s", call, errnoName(errno))}, v.circumstances()...),
	}
	// The mount's root gets the first call, statfs. If a later one fails, that concerns one file.
	mount, wholeMount := v.Target.Mount, v.Failed.Call == facts.CallStatfs
	denied := errno == errnoAccess || errno == errnoPermission
	switch {
	case v.local():
		f.Condition, f.Side, f.Detail = condition.ServerIOError, v.storageSide(), noNFS
	case errno == errnoStale && wholeMount:
		f.Condition = condition.StaleHandle
		f.Title = fmt.Sprintf("%s is stale: %s no longer knows %s", mount.MountPoint, v.server(), mount.Export)
	case errno == errnoStale:
		f.Condition = condition.StaleFile
		f.Title = capitalise(call) + " met a stale file handle"
	case denied && wholeMount && v.probeWasRefused():
		return // The probe has the server's list of exports, and tells a withdrawn one from a denied one.
	case denied && wholeMount:
		f.Condition = condition.ExportDenied
		f.Title = fmt.Sprintf("%s denies access to the mounted export %s", v.server(), mount.Export)
	case denied:
		f.Condition = condition.FileDenied
		f.Title = fmt.Sprintf("%s let %s be opened, and denied %s", v.server(), v.fileName(), call)
	case errno == errnoIO && v.Failed.Call.Modifies() && v.serverRefusedWrite():
		f.Condition, f.Confidence = condition.ServerIOError, diagnosis.Possible
		f.Detail = "The connection held and the server answered with an error, so most likely it cannot write. " +
			"If the test passes on its own disk, the fault is in either host's RPC-over-RDMA code."
		f.Names = diagnosis.Names{"stored_subject": v.asStored(v.directory())}
	case v.Failed.Call == facts.CallWrite && len(v.MountChanges) > 0 && v.MountChanges["WRITE.ops"] == 0:
		f.Condition, f.Detail = condition.ErrorInClient, "The mount counted no WRITE call."
	}
	v.report(f)
}

// serverRefusedWrite reports whether an error came in a sound reply. The built-in client never writes, so only
// the mount's counters can tell.
func (v verified) serverRefusedWrite() bool {
	c := v.MountChanges
	return c["bad_reply_count"]+c["connect_count"] == 0 &&
		c["OPEN.errors"]+c["CREATE.errors"]+c["WRITE.errors"]+c["COMMIT.errors"] > 0
}

func (v verified) probeWasRefused() bool {
	refused := func(access *facts.ExportAccess) bool {
		if access == nil || access.Failure == nil || access.Failure.Obstacle != "" {
			return false
		}
		return access.Failure.NFSStatus != 0 || access.Failure.AuthStatus != 0
	}
	probe := v.Target.Probe
	return probe != nil && (refused(probe.ExportOverRDMA) || refused(probe.ExportOverTCP))
}
