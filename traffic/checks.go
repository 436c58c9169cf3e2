package traffic

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/checks"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/toolruns"
)

// Checks returns the checks that judge [facts.Host.Traffic], and the runs of other test programs in [facts.Host.Tools].
func Checks() []diagnosis.Check { return slices.Concat(checks.All(), toolruns.Checks()) }
