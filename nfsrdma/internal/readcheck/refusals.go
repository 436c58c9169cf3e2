package readcheck

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func (v verified) failedWith(errnos ...int) bool {
	return v.Failed != nil && !v.local() && slices.Contains(errnos, v.Failed.Errno)
}

func (v verified) describeFailure() string {
	return fmt.Sprintf("On %s, %s fails with %s", v.Target.Name, describeCall(*v.Failed), errnoName(v.Failed.Errno))
}

func (v verified) failureEvidence() []facts.Source {
	return append([]facts.Source{line("%s: %s", describeCall(*v.Failed), errnoName(v.Failed.Errno))}, v.circumstances()...)
}

// wholeMountFails is false when the mount's root still answered, and only one file failed.
func (v verified) wholeMountFails() bool { return v.Failed.Call == facts.CallStatfs }

var staleHandle = diagnosis.Check{
	For: condition.StaleHandle,
	Run: onVerification(func(v verified) {
		if !v.failedWith(errnoStale) {
			return
		}
		mount := v.Target.Mount
		f := diagnosis.Sighting{
			Title: fmt.Sprintf("%s is stale: %s no longer knows %s", mount.MountPoint, v.server(), mount.Export), Evidence: v.failureEvidence(),
			Fix: []string{
				"On the server, see that the directory exists and is exported to this client:  exportfs -v",
				"Then unmount it here, and mount it again:  umount -l " + diagnosis.Shell(mount.MountPoint),
			},
		}
		if !v.wholeMountFails() {
			f.Title, f.Severity = fmt.Sprintf("%s met a stale file handle", capitalise(describeCall(*v.Failed))), diagnosis.Warning
			f.Explanation = "The mount itself is sound. Somebody removed or replaced the file, or a directory above it, on the server or on another client."
			f.Fix = []string{"Try again when nothing else changes the file"}
		}
		v.Report(f)
	}),
}

var accessDenied = diagnosis.Check{
	For: condition.ExportDenied,
	Run: onVerification(func(v verified) {
		if !v.failedWith(errnoAccess, errnoPermission) {
			return
		}
		f := diagnosis.Sighting{Title: fmt.Sprintf("%s denies access to the mounted export %s", v.server(), v.Target.Mount.Export), Evidence: v.failureEvidence()}
		if !v.wholeMountFails() {
			f.Title, f.Severity = fmt.Sprintf("%s let %s be opened, and denied %s", v.server(), v.fileName(), describeCall(*v.Failed)), diagnosis.Warning
			f.Explanation = "The mount itself is sound. The file's mode, its owner or the export's options changed meanwhile."
		}
		v.Report(f)
	}),
}

var callFailed = diagnosis.Check{
	For: condition.IOError,
	Run: onVerification(func(v verified) {
		fix := func(subject string) []string {
			return []string{v.repeatOnServer(subject), "Read the kernel log of both hosts:  dmesg | tail -50"}
		}
		if c, found := v.charge(undecided, isError); found {
			if c.Title = fmt.Sprintf("Reading %s gives %s", v.fileName(), c.what); !c.first.Steady() {
				c.Title += ", but not each time"
			}
			c.Fix = fix(v.subject())
			v.Report(c.Sighting)
		}
		if v.Failed != nil && !v.storageFailedCall() && !v.failedWith(errnoStale, errnoAccess, errnoPermission) {
			f := diagnosis.Sighting{Title: v.describeFailure(), Evidence: v.failureEvidence(), Fix: fix(v.subject())}
			if v.Failed.Call == facts.CallWrite && len(v.MountChanges) > 0 && v.MountChanges["WRITE.ops"] == 0 {
				f.Side, f.Fix = diagnosis.Client, []string{"Read this host's kernel log:  dmesg | tail -50", "Unmount it and mount it again"}
				f.Explanation = "The mount counted no WRITE call, so the error arose inside this client, before the server was asked."
			}
			v.Report(f)
		}
	}),
}
