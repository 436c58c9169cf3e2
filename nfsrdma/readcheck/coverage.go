package readcheck

import (
	"cmp"
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

func (v verified) checkLeftFile() {
	if v.LeftFile != "" {
		v.report(diagnosis.Sighting{
			Title: "The test file " + v.LeftFile + " may be left behind", Names: diagnosis.Names{"file": v.LeftFile},
		})
	}
}

// checkCoverage gives the data layer its line: how much was read, and what that cannot show.
func (v verified) checkCoverage() {
	v.showLadder()
	v.showFaults()
	v.measure()
	v.showList()
	v.showDigest()
	if !v.Passed() {
		v.skipUnread()
		return
	}
	if v.BytesRead < min(v.Size, wellSized) {
		v.Skip("only %s of %s were read", units.About(v.BytesRead), units.About(v.Size))
		v.skipUntested()
		return
	}
	v.vouch()
	v.skipUntested()
	if !v.Pattern && v.Checksum == nil && v.List == nil {
		v.report(diagnosis.Sighting{
			Title: fmt.Sprintf("Without a checksum, damage that the server holds in %s would go unnoticed", v.File),
		})
	}
}

func (v verified) skipUnread() {
	switch {
	case v.NotRun != "" || v.BadInput != "":
		v.Skip("%s", cmp.Or(v.NotRun, v.BadInput))
	case v.List != nil && v.List.Matched == v.List.Entries:
		v.Vouch("the %s listed files are empty, as their checksums say", units.Count(v.List.Entries))
	case v.Hang != nil && v.BytesRead > 0:
		v.Skip("the mount hung after %s were read", units.About(v.BytesRead))
	case v.Hang != nil:
		v.Skip("the mount hangs")
	case v.Overdue != nil:
		v.Skip("%s had no answer in %s, when the time ran out",
			describeCall(*v.Overdue), units.Duration(v.Overdue.Took))
	case v.Failed != nil:
		v.Skip("%s fails", describeCall(*v.Failed))
	case len(v.Faults) > 0 || v.Checksum.Mismatch():
		v.Skip("reading %s went wrong", v.fileName())
	case v.List != nil:
		v.Skip("nothing was read of the listed files")
	default:
		v.Skip("nothing was read: %s", cmp.Or(v.Stopped, "the verification did not finish"))
	}
}

func (v verified) vouch() {
	amount := units.About(v.BytesRead)
	if v.BytesRead < v.Size {
		amount += " of " + units.About(v.Size)
	}
	switch {
	case v.List != nil:
		amount = fmt.Sprintf("%s of %s listed files match their checksums, %s",
			units.Count(v.List.Matched), units.Count(v.List.Entries), amount)
	case v.Origin == facts.FileScratch:
		amount += " written and read back intact"
	case v.Origin == facts.FileCreated:
		amount += " written to " + v.File + " and read back intact"
	case v.Checksum != nil && v.Checksum.Got != "":
		amount = fmt.Sprintf("%s matches its %s checksum, %s", v.File, v.Checksum.Algorithm, amount)
	case v.Pattern && !v.Changed:
		amount += " of the pattern file " + v.File + " intact"
	default:
		amount += " of " + v.File + " readable"
	}
	chunks := v.MountChanges["write_chunk_count"]
	if v.overRDMA() && chunks > 0 {
		amount += " over RDMA"
		v.Clear("the mount's count of RDMA Write chunks rose by %s while it read", units.Count(chunks))
	}
	if v.ReadRate > 0 && v.BytesRead >= wellSized {
		amount += ", " + units.ByteRate(v.ReadRate)
	}
	switch {
	case !v.compared() && (v.Checksum != nil || v.Pattern || v.List != nil):
		amount += "; its bytes were not compared"
	case !v.compared():
		amount += "; no checksum to compare it with"
	case !v.local():
		amount += "; the server's cache may have answered for its disk"
	}
	v.Vouch("%s", amount)
	if v.CrossChecked > 0 {
		v.Clear("the built-in client read the same %s over TCP", units.Bytes(v.CrossChecked))
	}
	if v.Unproven != "" {
		v.Clear("the mount tried the rising sizes without the built-in client ahead of it: %s", v.Unproven)
	}
}

// wellSized is the least that tests large reads, and gives a rate some meaning.
const wellSized = 64 << 10

// skipUntested names the limits of a verification that passed.
func (v verified) skipUntested() {
	if v.NoScratch != "" {
		v.Skip("writing was not tested, as %s", v.NoScratch)
	}
	if v.RoomFor > 0 && v.NoScratch == "" {
		v.Clear("the free space or the quota had room for only %s, so less was written", units.About(v.RoomFor))
	}
	if v.Size < wellSized && v.List == nil && v.Origin != facts.FileCreated {
		v.Skip("large reads were not tested, as the file is small; name a larger one with --file")
	}
	if v.SizeLimit > 0 {
		v.Skip("transfers above %s were not tried, as the path is too slow to prove them", units.Exact(v.SizeLimit))
	}
	if v.Cached && v.local() {
		v.Skip("this file system has no direct I/O, so reads may have come from memory")
	} else if v.Cached {
		v.Skip("buffered reads came from a cache that could not be emptied")
	}
	switch {
	case v.Changed:
		v.Skip("the bytes were not compared, as the file changed meanwhile")
	case v.List == nil && v.Origin == facts.FileGiven && v.Stopped == facts.StopOutOfTime &&
		(v.BytesRead < v.Size || v.Checksum != nil && v.Checksum.Got == ""):
		arguments := diagnosis.Shell(v.File)
		if v.Checksum != nil && v.Checksum.Want != "" {
			arguments += " --checksum " + diagnosis.Shell(v.Checksum.Want)
		}
		v.Skip("the time ran out; read it all with:  nfsrdma-doctor verify %s", arguments)
	case v.Stopped == facts.StopInterrupted:
		v.Skip("the rest, as the run was interrupted")
	}
}

func (v verified) measure() {
	if v.BytesRead == 0 {
		return
	}
	v.Measure("verified_bytes", float64(v.BytesRead), nil)
	if v.ReadRate > 0 {
		v.Measure("read_bytes_per_second", v.ReadRate, nil)
	}
}

func (v verified) showLadder() {
	table := diagnosis.Table{Title: "Transfers of rising size, by the kernel", Detail: true}
	table.Columns = []string{"size", "call", "offset", "time", "result"}
	add := func(step facts.Operation, result string) {
		table.Rows = append(table.Rows, []string{
			units.Exact(step.Length), transferKind(step), units.Count(step.Offset), units.Duration(step.Took), result,
		})
	}
	for _, step := range v.Ladder {
		switch {
		case step.Errno != 0:
			add(step, errnoName(step.Errno))
		case step.WrongBytes:
			add(step, "wrong bytes")
		default:
			add(step, "ok")
		}
	}
	if v.Hang != nil && v.Hang.Path == "" {
		add(v.Hang.Operation, "hung")
	}
	if len(table.Rows) > 0 {
		v.Show(table)
	}
}
