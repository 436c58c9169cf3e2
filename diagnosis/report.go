package diagnosis

import (
	"encoding/json"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Schema is the version of a report's JSON form. Fields may be added without changing it.
const Schema = 1

// Report is the outcome of judging some facts.
type Report struct {
	Schema int `json:"schema"`
	// Version is that of the program that judged.
	Version string `json:"version,omitempty"`
	// Host names the one host that was judged, and Time is when it was observed, if it was live.
	Host string    `json:"host,omitempty"`
	Time time.Time `json:"time,omitzero"`
	// Notice is something to know before reading on, such as that the facts are a recording.
	Notice string `json:"notice,omitempty"`

	Verdict Verdict       `json:"verdict"`
	Targets []Target      `json:"targets,omitempty"`
	Layers  []LayerResult `json:"layers"`
	// Findings starts with the root cause and its consequences.
	Findings []Finding `json:"findings"`
	// Incidents are the troubles whose time is known, the earliest first.
	Incidents []Incident `json:"incidents,omitempty"`
	// NextSteps say how to go on with a new installation. Only a verdict of ok has them.
	NextSteps []Step `json:"next_steps,omitempty"`
	// Unseen lists what was asked about and not seen. With any, the verdict is never ok.
	Unseen       []Unseen      `json:"unseen,omitempty"`
	Checks       []CheckResult `json:"checks,omitempty"`
	Routes       []Route       `json:"routes,omitempty"`
	Tables       []Table       `json:"tables,omitempty"`
	Breakdowns   []Breakdown   `json:"breakdowns,omitempty"`
	Measurements []Measurement `json:"measurements,omitempty"`
	Traces       []Trace       `json:"traces,omitempty"`
	// Inventory describes the one host that was judged.
	Inventory Inventory `json:"inventory,omitzero"`

	// Facts are what was judged, for renderers that draw them.
	Facts []*facts.Host `json:"-"`
}

// Verdict is the report's one answer.
type Verdict struct {
	Status Status `json:"status"`
	// Layer and Code are empty, and null in JSON, when the status is ok or unknown.
	Layer      Layer      `json:"layer"`
	Side       Side       `json:"side"`
	Confidence Confidence `json:"confidence"`
	Code       Code       `json:"code"`
	Summary    string     `json:"summary"`
	// Host is where the root cause was seen.
	Host string `json:"host,omitempty"`
}

// Code refers to a condition's code. It is null in JSON when it refers to none.
type Code string

// MarshalJSON writes an empty code as null.
func (c Code) MarshalJSON() ([]byte, error) { return stringOrNull(string(c)) }

// MarshalJSON writes an empty layer as null.
func (l Layer) MarshalJSON() ([]byte, error) { return stringOrNull(string(l)) }

func stringOrNull(s string) ([]byte, error) {
	if s == "" {
		return []byte("null"), nil
	}
	return json.Marshal(s)
}

// Finding is a condition that holds, with the evidence for it.
type Finding struct {
	Code       string     `json:"code"`
	Layer      Layer      `json:"layer"`
	Severity   Severity   `json:"severity"`
	Side       Side       `json:"side"`
	Confidence Confidence `json:"confidence"`
	// Title says in one line what was seen, with this host's names and numbers.
	Title       string         `json:"title"`
	Explanation string         `json:"explanation"`
	Evidence    []facts.Source `json:"evidence"`
	// Fix has each of the Steps as one line.
	Fix   []string `json:"fix"`
	Steps []Step   `json:"steps,omitempty"`
	// CausedBy is the code of the root cause that explains this finding.
	CausedBy Code `json:"caused_by"`

	Host    string   `json:"host,omitempty"`
	Targets []string `json:"targets,omitempty"`
	// AlsoSeenOn names the clients that met this fault of their server.
	AlsoSeenOn []string `json:"also_seen_on,omitempty"`
	// Count, First and Last describe a message that repeats.
	Count int          `json:"count,omitempty"`
	First facts.Moment `json:"first,omitzero"`
	Last  facts.Moment `json:"last,omitzero"`
	// Suspicion marks evidence that may be history: a counter since boot, an old log line, a fault
	// that recovered. It is a warning at most, and explains only other suspicions.
	Suspicion bool `json:"suspicion,omitempty"`
	// Symptom marks a finding that names no cause.
	Symptom bool `json:"symptom,omitempty"`
	// Accepted and Runbook come from the site's Policy.
	Accepted string `json:"accepted,omitempty"`
	Runbook  string `json:"runbook,omitempty"`

	condition *Condition
	check     *Check
	scope
	// views are the findings of other checks that were folded into this one.
	views []*Finding
	// locates says that the title names a hop.
	locates bool
	// cause is the nearest finding that explains this one, and position its own place in the ranking.
	cause    *Finding
	position int

	// onset, lasts, ending and ifHarmful are the sighting's. hurts says that it was a fault while it held.
	onset            string
	ending           *Ending
	lasts, ifHarmful bool
	hurts            bool

	// The rest is set for a root only.
	consequences []*Finding
	span         *span
	// past says that a later incident has hurt, or a later run has looked again.
	past bool
	// shared marks a symptom of many clients, and ofOneClient the faults of single ones beside it.
	shared, ofOneClient bool
}

// Target describes a mount or an export that was judged.
type Target struct {
	Name string `json:"name"`
	Host string `json:"host,omitempty"`
	// Server is the server's address, or its name if that did not resolve.
	Server   string `json:"server,omitempty"`
	Export   string `json:"export,omitempty"`
	Version  string `json:"version,omitempty"`
	Protocol string `json:"protocol,omitempty"`
	// Path lists the hops from the route's interface to the server.
	Path []string `json:"path,omitempty"`
	// OtherPaths are those of a mount that uses several pairs of addresses.
	OtherPaths [][]string `json:"other_paths,omitempty"`
	// SameMounts are the mount points of the same export that were not tested again.
	SameMounts []string `json:"same_mounts,omitempty"`

	// rails names the rail of Path, and then those of OtherPaths.
	rails []string
}

// LayerResult is the state of one layer.
type LayerResult struct {
	Layer  Layer  `json:"layer"`
	Status Status `json:"status"`
	// Summary says what was seen, and Reason why the layer, or a part of it, was not checked.
	Summary string `json:"summary,omitempty"`
	Reason  string `json:"reason,omitempty"`
	// Consequence says that a cause in another layer explains all that is wrong in this one.
	Consequence bool `json:"consequence,omitempty"`
}

// CheckResult is a check that passed or was skipped.
type CheckResult struct {
	Code   string `json:"code"`
	Layer  Layer  `json:"layer"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Host   string `json:"host,omitempty"`
}

// Table holds results for people to read.
type Table struct {
	Title   string     `json:"title"`
	Columns []string   `json:"columns"`
	Rows    [][]string `json:"rows"`
	// Detail marks a table that a text report shows only when it is verbose.
	Detail bool `json:"detail,omitempty"`
	// OnTrouble makes it a detail unless the verdict is a warning or a fault.
	OnTrouble bool `json:"-"`

	Layer  Layer  `json:"layer"`
	Host   string `json:"host,omitempty"`
	Target string `json:"target,omitempty"`
}

// Measurement is a figure for programs to read.
type Measurement struct {
	Name   string            `json:"name"`
	Value  float64           `json:"value"`
	Labels map[string]string `json:"labels,omitempty"`
	Host   string            `json:"host,omitempty"`
	Target string            `json:"target,omitempty"`
}
