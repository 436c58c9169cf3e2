package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/portuse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// counters gives those of the ports in use, the server and the first mounts, under the kernel's own names.
func (m *markdown) counters(host *facts.Host, ports []portuse.Port, mounts []*facts.Mount) {
	var rows [][]string
	for _, p := range ports {
		if len(p.Counters) > 0 && (p.InUse || len(counters.Troubles(p.Counters)) > 0) {
			rows = append(rows, []string{
				p.String(), cmp.Or(spellCounters(troubles(p.Counters), ""), "no error or pause counter is above 0"),
				spellChanges(troubles(p.CounterChanges), p.CounterChanges != nil),
			})
		}
	}
	if s := host.Server; s != nil && len(s.Counters) > 0 {
		rows = append(rows, []string{
			"nfsd", cmp.Or(spellCounters(s.Counters, ""), "all are 0"),
			spellChanges(s.CounterChanges, s.CounterChanges != nil),
		})
	}
	m.titledTable("Counters", []string{"Of", "Since boot", "During the run"}, m.foldAlike(rows))

	mounts = slices.DeleteFunc(slices.Clone(mounts), func(mount *facts.Mount) bool { return len(mount.Counters) == 0 })
	shown := len(mounts)
	if !m.Verbose {
		shown = min(shown, 1)
	}
	for _, mount := range mounts[:shown] {
		m.calls(mount)
	}
	m.more(len(mounts)-shown, "mounts' counters")
}

func troubles(all facts.Counters) facts.Counters {
	picked := facts.Counters{}
	maps.Copy(picked, counters.Troubles(all))
	maps.Copy(picked, counters.Pauses(all))
	return picked
}

// spellCounters leaves out those that are 0.
func spellCounters(all facts.Counters, sign string) string {
	var spelled []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if all[name] > 0 {
			spelled = append(spelled, fmt.Sprint(name, " ", sign, all[name]))
		}
	}
	return strings.Join(spelled, ", ")
}

func spellChanges(changes facts.Counters, measured bool) string {
	if !measured {
		return ""
	}
	return cmp.Or(spellCounters(changes, "+"), "none rose")
}

// calls is a mount's part of mountstats: the operations that failed or took longest first, then its connections.
func (m *markdown) calls(mount *facts.Mount) {
	c := mount.Counters
	var operations []string
	for name, count := range c {
		if operation, isCount := strings.CutSuffix(name, ".ops"); isCount && count > 0 {
			operations = append(operations, operation)
		}
	}
	slices.SortFunc(operations, func(a, b string) int {
		return cmp.Or(cmp.Compare(c[b+".timeouts"], c[a+".timeouts"]),
			cmp.Compare(c[b+".execute_ms"], c[a+".execute_ms"]), cmp.Compare(a, b))
	})
	var rows [][]string
	for _, operation := range operations {
		count := func(name string) string { return fmt.Sprint(c[operation+"."+name]) }
		mean := func(name string) string {
			return units.Duration(time.Duration(float64(c[operation+"."+name]) / float64(c[operation+".ops"]) * 1e6))
		}
		rows = append(rows, []string{
			operation, count("ops"), count("transmissions"), count("timeouts"), count("errors"), mean("queue_ms"), mean("rtt_ms"),
		})
	}
	title := "Calls of " + mount.MountPoint
	if mount.Age != nil {
		title += ", mounted for " + units.Length(time.Duration(*mount.Age)*time.Second)
	}
	m.paragraph("#### " + prose(title))
	m.table([]string{"Operation", "Calls", "Sent", "Timeouts", "Errors", "Mean queue", "Mean round trip"}, rows)
	var connections []facts.Source
	for _, transport := range mount.Transports {
		if transport.Source.Text != "" {
			connections = append(connections, transport.Source)
		}
	}
	m.quote(connections)
}
