package mounts

import (
	"cmp"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Checks returns the checks of mounts, their options and their connections.
func Checks() []diagnosis.Check {
	return slices.Concat(transportChecks(), optionChecks(), counterChecks(), []diagnosis.Check{unmountedCheck()})
}

// mostFindings keeps the report on a pasted table of 500 mounts readable.
const mostFindings = 5

// eachMount makes a check's function of one that judges a single mount. That is the target's, or
// each of the host's where nothing was singled out, as in pasted text.
func eachMount(judge func(*diagnosis.Pass, *facts.Mount) *diagnosis.Sighting) func(*diagnosis.Pass) {
	return func(p *diagnosis.Pass) {
		var findings []diagnosis.Sighting
		for _, m := range judged(p) {
			if f := judge(p, m); f != nil {
				findings = append(findings, *f)
			}
		}
		// The worst come first, so that notes never crowd out a fault.
		order := map[diagnosis.Severity]int{diagnosis.Fault: -1, diagnosis.Info: 1}
		slices.SortStableFunc(findings, func(a, b diagnosis.Sighting) int { return order[a.Severity] - order[b.Severity] })
		for _, f := range findings[:min(len(findings), mostFindings)] {
			p.Report(f)
		}
	}
}

func judged(p *diagnosis.Pass) []*facts.Mount {
	var mounts []*facts.Mount
	switch {
	case p.Target != nil && p.Target.Mount != nil:
		mounts = append(mounts, p.Target.Mount)
	case len(p.Host.Targets) == 0:
		for i := range p.Host.Mounts {
			mounts = append(mounts, &p.Host.Mounts[i])
		}
	}
	return mounts
}

// eachRDMAMount is eachMount for the mounts that really run over RDMA.
func eachRDMAMount(judge func(*diagnosis.Pass, *facts.Mount) *diagnosis.Sighting) func(*diagnosis.Pass) {
	return eachMount(func(p *diagnosis.Pass, m *facts.Mount) *diagnosis.Sighting {
		if !m.OverRDMA() {
			return nil
		}
		return judge(p, m)
	})
}

// name also serves for a pasted fragment that lacks its mount point.
func name(m *facts.Mount) string { return cmp.Or(m.MountPoint, "the mount") }

func serverOf(m *facts.Mount) string {
	if m.Address.IsValid() {
		return m.Address.String()
	}
	return cmp.Or(m.Server, "the server")
}

func has(options map[string]string, option string) bool {
	_, ok := options[option]
	return ok
}

func optionEvidence(m *facts.Mount) []facts.Source {
	return []facts.Source{m.RequestedSource, m.Source}
}
