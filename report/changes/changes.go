// Package changes lists what differs between two runs, on one host or on a good and a bad one. It reads
// nothing and prints nothing.
package changes

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/traits"
)

// Schema is the version of a comparison's JSON form. Fields may be added without changing it.
const Schema = 1

// Comparison is the outcome for two runs.
type Comparison struct {
	Schema  int    `json:"schema"`
	Version string `json:"version,omitempty"`
	// Status is ok if nothing differs, fault if a fault is new, and otherwise warning.
	Status  diagnosis.Status `json:"status"`
	Summary string           `json:"summary"`
	Before  Run              `json:"before"`
	After   Run              `json:"after"`
	// Changes has those of the set-up, the likeliest to matter first, then the speeds, then the findings.
	Changes []Change `json:"changes"`
	// Notes say what could not be compared.
	Notes []string `json:"notes"`
}

// Run is one side of a comparison.
type Run struct {
	// Source is for the caller to fill in.
	Source  string            `json:"source,omitempty"`
	Host    string            `json:"host,omitempty"`
	Time    time.Time         `json:"time,omitzero"`
	Verdict diagnosis.Verdict `json:"verdict"`
}

// Kind is the sort of thing that changed.
type Kind string

// The kinds.
const (
	Setup   Kind = "setup"
	Speed   Kind = "speed"
	Finding Kind = "finding"
)

// Change is one thing that differs.
type Change struct {
	Kind Kind `json:"kind"`
	// What is a trait's name, a speed's or a finding's code, and Of the model, mount or export that it belongs to.
	What string `json:"what"`
	Of   string `json:"of,omitempty"`
	// Before and After are a finding's severities, and empty where it is absent.
	Before string `json:"before"`
	After  string `json:"after"`
	// Remark is a finding's title, or the ratio of two speeds.
	Remark string `json:"remark,omitempty"`
	// Worse marks a change that can hurt by itself, unlike a new kernel.
	Worse bool `json:"worse"`

	layer diagnosis.Layer
}

// Subject writes "firmware of MT4123".
func (c Change) Subject() string { return traits.Describe(c.What, c.Of) }

// errNothingInCommon is the outcome for two runs that cannot be said to be alike, or to differ.
var errNothingInCommon = errors.New("the two runs show no setting, speed or layer in common, so nothing can be compared")

// pair is a comparison in the making.
type pair struct {
	before, after *diagnosis.Report
	// renamed maps the first run's one mount to the second's, if they have different names.
	renamed map[string]string
	// disguised says that a name in one run cannot be matched with the other's.
	disguised bool
	// compared counts what both runs show.
	compared int
	notes    []string
}

// Between compares two reports.
func Between(before, after *diagnosis.Report) (*Comparison, error) {
	p := &pair{before: before, after: after, notes: []string{}}
	p.matchNames()
	found := slices.Concat(p.setup(), p.speeds(), p.findings())
	if p.compared == 0 {
		return nil, errNothingInCommon
	}
	if p.oneHost() && after.Time.Before(before.Time) && !after.Time.IsZero() {
		p.notes = append(p.notes, "The second run is the older one")
	}
	c := &Comparison{
		Schema: Schema, Changes: append([]Change{}, found...), Notes: p.notes,
		Before: Run{Host: before.Host, Time: before.Time, Verdict: before.Verdict},
		After:  Run{Host: after.Host, Time: after.Time, Verdict: after.Verdict},
	}
	c.Status, c.Summary = conclude(found)
	return c, nil
}

func (p *pair) oneHost() bool {
	return p.before.Host != "" && strings.EqualFold(p.before.Host, p.after.Host) && !p.disguised
}

func conclude(found []Change) (diagnosis.Status, string) {
	if len(found) == 0 {
		return diagnosis.StatusOK, "Nothing differs in what both runs show"
	}
	status := diagnosis.StatusWarning
	counts := map[Kind]int{}
	for _, c := range found {
		counts[c.Kind]++
		if c.Kind == Finding && c.After == string(diagnosis.Fault) {
			status = diagnosis.StatusFault
		}
	}
	var parts []string
	for _, kind := range []Kind{Setup, Speed, Finding} {
		if counts[kind] > 0 {
			noun := cmp.Or(map[Kind]string{Setup: "setting"}[kind], string(kind))
			parts = append(parts, units.Plural(counts[kind], noun))
		}
	}
	summary := diagnosis.List(parts) + " changed"
	if first := found[0]; first.Kind == Setup && len(found) > 1 {
		summary += "; look first at the " + first.Subject()
	}
	return status, summary
}
