package readcheck

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/digest"
)

const localStorageFails = "No NFS is involved, so the disk, the array or the file system is at fault."

func (v verified) lookAtTheDisk() string {
	return v.onStorageHost() + ", look for disk and file system errors:  dmesg --level=err,warn | tail -50"
}

var serverIOError = diagnosis.Check{
	For: condition.ServerIOError,
	Run: onVerification(func(v verified) {
		if v.storageFailedCall() {
			v.Report(v.failedStorageCall())
		}
		c, found := v.charge(storage, isError)
		if !found {
			return
		}
		c.Title = fmt.Sprintf("The server %s cannot read %s: %s", v.server(), v.fileName(), c.what)
		switch c.Side = v.storageSide(); {
		case v.local():
			c.Title = fmt.Sprintf("This host's storage cannot read %s: %s", v.fileName(), c.what)
			c.Explanation = localStorageFails
		case !c.sure:
			c.Explanation = "The server itself answers with the error, so this client is not at fault. It could not be asked over TCP, " +
				"so besides its storage its RPC-over-RDMA code may be the cause."
		}
		if v.Origin != facts.FileScratch && !v.local() {
			const block = 4096
			c.Fix = []string{fmt.Sprintf("Confirm it on the server:  dd if=%s of=/dev/null bs=%d skip=%d count=1 iflag=direct",
				v.atStorage(v.File), block, (c.first.Offset+int64(max(c.first.SmallestSize-1, 0)))/block)}
		}
		c.Fix = append(c.Fix, v.lookAtTheDisk(), "Repair or replace the disk, and restore the damaged files from a backup")
		v.Report(c.Sighting)
	}),
}

// storageFailedCall reports whether the call that ended the verification failed in the storage. The own client
// never writes, so for a write the mount's counters have to show that the error came in a sound reply.
func (v verified) storageFailedCall() bool {
	if v.local() {
		return v.Failed != nil
	}
	c := v.MountChanges
	return v.failedWith(errnoIO) && v.Failed.Call.Modifies() && c["bad_reply_count"]+c["connect_count"] == 0 &&
		c["OPEN.errors"]+c["CREATE.errors"]+c["WRITE.errors"]+c["COMMIT.errors"] > 0
}

func (v verified) failedStorageCall() diagnosis.Sighting {
	f := diagnosis.Sighting{
		Title: v.describeFailure(), Side: v.storageSide(), Explanation: localStorageFails, Evidence: v.failureEvidence(),
		Fix: []string{v.lookAtTheDisk()},
	}
	if !v.local() {
		f.Confidence = diagnosis.Possible
		f.Explanation = "The connection held and the server answered with an error, so most likely its disk or file system cannot write. " +
			"If the test passes on the server's own disk, the fault is in either host's RPC-over-RDMA code."
		f.Fix = append(f.Fix, v.repeatOnServer(v.directory()))
	}
	return f
}

var corrupt = diagnosis.Check{
	For: condition.DataCorrupt,
	Run: onVerification(func(v verified) {
		c, found := v.charge(storage, isDamage)
		if !found {
			if c, found = v.charge(undecided, func(f facts.ReadFault) bool { return isDamage(f) && f.Steady() }); !found {
				return
			}
		}
		c.Title = fmt.Sprintf("%s has %s", capitalise(v.fileName()), c.what)
		c.Fix = append(v.separateWritesFromReads(), v.lookAtTheDisk())
		switch c.Side = v.storageSide(); {
		case v.local():
			c.Explanation = "No NFS was involved in reading it. Unless the file was damaged when it was written or copied, this host's " +
				"disk, file system or memory changed it."
			c.Fix = []string{v.lookAtTheDisk(), "Test the storage with a fresh file:  nfsrdma-doctor verify " + diagnosis.Shell(v.directory())}
		case !c.sure:
			c.Side = diagnosis.UnknownSide
			c.Explanation = "The own client could not read the range over TCP, so the cause is open: the server's storage, or the way " +
				"that the bytes were written or read."
		case v.Origin == facts.FileScratch || v.Origin == facts.FileCreated:
			c.Side, c.Confidence = diagnosis.UnknownSide, diagnosis.Possible
		}
		v.Report(c.Sighting)
	}),
}

