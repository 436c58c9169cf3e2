package top

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// mountsTable marks the chosen row, unless that is negative.
func mountsTable(mounts []Mount, chosen int) table {
	columns := []column{
		{"", word}, {"MOUNT", pathName}, {"SERVER", prose}, {"READ/s", figure}, {"WRITE/s", figure},
		{"CALLS/s", figure}, {"QUEUE", figure}, {"ROUND TRIP", figure},
	}
	return table{columns: columns, count: len(mounts), focus: max(chosen, 0), row: func(i int) ([]string, tone) {
		m, mark, look := &mounts[i], "", plain
		if i == chosen && len(mounts) > 1 {
			mark = ">"
		}
		name := m.MountPoint
		if others := len(m.OtherMountPoints); others > 0 {
			name += fmt.Sprint(" +", others)
		}
		queue, roundTrip := m.times()
		switch {
		case m.StalledSeconds > 0:
			roundTrip, look = "hangs "+wholeSeconds(m.StalledSeconds), bad
		case m.Slow:
			look = doubtful
		}
		return []string{mark, name, m.Server, size(m.Read), size(m.Write), count(m.PerSecond), queue, roundTrip}, look
	}}
}

func (c Calls) times() (queue, roundTrip string) {
	if c.PerSecond == 0 {
		return "-", "-"
	}
	return duration(c.QueueSeconds), duration(c.RoundTripSeconds)
}

func operationsTable(m *Mount) table {
	columns := []column{
		{"OPERATION", prose}, {"CALLS/s", figure}, {"BYTES/s", figure}, {"QUEUE", figure}, {"ROUND TRIP", figure},
		{"ERRORS", figure},
	}
	return table{columns: columns, count: len(m.Operations), row: func(i int) ([]string, tone) {
		o := &m.Operations[i]
		queue, roundTrip := o.times()
		return []string{
			o.Name, count(o.PerSecond), size(o.BytesPerSecond), queue, roundTrip, units.Count(o.Errors),
		}, plain
	}}
}

func connectionsTable(m *Mount) table {
	columns := []column{
		{"CONNECTION", pathName}, {"STATE", word}, {"CALLS/s", figure}, {"REPLIES/s", figure}, {"WAITING", figure},
		{"CREDITS", figure}, {"CONNECTS", figure},
	}
	return table{columns: columns, count: len(m.Connections), row: func(i int) ([]string, tone) {
		c, name, look := &m.Connections[i], strconv.Itoa(i+1), plain
		if c.Peer.IsValid() {
			name += " " + c.Peer.String()
		}
		var waiting, credits string
		if c.State != "" {
			waiting, credits = units.Count(*c.Waiting), units.Count(*c.Credits)
			if c.State != "connected" && *c.Waiting > 0 {
				look = bad
			}
		}
		calls, replies := count(c.CallsPerSecond), count(c.RepliesPerSecond)
		return []string{name, c.State, calls, replies, waiting, credits, units.Count(c.Connects)}, look
	}}
}

func portsTable(ports []Port) table {
	columns := []column{
		{"PORT", word}, {"STATE", word}, {"PAUSES/s", figure}, {"ERRORS", figure}, {"ERRORS SINCE THE START", prose},
	}
	return table{columns: columns, count: len(ports), row: func(i int) ([]string, tone) {
		p, pauses, look := &ports[i], "", plain
		if p.PausesPerSecond != nil {
			pauses = count(*p.PausesPerSecond)
		}
		switch {
		case p.State != string(facts.PortActive):
			look = bad
		case len(p.Errors) > 0:
			look = doubtful
		}
		return []string{
			fmt.Sprint(p.Device, "/", p.Number), cmp.Or(p.State, "unreadable"), pauses,
			units.Count(counters.Sum(p.Errors)), cmp.Or(counters.DescribeChanges(p.ErrorsSinceStart), "none"),
		}, look
	}}
}

func programsTable(programs []Program) table {
	columns := []column{
		{"PID", figure}, {"PROGRAM", prose}, {"USER", prose}, {"BELONGS TO", prose}, {"READ/s", figure},
		{"WRITE/s", figure}, {"WAITS IN", prose}, {"FOR", figure}, {"KILL FREES", prose},
	}
	return table{columns: columns, count: len(programs), row: func(i int) ([]string, tone) {
		p, look := &programs[i], plain
		var read, write, blocked, killFrees string
		if p.Read > 0 {
			read = size(p.Read)
		}
		if p.Write > 0 {
			write = size(p.Write)
		}
		if p.BlockedSeconds > 0 {
			blocked, killFrees, look = wholeSeconds(p.BlockedSeconds), p.killFrees, bad
		}
		return []string{
			strconv.Itoa(p.PID), p.Program, p.User, p.owner, read, write, p.WaitsIn, blocked, killFrees,
		}, look
	}}
}

func serverTables(s *Server) []table {
	threads := []column{
		{"NFSD THREADS", figure}, {"RUNNING", figure}, {"BLOCKED", figure}, {"CALLS/s", figure}, {"CLIENTS", figure},
	}
	clients := []column{
		{"CLIENT", pathName}, {"NFS", word}, {"STATUS", word}, {"OVER RDMA", figure}, {"OVER TCP", figure}, {"PACKETS/s", figure},
	}
	exports := []column{{"EXPORT", pathName}, {"TO", prose}, {"BYTES/s", figure}}
	return []table{
		{columns: threads, count: 1, row: func(int) ([]string, tone) {
			look := plain
			if s.Running+s.Blocked >= s.Threads {
				look = doubtful
			}
			return []string{
				units.Count(s.Threads), units.Count(s.Running), units.Count(s.Blocked), count(s.CallsPerSecond),
				units.Count(len(s.Clients)),
			}, look
		}},
		{columns: clients, count: len(s.Clients), row: func(i int) ([]string, tone) {
			c, packets := &s.Clients[i], ""
			if c.PacketsPerSecond > 0 {
				packets = count(c.PacketsPerSecond)
			}
			return []string{
				c.Address.String(), c.Version, c.Status, units.Count(c.RDMA), units.Count(c.TCP), packets,
			}, plain
		}},
		{columns: exports, count: len(s.Exports), row: func(i int) ([]string, tone) {
			return []string{s.Exports[i].Path, s.Exports[i].Clients, size(s.Exports[i].BytesPerSecond)}, plain
		}},
	}
}

func size(bytes float64) string { return humanize.Bytes(uint64(bytes)) }

func count(n float64) string {
	if n < 10 {
		return units.Tenths(n)
	}
	return units.Count(int64(n + 0.5))
}

func duration(seconds float64) string {
	if seconds == 0 {
		return "0" // The kernel sums whole milliseconds.
	}
	return units.Duration(units.Seconds(seconds))
}

func wholeSeconds(seconds float64) string {
	return units.Duration(max(time.Duration(seconds), 1) * time.Second)
}
