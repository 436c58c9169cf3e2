package nfsrdma

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/mounts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/probecheck"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/readcheck"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/server"
)

// Checks returns the checks of mounts, servers, the probe and the read verification.
func Checks() []diagnosis.Check {
	return slices.Concat(
		probecheck.Checks(),
		mounts.Checks(),
		server.Checks(),
		readcheck.Checks(),
	)
}
