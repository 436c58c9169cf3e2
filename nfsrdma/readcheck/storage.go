package readcheck

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/digest"
)

func (v verified) checkChecksum() {
	sum := v.Checksum
	if !sum.Mismatch() {
		return
	}
	kind := sum.Algorithm + " checksum"
	if len(sum.AlsoTried) > 0 {
		kind = "checksum"
	}
	f := diagnosis.Sighting{
		Title: fmt.Sprintf("%s does not match its %s", v.File, kind), Evidence: v.checksumEvidence(),
		Names: diagnosis.Names{"digest_command": strings.Fields(digest.Command(sum.Algorithm))},
	}
	switch {
	case v.Pattern && len(v.Faults) == 0:
		f.Condition = condition.ChecksumOfOtherFile
	case v.local():
		f.Side, f.Detail = v.storageSide(), noNFS
	case sum.OverTCP == sum.Got:
		f.Title += ", and the server holds the same wrong bytes"
		f.Detail = "A read over TCP gives the same digest as the mount, so RDMA is not at fault."
	default:
		f.Side, f.Confidence = diagnosis.UnknownSide, diagnosis.Possible
		f.Detail = "If the checksum is right on the server, the bytes go wrong on their way, in NFS or RDMA."
	}
	if list := v.List; list != nil && list.Wrong > 1 {
		f.Title += fmt.Sprintf("; %s of the %s listed files are wrong",
			units.Count(list.Wrong), units.Count(list.Entries))
	}
	v.report(f)
}

func (v verified) checksumEvidence() []facts.Source {
	sum := v.Checksum
	evidence := []facts.Source{line("expected %s: %s", sum.Algorithm, sum.Want), line("as read: %s", sum.Got)}
	if len(sum.AlsoTried) > 0 {
		evidence = append(evidence, line("nor is it the file's %s", strings.Join(sum.AlsoTried, ", ")))
	}
	if overTCP := cmp.Or(sum.OverTCP, sum.NotCompared); overTCP != "" {
		evidence = append(evidence, line("built-in client over TCP: %s", overTCP))
	}
	return evidence
}

func (v verified) checkSpace() {
	shortage := v.Shortage
	if shortage == nil {
		return
	}
	subject, free := "The file system of "+v.Target.Name, units.About(shortage.Available)
	f := diagnosis.Sighting{
		Title: fmt.Sprintf("%s is full: %s of %s are free", subject, free, units.About(shortage.Total)),
		Side:  v.storageSide(), Evidence: []facts.Source{line("statfs: %s available", units.Bytes(shortage.Available))},
	}
	switch {
	case shortage.Errno == errnoQuota:
		f.Condition = condition.OverQuota
		f.Title = fmt.Sprintf("This user's quota on %s is full", v.Target.Name)
	case shortage.NoInodes:
		f.Condition = condition.OutOfInodes
		f.Title = subject + " is full: it has no free inode"
	case shortage.Errno != 0:
		f.Title = fmt.Sprintf("%s has no space for a write, though it reports %s free", subject, free)
	}
	if shortage.Errno != 0 {
		f.Evidence = append(f.Evidence, line("writing: %s", errnoName(shortage.Errno)))
	}
	v.report(f)
}
