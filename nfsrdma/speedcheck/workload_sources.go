package speedcheck

import (
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
)

// Verdict says in a line where a mount's time went between two readings, which lie span apart. The line is empty
// for an idle mount.
func Verdict(host *facts.Host, m *facts.Mount, span time.Duration) (line string, slow bool) {
	a := assessWorkload(host, m, facts.Workload{Span: span, Calls: nfstext.Calls(m.CounterChanges, span)})
	if len(a.sightings) > 0 {
		return a.sightings[0].Title, a.blamed != nil
	}
	return a.summary(), false
}

// runningWorkload is what a live run saw the mount's programs do. It has no calls if they did nothing.
func runningWorkload(host *facts.Host, m *facts.Mount) facts.Workload {
	for _, w := range host.Load.Workloads {
		shares := func(other facts.Mount) bool {
			return other.MountPoint == w.MountPoint && other.DeviceNumber == m.DeviceNumber
		}
		if slices.ContainsFunc(host.Mounts, shares) {
			return w
		}
	}
	return facts.Workload{}
}

// recentWorkload falls back on the whole life of a mount that is so young that nothing in it is history.
func recentWorkload(host *facts.Host, m *facts.Mount) facts.Workload {
	const young = 10 * 60
	if w := runningWorkload(host, m); w.Calls != nil || m.Age == nil || *m.Age > young {
		return w
	}
	return counted(m, m.Counters, *m.Age, true)
}

func counted(m *facts.Mount, counters facts.Counters, seconds uint64, sinceMount bool) facts.Workload {
	span := time.Duration(seconds) * time.Second
	return facts.Workload{
		MountPoint: m.MountPoint, Span: span, SinceMount: sinceMount, Calls: nfstext.Calls(counters,
			span), Source: m.Source,
	}
}

// checkPastedWorkloads judges two readings of mountstats, and the reports of nfsiostat and its kin.
func checkPastedWorkloads(p *diagnosis.Pass) {
	const mostShown = 5
	if p.Host.Run != nil {
		return
	}
	var all []*assessment
	for i := range p.Host.Mounts {
		if m := &p.Host.Mounts[i]; m.OverRDMA() && len(m.CounterChanges) > 0 {
			all = append(all, assessWorkload(p.Host, m, counted(m, m.CounterChanges, m.ChangeSeconds, false)))
		}
	}
	for _, w := range p.Host.Tools.Workloads {
		m := &facts.Mount{MountPoint: w.MountPoint}
		if i := slices.IndexFunc(p.Host.Mounts, func(m facts.Mount) bool { return m.MountPoint == w.MountPoint }); i >= 0 {
			m = &p.Host.Mounts[i]
		}
		if len(m.CounterChanges) == 0 {
			all = append(all, assessWorkload(p.Host, m, w))
		}
	}
	all = slices.DeleteFunc(all, func(a *assessment) bool { return a.title == "" })
	slow := slices.DeleteFunc(slices.Clone(all), func(a *assessment) bool { return a.blamed == nil })
	if len(slow) == 0 && len(all) > 0 {
		p.Vouch("calls are answered in good time")
		slow = all
	}
	for _, a := range slow[:min(len(slow), mostShown)] {
		a.publish(p)
	}
}
