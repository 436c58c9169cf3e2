package fleet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/hostlist"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// Schema is the version of a comparison's JSON form. Fields may be added without changing it.
const Schema = 1

// Compare gives the same answer for the same members in any order.
func Compare(roll Roll) *Comparison {
	members := slices.SortedFunc(slices.Values(roll.Members), func(a, b Member) int {
		return hostlist.Compare(a.Name, b.Name)
	})
	ageNotes := discountOldReports(members, roll.Now)
	c := &Comparison{Schema: Schema, Missing: []Missing{}, Hosts: []Host{}}
	var reported, absent []Member
	for _, m := range members {
		host := Host{Name: m.Name, Status: diagnosis.StatusUnknown, Summary: m.Problem, Source: m.Source}
		if r := m.Report; r != nil {
			host.Status, host.Code, host.Summary, host.Time = r.Verdict.Status, r.Verdict.Code, r.Verdict.Summary, r.Time
			reported = append(reported, m)
		} else {
			absent = append(absent, m)
		}
		c.Hosts = append(c.Hosts, host)
	}
	for _, alike := range partition(absent, func(m Member) string { return m.Problem }) {
		c.Missing = append(c.Missing, Missing{alike[0].Problem, namesOf(alike)})
	}
	c.Groups, c.Servers, c.Differences = groupByCause(reported), commonServers(reported), differences(reported)
	c.Hops = commonHops(reported)
	noteSharedTraits(c.Groups, c.Differences)
	c.Notes = append(append([]string{}, roll.Notes...), ageNotes...)
	c.Verdict = decide(c.Hosts, len(absent))
	if roll.Incomplete && len(members) > 0 {
		c.Verdict.Summary += "; there may be more"
		if c.Verdict.Status != diagnosis.StatusFault {
			c.Verdict.Status = diagnosis.StatusUnknown
		}
	}
	return c
}

// worstFirst puts a host that cannot be judged before a warning: it may be dead, and a warning that
// the whole fleet has would otherwise hide that for ever.
var worstFirst = []diagnosis.Status{
	diagnosis.StatusFault, diagnosis.StatusUnknown, diagnosis.StatusWarning, diagnosis.StatusOK,
}

func decide(hosts []Host, missing int) Verdict {
	if len(hosts) == 0 {
		return Verdict{diagnosis.StatusUnknown, "The input holds no report"}
	}
	counts := map[diagnosis.Status]int{}
	for _, h := range hosts {
		counts[h.Status]++
	}
	worst := worstFirst[slices.IndexFunc(worstFirst, func(s diagnosis.Status) bool { return counts[s] > 0 })]
	var parts []string
	add := func(count int, words string) {
		if count > 0 {
			parts = append(parts, units.Count(count)+" "+words)
		}
	}
	add(counts[diagnosis.StatusFault], "with a fault")
	add(missing, "without a report")
	add(counts[diagnosis.StatusUnknown]-missing, "that could not tell")
	add(counts[diagnosis.StatusWarning], "with a warning")
	add(counts[diagnosis.StatusOK], "ok")
	return Verdict{worst, units.Plural(len(hosts), "host") + ": " + strings.Join(parts, ", ")}
}

func groupByCause(members []Member) []Group {
	groups := []Group{}
	for _, alike := range partition(members, causeOf) {
		// The verdict that most of them reached speaks for the group.
		speaker := partition(alike,
			func(m Member) string { return string(m.Report.Verdict.Side) + string(m.Report.Verdict.Confidence) })[0][0]
		g := Group{Verdict: speaker.Report.Verdict, Hosts: namesOf(alike), Also: otherFaults(alike)}
		g.Host = speaker.Name
		if findings := speaker.Report.Findings; len(findings) > 0 && findings[0].Code == string(g.Code) {
			g.Explanation, g.Steps = findings[0].Explanation, findings[0].Steps
		} else if unseen := speaker.Report.Unseen; len(unseen) > 0 && unseen[0].Next != "" {
			g.Steps = []diagnosis.Step{diagnosis.ParseStep(unseen[0].Next)}
		}
		g.Fix = diagnosis.StepLines(g.Steps)
		groups = append(groups, g)
	}
	slices.SortStableFunc(groups, func(a, b Group) int {
		return cmp.Compare(slices.Index(worstFirst, a.Status), slices.Index(worstFirst, b.Status))
	})
	return groups
}

// causeOf tells verdicts with no code apart by their words, which say how far the run got.
func causeOf(m Member) string {
	v := m.Report.Verdict
	return string(v.Status) + " " + cmp.Or(string(v.Code), v.Summary)
}

func otherFaults(members []Member) []OtherFault {
	var others []OtherFault
	at := map[string]int{}
	for _, m := range members {
		for _, f := range m.Report.Findings {
			if f.Severity != diagnosis.Fault || f.CausedBy != "" || f.Code == string(m.Report.Verdict.Code) {
				continue
			}
			if _, seen := at[f.Code]; !seen {
				at[f.Code], others = len(others), append(others, OtherFault{Code: f.Code})
			}
			other := &others[at[f.Code]]
			if len(other.Hosts) == 0 || other.Hosts[len(other.Hosts)-1] != m.Name {
				other.Hosts = append(other.Hosts, m.Name)
			}
		}
	}
	return others
}

// partition splits items by a key. The largest part comes first, and equals keep their order.
func partition[T any](items []T, key func(T) string) [][]T {
	var parts [][]T
	at := map[string]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := at[k]; !seen {
			at[k], parts = len(parts), append(parts, nil)
		}
		parts[at[k]] = append(parts[at[k]], item)
	}
	slices.SortStableFunc(parts, func(a, b []T) int { return cmp.Compare(len(b), len(a)) })
	return parts
}

func namesOf(members []Member) Hosts {
	names := make(Hosts, len(members))
	for i, m := range members {
		names[i] = m.Name
	}
	return names
}
