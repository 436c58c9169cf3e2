package parsers

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/nfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/rpctrace"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/speeds"
)

// formats lists the kinds of text that are understood, apart from the log signatures.
func formats() []parse.Format {
	return slices.Concat(nfs.Formats(), speeds.Formats(), programs.Formats(), rpctrace.Formats())
}
