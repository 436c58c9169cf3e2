package collect

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/fleet"
)

// stdinName is what the walker calls standard input.
const stdinName = "stdin"

// entry is one mention of a host in an input.
type entry struct {
	// label is the name that the launcher used, and claimed the one in the report.
	label, claimed, source string
	report                 *diagnosis.Report
	problem                string
	// silent marks a mention with no trace of a report, which counts only if the host has none elsewhere.
	silent       bool
	said, ending string
}

// name prefers the launcher's, by which the admin reaches the host.
func (e *entry) name() string {
	if isTaskNumber(e.label) {
		return cmp.Or(e.claimed, "task"+e.label)
	}
	return cmp.Or(e.label, e.claimed, e.stem())
}

// stem is "node1" for reports/node1.json.gz.
func (e *entry) stem() string {
	name := filepath.Base(e.source)
	if _, member, inArchive := strings.Cut(name, ":"); inArchive && !strings.Contains(member, ":") {
		name = member
	}
	for slices.Contains([]string{
		".json", ".txt", ".log", ".out", ".err", ".tar", ".tgz", ".gz", ".xz", ".zst", ".bz2",
	}, filepath.Ext(name)) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return cmp.Or(name, e.source)
}

// callRoll makes one member of each report, and one of each host that has none.
func callRoll(entries []entry, expected []string) fleet.Roll {
	var roll fleet.Roll
	var heard, silent []entry
	for _, e := range entries {
		switch {
		case e.problem == errComparison.Error():
			roll.Notes = append(roll.Notes, fmt.Sprintf("Passed over %s: %s", e.source, e.problem))
		case e.silent && e.label == "" && e.source == stdinName:
			roll.Notes = append(roll.Notes, "Standard input holds no report"+strings.TrimSuffix(": "+e.said, ": "))
			roll.Incomplete = true
		case e.silent:
			silent = append(silent, e)
		default:
			heard = append(heard, e)
		}
	}
	heard = withoutRepeats(heard)
	heard = append(heard, unaccounted(explainSilence(silent), heard)...)

	var wanted []entry
	for _, name := range slices.Compact(slices.Sorted(slices.Values(expected))) {
		wanted = append(wanted, entry{label: name, problem: "it is expected, and no input mentions it"})
	}
	heard = append(heard, unaccounted(wanted, heard)...)

	names, note := uniqueNames(heard)
	for i, e := range heard {
		roll.Members = append(roll.Members,
			fleet.Member{Name: names[i], Source: e.source, Report: e.report, Problem: e.problem})
	}
	if note != "" {
		roll.Notes = append(roll.Notes, note)
	}
	return roll
}

// withoutRepeats keeps one of a run that came twice, such as in node1.json and in node1.tar.gz.
func withoutRepeats(entries []entry) []entry {
	type run struct {
		name, stem string
		verdict    diagnosis.Verdict
		started    int64
	}
	seen := map[run]bool{}
	return slices.DeleteFunc(entries, func(e entry) bool {
		if e.report == nil || e.report.Time.IsZero() {
			return false
		}
		r := run{e.name(), e.stem(), e.report.Verdict, e.report.Time.UnixNano()}
		repeat := seen[r]
		seen[r] = true
		return repeat
	})
}

// explainSilence joins all that was said by and about each host into its problem.
func explainSilence(silent []entry) []entry {
	var merged []entry
	at := map[string]int{}
	for _, e := range silent {
		i, seen := at[e.name()]
		if !seen {
			i, at[e.name()], merged = len(merged), len(merged), append(merged, e)
		}
		merged[i].said, merged[i].ending = cmp.Or(merged[i].said, e.said), cmp.Or(merged[i].ending, e.ending)
	}
	for i, e := range merged {
		// Without its name, the reason is the same for all the hosts that ssh could not reach.
		words := strings.Split(e.said, " ")
		for j, word := range words {
			if j > 0 && strings.Trim(word, `"':.,`) == e.name() {
				words[j] = strings.Replace(word, e.name(), "HOST", 1)
			}
		}
		parts := slices.DeleteFunc([]string{strings.Join(words, " "), e.ending}, func(part string) bool {
			return part == ""
		})
		merged[i].problem = cmp.Or(strings.Join(parts, "; "), "its output is empty")
	}
	return merged
}

// unaccounted returns the wanted hosts that no entry stands for. An entry stands for one host at most,
// so node1.east does not also cover for node1.west.
func unaccounted(wanted, heard []entry) []entry {
	used := make([]bool, len(heard))
	for _, match := range []struct {
		key   func(string) string
		names func(*entry) []string
	}{
		{strings.ToLower, func(e *entry) []string { return []string{e.name()} }},
		{strings.ToLower, (*entry).aliases},
		{diagnosis.ShortName, (*entry).aliases},
	} {
		if len(wanted) == 0 {
			break
		}
		free := map[string][]int{}
		for i := range heard {
			for _, name := range match.names(&heard[i]) {
				if !used[i] {
					free[match.key(name)] = append(free[match.key(name)], i)
				}
			}
		}
		wanted = slices.DeleteFunc(wanted, func(w entry) bool {
			for _, i := range free[match.key(w.name())] {
				if !used[i] && !inOtherDomain(w.name(), heard[i].name()) {
					used[i] = true
					return true
				}
			}
			return false
		})
	}
	return wanted
}

func (e *entry) aliases() []string {
	if e.label != "" {
		return []string{e.label, e.claimed}
	}
	return []string{e.claimed, e.stem()}
}

func inOtherDomain(a, b string) bool {
	a, b = strings.ToLower(a)+".", strings.ToLower(b)+"."
	return diagnosis.ShortName(a) == diagnosis.ShortName(b) && !strings.HasPrefix(a, b) && !strings.HasPrefix(b, a)
}

// uniqueNames keeps entries of one name apart. They may be two runs on a host, or hosts cloned from
// one image, so neither may replace the other.
func uniqueNames(entries []entry) (names []string, note string) {
	counts, byStem := map[string]int{}, map[string]int{}
	for i := range entries {
		counts[entries[i].name()]++
		byStem[entries[i].stem()]++
	}
	var shared fleet.Hosts
	taken, next := map[string]bool{}, map[string]int{}
	for i := range entries {
		e := &entries[i]
		name := e.name()
		if counts[name] > 1 {
			shared = append(shared, name)
			if e.label == "" && byStem[e.stem()] == 1 && counts[e.stem()] == 0 {
				name = e.stem()
			}
		}
		for base := name; taken[name] || name != base && counts[name] > 0; {
			next[base]++
			name = fmt.Sprintf("%s+%d", base, next[base])
		}
		taken[name], names = true, append(names, name)
	}
	if len(shared) > 0 {
		note = fmt.Sprintf("Several reports name the same host (%s). Each counts as a host, under its file's name or as NAME+1", shared)
	}
	return names, note
}
