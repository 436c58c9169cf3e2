// Package filerule decides which of the users' files a run may read when nobody named one.
// The probe and the verification both search by it.
package filerule

import (
	"strings"
	"time"
)

// Description completes "a file that ...", for reports.
const Description = "is on disk, was read within the last day and is not being written"

const (
	// recent is relatime's day, less an hour for clocks that differ.
	recent = 23 * time.Hour
	// quiet is how long after the last write the writer may still hold the file open, under a lease.
	quiet = 10 * time.Minute
)

// File is what the attributes of a regular file say. Whatever a server leaves out is zero, and forbids the read.
type File struct {
	// Stored is how many bytes the file takes on disk.
	Size, Stored                int64
	Accessed, Modified, Changed time.Time
}

// Hidden reports whether a search passes over a file or directory of this name, such as a snapshot or a key.
func Hidden(name string) bool { return strings.HasPrefix(name, ".") }

// MayRead reports whether a read leaves the file as it is: it recalls nothing from tape, disturbs no writer,
// and under relatime, Linux's default, sets no new access time.
func (f File) MayRead(now time.Time) bool {
	// The stub of a file on tape may keep its first blocks.
	onDisk := f.Stored > 0 && f.Stored >= f.Size/2
	// relatime renews an access time that is a day old, or no later than the last change.
	keepsAccessTime := now.Sub(f.Accessed) < recent && f.Accessed.After(f.Modified) && f.Accessed.After(f.Changed)
	atRest := !f.Modified.IsZero() && now.Sub(f.Modified) >= quiet
	return onDisk && keepsAccessTime && atRest
}

// MayReadOnRequest is the rule for a user who has asked for some existing file to be read. It passes over
// only a file with next to no blocks: a sparse one tests little, and one on tape would be recalled.
func (f File) MayReadOnRequest() bool {
	const fitsInInode = 4096
	return f.Size <= fitsInInode || f.Stored >= f.Size/16
}
