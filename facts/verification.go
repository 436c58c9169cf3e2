package facts

import (
	"slices"
	"time"
)

// Verification is what reading a file back showed. It never holds a file's content.
// Durations are in nanoseconds.
type Verification struct {
	// Finished is false in partial results, as a worker that was killed leaves them.
	Finished bool `json:"finished"`
	// NotRun says why no file was read, and BadInput what is wrong with the paths or the checksum given.
	NotRun   string `json:"not_run,omitempty"`
	BadInput string `json:"bad_input,omitempty"`
	// Stopped says why the reading ended early.
	Stopped Stop `json:"stopped,omitempty"`
	// Progress is what the verification is busy with.
	Progress Progress `json:"progress,omitzero"`

	File   string     `json:"file,omitempty" redact:"file"`
	Origin FileOrigin `json:"origin,omitempty"`
	Size   int64      `json:"size,omitempty"`
	// Pattern says that the file is a pattern file, so that every byte of it is known.
	Pattern bool `json:"pattern,omitempty"`
	// Changed says that the file was modified meanwhile, which voids every comparison of its bytes.
	Changed bool `json:"changed,omitempty"`
	// NoScratch says why no scratch file was written.
	NoScratch string `json:"no_scratch,omitempty"`
	// Denial is the last permission that the mount refused.
	Denial *Denial `json:"denial,omitempty"`
	// Unmapped is set when the path that was given has an owner whom this host cannot map.
	Unmapped *UnmappedOwner `json:"unmapped,omitempty"`
	// LeftFile is a file of ours that could not be removed, or whose creation never returned.
	LeftFile string `json:"left_file,omitempty" redact:"file"`
	// Shortage is set when there was no room to write.
	Shortage *Shortage `json:"shortage,omitempty"`
	// RoomFor is how many bytes were written before the space or a quota ran short. They were given back.
	RoomFor int64 `json:"room_for,omitempty"`
	// Unanswered is an earlier run's write to the same server, because of which this run wrote nothing.
	Unanswered *UnansweredWrite `json:"unanswered,omitempty"`
	// Digest is the SHA-256 of what was written to a created file.
	Digest string `json:"digest,omitempty"`

	// Ladder lists the transfers of rising size, in their order.
	Ladder []Operation `json:"ladder,omitempty"`
	// Rereads were made before all else, where the server's cache could not know of them.
	Rereads []Reread `json:"rereads,omitempty"`
	// Unproven says why the mount carried sizes that the built-in client had not carried first.
	Unproven string `json:"unproven,omitempty"`
	// SizeLimit is set when transfers were kept below rsize or wsize, as the path had proven no more.
	SizeLimit int `json:"size_limit,omitempty"`
	// Cached says that reads may have come from the page cache.
	Cached bool `json:"cached,omitempty"`

	// BytesRead is how much of the file was read, each byte counted once.
	BytesRead    int64 `json:"bytes_read,omitempty"`
	BytesWritten int64 `json:"bytes_written,omitempty"`
	// ReadRate is that of the sequential read, in bytes a second.
	ReadRate float64   `json:"read_rate,omitempty"`
	Slowest  Operation `json:"slowest,omitzero"`
	// CrossChecked is how many bytes of a file of unknown content the built-in client read alike.
	CrossChecked int64     `json:"cross_checked,omitempty"`
	Checksum     *Checksum `json:"checksum,omitempty"`
	// List is set when every file of a checksum list was to be checked. The other fields then tell of the
	// first file that went wrong or, if none did, of the directory as a whole.
	List *ListCheck `json:"list,omitempty"`

	Faults []ReadFault `json:"faults,omitempty"`
	// Failed is a call whose error ended the verification.
	Failed *Operation `json:"failed,omitempty"`
	Hang   *Hang      `json:"hang,omitempty"`
	// Overdue is a call that was still out when the time ran out: unusually late, but too young to count as hung.
	Overdue *Operation `json:"overdue,omitempty"`

	// MountChanges is how far the counters of the mount, and the sums over its connections, rose meanwhile.
	// PortChanges is the same for the error counters of its port. Both count other programs too.
	MountChanges Counters `json:"mount_changes,omitempty"`
	PortChanges  Counters `json:"port_changes,omitempty"`
}