var checksumMismatch = diagnosis.Check{
	For: condition.ChecksumMismatch,
	Run: onVerification(func(v verified) {
		sum := v.Checksum
		if !sum.Mismatch() {
			return
		}
		kind, how := sum.Algorithm+" checksum", "again"
		if len(sum.AlsoTried) > 0 {
			kind, how = "checksum", "again with the program that made it, most likely"
		}
		f := diagnosis.Sighting{
			Title: fmt.Sprintf("%s does not match its %s", v.File, kind), Side: v.storageSide(), Evidence: v.checksumEvidence(),
			Fix: []string{
				fmt.Sprintf("%s, take the checksum %s:  %s %s",
					v.onStorageHost(), how, digest.Command(sum.Algorithm), v.atStorage(v.File)),
				"If it is wrong there too, restore the file from a good copy; cmp -l shows where they differ",
				v.lookAtTheDisk(),
			},
		}
		switch {
		case v.Pattern && len(v.Faults) == 0:
			f.Explanation = "Every byte of this pattern file is as it was written, so the checksum belongs to another file."
			f.Side, f.Fix = diagnosis.UnknownSide, []string{"Leave --checksum out: a pattern file needs none"}
		case v.local():
			f.Explanation = "No NFS was involved in reading it. Either the file is damaged, or the checksum is of another version of it."
			f.Fix = f.Fix[1:]
			f.Fix[0] = "Restore the file from a good copy; cmp -l shows where they differ"
		case sum.OverTCP == sum.Got:
			f.Title += ", and the server holds the same wrong bytes"
		default:
			f.Side, f.Confidence = diagnosis.UnknownSide, diagnosis.Possible
			f.Explanation = "The file may be damaged on the server, or go wrong on its way here, or the checksum may be of another version of it. " +
				"If the checksum is right on the server, the fault is in NFS or RDMA."
		}
		if list := v.List; list != nil && list.Wrong > 1 {
			f.Title += fmt.Sprintf("; %s of the %s listed files are wrong",
				units.Count(list.Wrong), units.Count(list.Entries))
		}
		v.Report(f)
	}),
}

func (v verified) checksumEvidence() []facts.Source {
	sum := v.Checksum
	evidence := []facts.Source{line("expected %s: %s", sum.Algorithm, sum.Want), line("as read: %s", sum.Got)}
	if len(sum.AlsoTried) > 0 {
		evidence = append(evidence, line("nor is it the file's %s", strings.Join(sum.AlsoTried, ", ")))
	}
	if overTCP := cmp.Or(sum.OverTCP, sum.NotCompared); overTCP != "" {
		evidence = append(evidence, line("own client over TCP: %s", overTCP))
	}
	return evidence
}

var full = diagnosis.Check{
	For: condition.DataFull,
	Run: onVerification(func(v verified) {
		shortage := v.Shortage
		if shortage == nil {
			return
		}
		there := v.atStorage(v.Target.Name)
		f := diagnosis.Sighting{
			Title: fmt.Sprintf("The file system of %s is full: %s of %s are free", v.Target.Name, units.About(shortage.Available), units.About(shortage.Total)),
			Side:  v.storageSide(), Evidence: []facts.Source{line("statfs: %s available", units.Bytes(shortage.Available))},
			Fix: []string{v.onStorageHost() + ", free some space or enlarge the file system; see what fills it:  du -xh --max-depth=2 " + there + " | sort -h | tail"},
		}
		switch {
		case shortage.Errno == errnoQuota:
			f.Title = fmt.Sprintf("This user's quota on %s is full", v.Target.Name)
			f.Severity, f.Fix = diagnosis.Warning, []string{"Remove some files, or have the quota raised; see it with:  quota -s"}
		case shortage.NoInodes:
			f.Title = fmt.Sprintf("The file system of %s is full: it has no free inode", v.Target.Name)
			f.Explanation = "Existing files can be read and written, but no new one can be made."
			f.Fix = []string{v.onStorageHost() + ", remove files; see where the most are:  du -x --inodes " + there + " | sort -n | tail"}
		case shortage.Errno != 0:
			f.Title = fmt.Sprintf("The file system of %s has no space for a write, though it reports %s free", v.Target.Name, units.About(shortage.Available))
		}
		if shortage.Errno != 0 {
			f.Evidence = append(f.Evidence, line("writing: %s", errnoName(shortage.Errno)))
		}
		v.Report(f)
	}),
}
