package mounts

import (
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// shownCounters are the columns of the table of connections, and the figures for programs.
var shownCounters = []struct{ counter, column, measurement string }{
	{"connect_count", "connects", "connection_connects_total"},
	{"sends", "calls", "connection_calls_total"},
	{"recvs", "replies", "connection_replies_total"},
	{"write_chunk_count", "Write chunks", "connection_write_chunks_total"},
	{"read_chunk_count", "Read chunks", "connection_read_chunks_total"},
	{"bad_reply_count", "bad replies", "connection_bad_replies_total"},
	{"failed_marshal_count", "not prepared", "connection_failed_marshals_total"},
}

func showConnections(p *diagnosis.Pass, m *facts.Mount) *diagnosis.Sighting {
	if len(m.Transports) == 0 {
		return nil
	}
	table := diagnosis.Table{Title: "Connections of " + name(m) + ", since it was mounted", Detail: true}
	table.Columns = []string{"#", "state"}
	remotes, _ := Remotes(m)
	if len(remotes) > 1 {
		table.Columns = append(table.Columns, "to")
	}
	for _, shown := range shownCounters {
		table.Columns = append(table.Columns, shown.column)
	}
	for i, t := range m.Transports {
		row := []string{strconv.Itoa(i + 1), "-"}
		if t.State != nil {
			row[1] = strings.Join(t.State.Flags, " ")
		}
		if len(remotes) > 1 {
			row = append(row, peerOf(t, "-"))
		}
		labels := map[string]string{"connection": row[0]}
		for _, shown := range shownCounters {
			value, seen := t.Counters[shown.counter]
			cell := "-"
			if seen {
				cell = units.Count(value)
			}
			if rise := t.CounterChanges[shown.counter]; rise > 0 {
				cell += " (+" + units.Count(rise) + ")"
			}
			row = append(row, cell)
			if seen && p.Target != nil {
				p.Measure(shown.measurement, float64(value), labels)
			}
		}
		table.Rows = append(table.Rows, row)
	}
	p.Show(table)

	// A live run leaves the layer's line to the probe, when there was one.
	if p.Target == nil || p.Target.Probe == nil {
		p.Vouch("the counters of %s are sound", units.Plural(len(m.Transports), "connection"))
	}
	return nil
}
