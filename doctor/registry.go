// Package doctor holds the list of all checks, a site's among them, and judges hosts by it.
package doctor

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/logcheck"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/locking"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/mounts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/probecheck"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/readcheck"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/server"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/speedcheck"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/tracecheck"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/checks"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/route"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/routers"
	trafficchecks "github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/checks"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/toolruns"
)

// Checks returns every built-in check.
func Checks() []diagnosis.Check { return Site{}.Checks() }

// Checks returns the built-in checks and the site's.
func (s Site) Checks() []diagnosis.Check {
	return slices.Concat(
		logcheck.Checks(s.Rules.Catalogue()),
		diagnosis.OnEachRail(checks.All()),
		route.Checks(),
		routers.Checks(),
		trafficchecks.All(),
		toolruns.Checks(),
		diagnosis.OnEachRail(probecheck.Checks()),
		mounts.Checks(),
		server.Checks(),
		readcheck.Checks(),
		speedcheck.Checks(),
		locking.Checks(),
		tracecheck.Checks(),
		runChecks(),
		s.expected.Checks(),
	)
}
