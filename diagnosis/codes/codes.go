// Package codes decodes the numbers that RDMA and NFS software prints. The numbers are Linux's,
// whatever system reads the log.
package codes

import (
	"fmt"
	"strconv"
	"strings"
)

// Entry is one decoded number.
type Entry struct {
	Number int `json:"number"`
	// Name is the constant without its prefix, such as RETRY_EXC_ERR, and empty for an unknown number.
	Name string `json:"name"`
	// Text is its meaning, and Cause what usually lies behind it.
	Text  string `json:"text"`
	Cause string `json:"cause,omitempty"`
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
	Key     string  `json:"key"`
	Title   string  `json:"title"`
	Entries []Entry `json:"entries"`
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

// constantPrefixes are what headers put before the names.
var constantPrefixes = []string{
	"IBV_WC_", "IB_WC_", "RDMA_CM_EVENT_", "IB_CM_REJ_", "IBV_EVENT_", "IB_EVENT_", "NFS4ERR_", "NFS3ERR_", "NFSERR_",
}

// Parse finds the entry of a number as a log or a person writes it: decimal of either sign,
// hexadecimal with 0x, or a constant's name.
func (t Table) Parse(text string) (Entry, bool) {
	text = strings.ToUpper(strings.TrimPrefix(text, "-"))
	base := 10
	if digits, ok := strings.CutPrefix(text, "0X"); ok {
		text, base = digits, 16
	}
	if number, err := strconv.ParseInt(text, base, 32); err == nil {
		e := t.Lookup(int(number))
		return e, e.Name != ""
	}
	for _, prefix := range constantPrefixes {
		text = strings.TrimPrefix(text, prefix)
	}
	return t.Named(text)
}

// Format writes a number as logs do.
func (t Table) Format(number int) string {
	if t.Key == HealthSyndromes.Key || t.Key == VendorSyndromes.Key {
		return fmt.Sprintf("%#x", number)
	}
	return strconv.Itoa(number)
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

// Status decodes the result of a traced call: an errno, or an NFS status that has none.
func Status(status int) Entry {
	const firstWithoutErrno = 10000
	if status >= firstWithoutErrno {
		return NFSStatus(status)
	}
	return Errno(status)
}