// Passed reports whether data was read, and nothing failed.
func (v *Verification) Passed() bool {
	return v.BytesRead > 0 && v.Hang == nil && v.Overdue == nil && v.Failed == nil && len(v.Faults) == 0 &&
		!v.Checksum.Mismatch()
}

// Undecided says why a verification that found no fault does not answer what it was asked, and what to do next.
// Both are empty if it does.
func (v *Verification) Undecided() (why, next string) {
	switch {
	case v.Stopped == StopInterrupted:
		return "The verification was interrupted", "Run it again, to its end"
	case !v.Finished:
		return "The verification did not finish", "Run it again. If diagnose ran out of time, give it a longer --timeout"
	case v.Stopped == StopOutOfTime && v.BytesRead == 0:
		return "The time ran out before anything was read", "Run it again with a longer --timeout"
	case v.Overdue != nil:
		return "The time ran out while a call on the mount was overdue",
			"Run it again with a longer --timeout, to see whether it hangs"
	case v.Origin == FileGiven && v.NotRun != "":
		return "The file was not read: " + v.NotRun, "Mend that, and run it again"
	case v.Checksum != nil && v.Checksum.NotLoaded != "":
		return "The file of checksums could not be read: " + v.Checksum.NotLoaded,
			"Give --checksum a copy on a local disk, or the digest itself"
	case v.Checksum != nil && v.Changed:
		return "The file changed while it was read, so its checksum says nothing",
			"Run it again when nothing writes to the file"
	case v.Checksum != nil && v.Checksum.Got == "":
		return "The file was not read to its end, so its checksum was not compared",
			"Check it with the verify command, which has no deadline"
	}
	return "", ""
}

// Deferred reports whether the call that hung was answered all along, with a request to try again later.
func (v *Verification) Deferred() bool {
	// A client repeats a call that the server puts off, at first ten times a second.
	const repeats = 3
	hang := v.Hang
	return hang != nil && hang.Errno == 0 && hang.TCP.Outcome != ReadFailed &&
		v.MountChanges[hang.Call.NFSOperation()+".errors"] >= repeats
}

// HasWrongBytes reports whether a read returned other bytes than it should have.
func (v *Verification) HasWrongBytes() bool {
	return slices.ContainsFunc(v.Faults, func(f ReadFault) bool { return f.Errno == 0 })
}

// Stop is a reason to end a verification early.
type Stop string

// The reasons.
const (
	StopOutOfTime   Stop = "out of time"
	StopInterrupted Stop = "interrupted"
	StopManyFaults  Stop = "too many faults"
)

// FileOrigin says how a verification came by its file.
type FileOrigin string

// The origins.
const (
	FileScratch FileOrigin = "scratch" // written for the run, and removed
	FileCreated FileOrigin = "created" // written and kept
	FileGiven   FileOrigin = "given"
	FileFound   FileOrigin = "found"
)

// Progress is the state of a verification under way. Total is 0 for an activity of unknown length.
type Progress struct {
	Activity string `json:"activity"`
	Done     int64  `json:"done,omitempty"`
	Total    int64  `json:"total,omitempty"`
}

// Shortage describes a file system with no room for a file.
type Shortage struct {
	// Total and Available are in bytes, as statfs gave them.
	Total     int64 `json:"total"`
	Available int64 `json:"available"`
	NoInodes  bool  `json:"no_inodes,omitempty"`
	// Errno is ENOSPC or EDQUOT, if a write was tried.
	Errno int `json:"errno,omitempty"`
}

// Call is a kind of system call.
type Call string

// The calls.
const (
	CallStatfs Call = "statfs"
	CallStat   Call = "stat"
	CallList   Call = "list"
	CallOpen   Call = "open"
	CallCreate Call = "create"
	CallWrite  Call = "write"
	CallRead   Call = "read"
	CallClose  Call = "close"
	CallRemove Call = "remove"
)

