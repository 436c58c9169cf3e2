// Package bundle writes and reads the archive that --save leaves: a gzipped tar of the facts, the
// raw sources and the report. Only the facts are read back; the rest is for people.
package bundle

import (
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Format is the version of the document that this release writes. It reads every earlier one.
//
// A new field needs no new format. Renaming one, or changing its type or meaning, does: raise
// Format, and have Decode convert the older documents.
const Format = 1

// The members of the archive. The document comes first, so that a stream is known by its start.
const (
	folder = "nfsrdma-doctor-bundle"
	// DocumentName is the file that holds the facts.
	DocumentName = "nfsrdma-doctor-facts.json"
)

// Bundle is the document in a bundle.
type Bundle struct {
	// Format comes first, and its key marks the document for what it is.
	Format int `json:"nfsrdma_doctor_bundle"`
	// Version is that of the program that wrote it, and Command the one that was run, without arguments.
	Version string    `json:"version,omitempty"`
	Command string    `json:"command,omitempty"`
	Saved   time.Time `json:"saved,omitzero"`
	// Redaction is empty for real names. The names in two bundles agree if they have the same.
	Redaction string        `json:"redaction,omitempty"`
	Hosts     []*facts.Host `json:"hosts"`
}

// File is a member beside the document, named by its path below the archive's folder.
type File struct {
	Name    string
	Content []byte
}
