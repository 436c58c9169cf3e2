package diagnosis

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Judge runs the checks over the hosts and returns one report for them all.
func Judge(checks []Check, hosts ...*facts.Host) *Report { return Policy{}.Judge(checks, hosts...) }

// Judge is [Judge] at a site that has this policy.
func (policy Policy) Judge(checks []Check, hosts ...*facts.Host) *Report {
	t := newTally(hosts)
	// One list serves all hosts, since a cluster has thousands.
	peers := slices.Clip(slices.Clone(hosts[min(1, len(hosts)):]))
	for i, host := range hosts {
		if i > 0 {
			peers[i-1] = hosts[i-1]
		}
		p := &Pass{Host: host, Peers: peers, policy: &policy, tally: t}
		for j := range checks {
			p.Target, p.check, p.about = nil, &checks[j], checks[j].For
			runCheck(p)
		}
	}

	t.findingByKey = nil // It is large for a cluster, and has done its work.
	dateByRuns(t.findings, hosts)
	findings, incidents := rootCausesFirst(t.findings, newCauseGraph(policy.Links))
	r := &Report{
		Schema:       Schema,
		Targets:      describeTargets(hosts),
		Findings:     findings,
		Incidents:    incidents,
		Routes:       t.routes,
		Tables:       t.tables,
		Breakdowns:   t.breakdowns,
		Measurements: t.measurements,
		Traces:       describeTraces(hosts, t.suspects),
		Facts:        hosts,
	}
	for _, n := range t.notes {
		r.Checks = append(r.Checks, n.CheckResult)
	}
	for _, layer := range Layers() {
		r.Layers = append(r.Layers, summariseLayer(layer, r.Findings, t, hosts))
	}
	for i := range r.Tables {
		if table := &r.Tables[i]; table.OnTrouble {
			table.Detail = !r.foundTrouble()
		}
	}
	r.Unseen = allUnseen(r, t)
	r.Verdict = decide(r, t.question)
	if len(hosts) == 1 && r.Verdict.Status == StatusOK {
		r.NextSteps = t.nextSteps
	}
	if len(hosts) == 1 {
		r.Host, r.Inventory = hosts[0].Name, takeInventory(hosts[0])
		if run := hosts[0].Run; run != nil {
			r.Time = run.Started.Wall
		}
	}
	return r
}

func runCheck(p *Pass) {
	if !p.check.PerHost {
		for i := range p.Host.Targets {
			p.Target = &p.Host.Targets[i]
			p.check.Run(p)
		}
	}
	if p.check.PerHost || len(p.Host.Targets) == 0 || p.Host.Server != nil {
		p.Target = nil
		p.check.Run(p)
	}
}
