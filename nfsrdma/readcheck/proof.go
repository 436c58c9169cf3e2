package readcheck

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// compared reports whether the bytes that were read were held against what they should be.
func (v verified) compared() bool {
	return !v.Changed && (v.Pattern || v.List != nil || v.Checksum != nil && v.Checksum.Got != "")
}

func (v verified) checkDiskCoverage() {
	if v.local() || !v.Passed() || !v.compared() {
		return
	}
	arguments := []string{v.asStored(v.File)}
	switch {
	case v.Origin == facts.FileScratch:
		arguments = []string{v.asStored(v.directory()), "--size", "1GiB"}
	case v.List != nil:
		arguments = append(arguments, "--checksum", v.asStored(v.List.File))
	case v.Digest != "":
		arguments = append(arguments, "--checksum", v.Digest)
	case v.Checksum != nil && v.Checksum.Want != "":
		arguments = append(arguments, "--checksum", v.Checksum.Want)
	}
	names := diagnosis.Names{"arguments": arguments}
	v.report(diagnosis.Sighting{
		// The command is in the title, since a brief report shows no more of a note.
		Title: fmt.Sprintf("To test the disk behind the cache of %s, run on the server:  %s",
			v.server(), names.FillCommand("nfsrdma-doctor verify {arguments}")),
		Side: diagnosis.Server, Names: names,
	})
}

// showDigest gives the checksum for a later check, since a wholly damaged pattern file is not recognised as one.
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

// showList names the listed files that are wrong or were not checked. An unchecked one makes the verdict unknown.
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
