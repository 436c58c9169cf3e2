// Package render writes a report in each output format. It judges nothing.
package render

import (
	"encoding/json"
	"io"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// Options adjusts the formats that are meant for people.
type Options struct {
	// Verbose adds every check, and all the evidence.
	Verbose bool
	// Marks uses ✓ and ✗ in place of words, and Colour uses the terminal's colours.
	Marks  bool
	Colour bool
	// Width is the terminal's, and 0 leaves lines unwrapped.
	Width int
}

// Format is one way to write a report.
type Format struct {
	Name  string
	Write func(io.Writer, *diagnosis.Report, Options) error
}

// Formats returns every format, the default first.
func Formats() []Format {
	return []Format{
		{"text", Text},
		{"json", JSON},
		{"markdown", Markdown},
		{"html", htmlReport},
		{"prometheus", Prometheus},
		{"nagios", nagios},
	}
}

// JSON writes the whole report for programs.
func JSON(w io.Writer, r *diagnosis.Report, _ Options) error { return writeJSON(w, r) }

// JSONLine writes a value on one line.
func JSONLine(w io.Writer, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, escapeInvisibleInJSON(string(encoded))+"\n")
	return err
}

func writeJSON(w io.Writer, value any) error {
	encoded, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, escapeInvisibleInJSON(string(encoded))+"\n")
	return err
}
