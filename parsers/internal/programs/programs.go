// Package programs lists the parsers of RDMA and network programs' output.
package programs

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/runs"
)

// Formats returns the formats of all the programs.
func Formats() []parse.Format {
	return []parse.Format{runs.Format()}
}
