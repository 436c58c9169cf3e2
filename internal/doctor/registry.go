// Package doctor holds the list of all checks, a site's among them, and judges hosts by it.
package doctor

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic"
)

// Checks returns every built-in check.
func Checks() []diagnosis.Check { return Site{}.Checks() }

// Checks returns the built-in checks and the site's, with what the site says about each.
func (s Site) Checks() []diagnosis.Check {
	checks := s.Rules.AddTo(s.checksOfFacts())
	s.expected.Annotate(checks)
	return checks
}

// checksOfFacts leaves out the checks that signatures of log messages make.
func (s Site) checksOfFacts() []diagnosis.Check {
	return slices.Concat(
		stack.Checks(),
		traffic.Checks(),
		nfsrdma.Checks(),
		runChecks(),
		s.expected.Checks(),
	)
}
