// Package fleet compares the reports of many hosts: which share a root cause, which is set up unlike
// the rest, and whether one server is behind it. It reads nothing and prints nothing.
package fleet

import (
	"encoding/json"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/hostlist"
)

// Roll is a fleet as its inputs show it.
type Roll struct {
	Members []Member
	// Notes are for the reader of the comparison.
	Notes []string
	// Incomplete says that there may be more hosts than Members.
	Incomplete bool
	// Now is what the age of a report counts from. If it is zero, reports are only compared with each other.
	Now time.Time
}

// Member is one host, with its report or with the reason that it has none.
type Member struct {
	// Name is unique in a fleet.
	Name string
	// Source is the file that the member was found in.
	Source  string
	Report  *diagnosis.Report
	Problem string
}

// Comparison is the outcome for a fleet. Each member is in exactly one of Groups and Missing.
type Comparison struct {
	Schema  int     `json:"schema"`
	Version string  `json:"version,omitempty"`
	Verdict Verdict `json:"verdict"`
	// Groups has the worst first, and among equals the largest.
	Groups      []Group      `json:"groups"`
	Missing     []Missing    `json:"missing"`
	Servers     []Server     `json:"servers"`
	Hops        []Hop        `json:"hops"`
	Differences []Difference `json:"differences"`
	Hosts       []Host       `json:"hosts"`
	Notes       []string     `json:"notes"`
}

// Verdict is the one answer for the whole fleet.
type Verdict struct {
	Status  diagnosis.Status `json:"status"`
	Summary string           `json:"summary"`
}

// Group is the hosts whose verdicts have one status and one code. Its words are those of one of them.
type Group struct {
	// Verdict.Host is the host that speaks for the group.
	diagnosis.Verdict
	Hosts       Hosts            `json:"hosts"`
	Explanation string           `json:"explanation,omitempty"`
	Fix         []string         `json:"fix,omitempty"`
	Steps       []diagnosis.Step `json:"steps,omitempty"`
	// Shared lists what all these hosts have and no sound host has, such as "firmware 20.31.1014".
	Shared []string `json:"shared,omitempty"`
	// Also lists the faults on these hosts that the root cause does not explain.
	Also []OtherFault `json:"also,omitempty"`
}

// OtherFault is a second root cause.
type OtherFault struct {
	Code  string `json:"code"`
	Hosts Hosts  `json:"hosts"`
}

// Missing is the hosts that have no report for one reason.
type Missing struct {
	Reason string `json:"reason"`
	Hosts  Hosts  `json:"hosts"`
}

// Server is a server that is the common factor of several hosts' trouble.
type Server struct {
	Address    string               `json:"address"`
	Confidence diagnosis.Confidence `json:"confidence"`
	Summary    string               `json:"summary"`
	// Hosts have trouble with it, and Unaffected use it with none.
	Hosts      Hosts `json:"hosts"`
	Unaffected Hosts `json:"unaffected"`
}

// Difference is something that is not the same on all the hosts that show it.
type Difference struct {
	Trait string `json:"trait"`
	// Of is the adapter's model or the mount point within which hosts were compared.
	Of string `json:"of,omitempty"`
	// Variants has the most common first.
	Variants []Variant `json:"variants"`
}

// Variant is one value of a trait.
type Variant struct {
	Value string `json:"value"`
	Hosts Hosts  `json:"hosts"`
	// Odd says that most hosts agree on another value, and few have this one.
	Odd bool `json:"odd"`
}

// Host is a member's own verdict.
type Host struct {
	Name    string           `json:"name"`
	Status  diagnosis.Status `json:"status"`
	Code    diagnosis.Code   `json:"code"`
	Summary string           `json:"summary"`
	Time    time.Time        `json:"time,omitzero"`
	Source  string           `json:"source,omitempty"`
}

// Hosts is a list of members' names.
type Hosts []string

// String folds the names, as in node[01-12].
func (h Hosts) String() string { return hostlist.Fold(h) }

// MarshalJSON writes no hosts as an empty list.
func (h Hosts) MarshalJSON() ([]byte, error) { return json.Marshal(append([]string{}, h...)) }