// Modifies reports whether the call changes the file system.
func (c Call) Modifies() bool { return c == CallCreate || c == CallWrite || c == CallRemove }

// NFSOperation names the operation that a server may put off for this call, if there is one.
func (c Call) NFSOperation() string {
	return map[Call]string{CallOpen: "OPEN", CallCreate: "OPEN", CallRead: "READ", CallWrite: "WRITE"}[c]
}

// UnansweredWrite is a call of an earlier run that changes a file system, and is not known to have been answered.
type UnansweredWrite struct {
	Call Call   `json:"call"`
	File string `json:"file" redact:"file"`
	// MountPoint and Export are empty for a local file system.
	MountPoint string        `json:"mount_point,omitempty" redact:"place"`
	Export     string        `json:"export,omitempty" redact:"place"`
	Waited     time.Duration `json:"waited"`
	// InFlight says that the mount's counters show the kernel to be waiting still.
	InFlight bool `json:"in_flight,omitempty"`
	// Record is the file that remembers the call.
	Record string `json:"record" redact:"place"`
}

// ListCheck counts the entries of a checksum list. Those that no count covers were not reached.
type ListCheck struct {
	File    string `json:"file" redact:"file"`
	Entries int    `json:"entries"`
	Matched int    `json:"matched"`
	// Wrong files have another digest or gave an error, and Unread ones could not be opened.
	Wrong  int   `json:"wrong,omitempty"`
	Unread int   `json:"unread,omitempty"`
	Bytes  int64 `json:"bytes,omitempty"`
	// WrongFiles and UnreadFiles name the first thousand of each.
	WrongFiles  []string     `json:"wrong_files,omitempty" redact:"place"`
	UnreadFiles []UnreadFile `json:"unread_files,omitempty"`
	// BadLines counts the lines that are neither an entry nor a comment.
	BadLines     int `json:"bad_lines,omitempty"`
	FirstBadLine int `json:"first_bad_line,omitempty"`
}

// UnreadFile is a listed file that was not checked.
type UnreadFile struct {
	Path   string `json:"path" redact:"place"`
	Reason string `json:"reason"`
}

// Operation is one system call on the file system under test.
type Operation struct {
	Call Call `json:"call"`
	// Path is empty for a transfer of the verification's own File.
	Path   string `json:"path,omitempty" redact:"file"`
	Offset int64  `json:"offset,omitempty"`
	Length int    `json:"length,omitempty"`
	// Buffered says that a read went through the page cache, which was emptied first.
	Buffered bool          `json:"buffered,omitempty"`
	Took     time.Duration `json:"took"`
	Errno    int           `json:"errno,omitempty"`
	// WrongBytes marks a read that succeeded with other bytes than it should have.
	WrongBytes bool `json:"wrong_bytes,omitempty"`
}

// Hang is a call that did not return in time, or that a soft mount gave up with Errno.
type Hang struct {
	Operation
	// TCP and RDMA are the built-in client's tries afterwards: the same read, or for another call a look at the export.
	TCP  Reading `json:"tcp,omitzero"`
	RDMA Reading `json:"rdma,omitzero"`
}

// Checksum compares a file with a digest that was known beforehand. Digests are in hexadecimal.
type Checksum struct {
	Algorithm string `json:"algorithm,omitempty"`
	Want      string `json:"want,omitempty"`
	// Got is empty unless the whole file was read.
	Got string `json:"got,omitempty"`
	// AlsoTried names the other algorithms of the digest's length, none of which matched either.
	AlsoTried []string `json:"also_tried,omitempty"`
	// NotLoaded is the error that the mount gave for the file of checksums.
	NotLoaded string `json:"not_loaded,omitempty"`
	// OverTCP is the built-in client's digest, taken after a mismatch. NotCompared says why there is none.
	OverTCP     string `json:"over_tcp,omitempty"`
	NotCompared string `json:"not_compared,omitempty"`
}

// Mismatch reports whether the whole file was read, and has another digest. c may be nil.
func (c *Checksum) Mismatch() bool { return c != nil && c.Got != "" && c.Got != c.Want }
