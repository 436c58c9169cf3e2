// Package codes decodes the numbers that RDMA and NFS software prints. The numbers are Linux's,
// whatever system reads the log.
package codes

import "fmt"

// Entry is one decoded number.
type Entry struct {
	Number int
	// Name is the constant without its prefix, such as RETRY_EXC_ERR, and empty for an unknown number.
	Name string
	// Text is its meaning, and Cause what usually lies behind it.
	Text  string
	Cause string
}

// String writes "12 (RETRY_EXC_ERR: transport retry counter exceeded)".
func (e Entry) String() string {
	if e.Name == "" {
		return fmt.Sprintf("%d (unknown)", e.Number)
	}
	return fmt.Sprintf("%d (%s: %s)", e.Number, e.Name, e.Text)
}

// Table is one kind of number.
type Table struct {
	// Key names the table on the command line.
	Key     string
	Title   string
	Entries []Entry
}

// Lookup decodes a number.
func (t Table) Lookup(number int) Entry {
	for _, e := range t.Entries {
		if e.Number == number {
			return e
		}
	}
	return Entry{Number: number, Text: "unknown"}
}

// Named finds the entry of a constant's name.
func (t Table) Named(name string) (Entry, bool) {
	for _, e := range t.Entries {
		if e.Name == name {
			return e, true
		}
	}
	return Entry{}, false
}

// Tables returns every table.
func Tables() []Table {
	return []Table{Completions, CMEvents, Rejects, Errnos, NFSStatuses, AsyncEvents, HealthSyndromes, VendorSyndromes}
}

// Completion decodes a work completion's status.
func Completion(status int) Entry { return Completions.Lookup(status) }

// CMEvent decodes an event of the RDMA connection manager.
func CMEvent(event int) Entry { return CMEvents.Lookup(event) }

// Reject decodes the reason of an InfiniBand or RoCE reject.
func Reject(reason int) Entry { return Rejects.Lookup(reason) }

// Errno decodes an error number of either sign.
func Errno(errno int) Entry { return Errnos.Lookup(max(errno, -errno)) }

// NFSStatus decodes the status in an NFSv3 or NFSv4 reply.
func NFSStatus(status int) Entry { return NFSStatuses.Lookup(status) }
