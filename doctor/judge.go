package doctor

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Judge runs the built-in checks over the hosts.
func Judge(hosts ...*facts.Host) *diagnosis.Report { return Site{}.Judge(hosts...) }

// Judge runs the built-in checks and the site's over the hosts.
func (s Site) Judge(hosts ...*facts.Host) *diagnosis.Report {
	return s.Policy().Judge(s.Checks(), hosts...)
}
