// Package programs joins the parsers of RDMA and network programs' output.
package programs

import (
	"slices"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/adapters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/network"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/runs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/system"
)

// Formats returns the formats of all the programs. Readers share them, and so their compiled patterns.
var Formats = sync.OnceValue(func() []parse.Format {
	return slices.Concat(adapters.Formats(), system.Formats(), network.Formats(), []parse.Format{runs.Format()})
})
