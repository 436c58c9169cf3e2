package nfsrdma

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/mounts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/probecheck"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/readcheck"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/server"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/tracecheck"
)

// Checks returns the checks of mounts, servers, the probe, the read verification and traces.
func Checks() []diagnosis.Check {
	return slices.Concat(
		probecheck.Checks(),
		mounts.Checks(),
		server.Checks(),
		readcheck.Checks(),
		tracecheck.Checks(),
	)
}
