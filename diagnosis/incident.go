package diagnosis

import "github.com/nfsrdma-doctor/nfsrdma-doctor/facts"

// Incident is a root cause and its consequences, at one time and on the hosts that it hit.
type Incident struct {
	// Code, Title, Severity and Host are those of the root cause.
	Code     string   `json:"code"`
	Title    string   `json:"title"`
	Severity Severity `json:"severity"`
	Host     string   `json:"host,omitempty"`
	// Start is the first sign of it. End is the recovery or the reboot if it is over, and else the last sign.
	Start facts.Moment `json:"start"`
	End   facts.Moment `json:"end"`
	// Hosts names those that showed it, the root cause's first. Text that names no host adds none.
	Hosts []string `json:"hosts"`
	// Over says that a recovery or a reboot was seen to end it. Otherwise it may or may not go on.
	Over bool `json:"over"`
	// Verdict marks the incident that the verdict is on.
	Verdict bool `json:"verdict,omitempty"`
	// Recurs says how this cause keeps coming back, such as "every night near 02:10" or "at every boot".
	Recurs string `json:"recurs,omitempty"`
	// Timeline is short, and in the order of time.
	Timeline []TimelineEntry `json:"timeline"`
}

// TimelineEntry is one thing that happened in an incident.
type TimelineEntry struct {
	At   facts.Moment `json:"at"`
	Host string       `json:"host,omitempty"`
	// MoreHosts counts the further hosts that showed the same, and that the timeline has no room for.
	MoreHosts int       `json:"more_hosts,omitempty"`
	Kind      EntryKind `json:"kind"`
	// Code is that of the finding that began or ended.
	Code string `json:"code"`
	Text string `json:"text"`
}

// EntryKind says what part an entry has in its incident.
type EntryKind string

// The kinds of entries.
const (
	EntryCause    EntryKind = "cause"
	EntryEffect   EntryKind = "effect"
	EntryRecovery EntryKind = "recovery"
	EntryReboot   EntryKind = "reboot"
)
