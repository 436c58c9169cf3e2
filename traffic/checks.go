package traffic

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/internal/checks"
)

// Checks returns the checks that judge [facts.Host.Traffic].
func Checks() []diagnosis.Check { return checks.All() }
