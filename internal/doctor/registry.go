// Package doctor holds the order of a run, and the list of all checks.
package doctor

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic"
)

// Checks returns every built-in check.
func Checks() []diagnosis.Check { return parsers.Rules{}.AddTo(checksOfFacts()) }

// checksOfFacts leaves out the checks that signatures of log messages make.
func checksOfFacts() []diagnosis.Check {
	return slices.Concat(
		stack.Checks(),
		traffic.Checks(),
		nfsrdma.Checks(),
		runChecks(),
	)
}
