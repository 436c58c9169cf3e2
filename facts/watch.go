package facts

import "time"

// Watch is what a watch saw over time. The host that holds it is the sample that the verdict is on.
type Watch struct {
	// Started and Ended are the times of the first sample and of the last.
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended"`
	// LastStatus is that of the last sample's verdict.
	LastStatus string `json:"last_status" redact:"public"`
	// Changes holds the first and the last of the lines that were printed.
	Changes []Change `json:"changes,omitempty"`
	// Incidents holds the latest ones, the oldest first, and IncidentCount counts them all.
	Incidents     []WatchedIncident `json:"incidents,omitempty"`
	IncidentCount int               `json:"incident_count"`
}

// Change is one line that a watch printed.
type Change struct {
	Time time.Time `json:"time"`
	// Status is ok for the end of a trouble, and empty for what is only news.
	Status string `json:"status,omitempty" redact:"public"`
	// Code is that of the finding that began or ended, if the line is about one.
	Code string `json:"code,omitempty" redact:"code"`
	Text string `json:"text"`
}

// WatchedIncident is a stretch of time in which something was wrong.
type WatchedIncident struct {
	Start time.Time `json:"start"`
	// End is the first sample after it, and zero if it was not over.
	End time.Time `json:"end,omitzero"`
	// Status, Code and Title are those of the verdict on its worst sample.
	Status string `json:"status" redact:"public"`
	Code   string `json:"code,omitempty" redact:"code"`
	Title  string `json:"title"`
	// Changes holds the first and the last of its lines.
	Changes []Change `json:"changes,omitempty"`
	// Shown marks the incident whose worst sample is the host that holds the watch.
	Shown bool `json:"shown,omitempty"`
	// Sample is the worst sample of any other, as long as there was room for it.
	Sample *Host `json:"sample,omitempty"`
}
