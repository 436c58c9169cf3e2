package readcheck

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// compared reports whether the bytes that were read were held against what they should be.
func (v verified) compared() bool {
	return !v.Changed && (v.Pattern || v.List != nil || v.Checksum != nil && v.Checksum.Got != "")
}

var diskUntested = diagnosis.Check{
	For: condition.DiskUntested,
	Run: onVerification(func(v verified) {
		if v.local() || !v.Passed() || !v.compared() {
			return
		}
		there := v.atStorage(v.File)
		switch {
		case v.Origin == facts.FileScratch:
			there = v.atStorage(v.directory()) + " --size 1GiB"
		case v.List != nil:
			there += " --checksum " + v.atStorage(v.List.File)
		case v.Digest != "":
			there += " --checksum " + diagnosis.Shell(v.Digest)
		case v.Checksum != nil && v.Checksum.Want != "":
			there += " --checksum " + diagnosis.Shell(v.Checksum.Want)
		}
		// A brief report shows only a note's title.
		step := "run on the server:  nfsrdma-doctor verify " + there
		v.Report(diagnosis.Sighting{
			Title: fmt.Sprintf("To test the disk behind the cache of %s, %s", v.server(), step),
			Side:  diagnosis.Server, Fix: []string{capitalise(step)},
		})
	}),
}

// showDigest gives what a later check needs, since a pattern file that has lost all its sectors looks like any other.
func (v verified) showDigest() {
	if v.Digest == "" {
		return
	}
	command := fmt.Sprintf("nfsrdma-doctor verify %s --checksum %s", diagnosis.Shell(v.File), diagnosis.Shell(v.Digest))
	v.Show(diagnosis.Table{
		Title: "To check the file later, from any host", Columns: []string{"command, with the file's sha256"},
		Rows: [][]string{{command}},
	})
}

// showList names the listed files that are wrong or were not checked. Without the latter the question is not answered.
func (v verified) showList() {
	list := v.List
	if list == nil {
		return
	}
	table := diagnosis.Table{Title: "Listed files that did not pass", Columns: []string{"file", "result"}}
	for _, file := range list.WrongFiles {
		table.Rows = append(table.Rows, []string{file, "wrong"})
	}
	for _, file := range list.UnreadFiles {
		table.Rows = append(table.Rows, []string{file.Path, "not checked: " + file.Reason})
	}
	if failed := list.Wrong + list.Unread; failed > len(table.Rows) {
		table.Title += fmt.Sprintf(" (%s of %s)", units.Count(len(table.Rows)), units.Count(failed))
	}
	if len(table.Rows) > 0 {
		v.Show(table)
	}

	entries := units.Count(list.Entries)
	if len(list.UnreadFiles) > 0 {
		first := list.UnreadFiles[0]
		v.CannotTell(
			fmt.Sprintf("%s of %s listed files could not be checked; %s: %s",
				units.Count(list.Unread), entries, first.Path, first.Reason),
			"Give the directory that the list's names start from, as a user who may read them")
	}
	if left := list.Entries - list.Matched - list.Wrong - list.Unread; left > 0 {
		v.CannotTell(fmt.Sprintf("The run ended before %s of %s listed files were checked", units.Count(left), entries),
			"Check them with the verify command, which has no deadline")
	}
	if list.BadLines > 0 {
		v.CannotTell(
			fmt.Sprintf("Line %d of %s is no checksum that can be read (%s such in all)",
				list.FirstBadLine, list.File, units.Count(list.BadLines)),
			"Mend such lines, or start them with #")
	}
}
