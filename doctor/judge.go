package doctor

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/watch"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/fleet/collect"
)

// Judge runs the built-in checks over the hosts.
func Judge(hosts ...*facts.Host) *diagnosis.Report { return Site{}.Judge(hosts...) }

// Judge runs the built-in checks and the site's over the hosts.
func (s Site) Judge(hosts ...*facts.Host) *diagnosis.Report {
	policy, checks := s.Policy(), s.Checks()
	notice := ""
	if s.baseline != nil && len(hosts) > 0 {
		var against diagnosis.Check
		against, notice = s.baseline.Compare(policy.Judge(checks, s.redactor.RealHost(collect.MainHost(hosts))))
		checks = append(checks, against)
	}
	report := policy.Judge(checks, hosts...)
	report.Notice = notice
	watch.Tell(report, func(sample *facts.Host) *diagnosis.Report { return policy.Judge(checks, sample) })
	return report
}
