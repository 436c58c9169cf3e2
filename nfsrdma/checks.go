package nfsrdma

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/mounts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/probecheck"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/readcheck"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/server"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/tracecheck"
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
