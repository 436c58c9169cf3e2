package top

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

func (s *Sample) title() string {
	return render.Safe(s.Host) + gap + s.Time.Format(time.DateTime+" MST")
}

func (s *Sample) verdict() line {
	v := s.Verdict
	switch {
	case v.Status == diagnosis.StatusOK:
		return line{"ok: " + render.Safe(v.Summary), good}
	case v.Code == "":
		return line{"cannot tell: " + render.Safe(v.Summary), doubtful}
	}
	l := line{strings.ToUpper(string(v.Status)) + " " + string(v.Code) + ": " + render.Safe(v.Summary), doubtful}
	if v.Status == diagnosis.StatusFault {
		l.tone = bad
	}
	return l
}

func (m *Mount) speed() line {
	if m.Slow {
		return line{"slow: " + render.Safe(m.Speed), doubtful}
	}
	return line{text: render.Safe(m.Speed)}
}

// hostTables are those that belong to no one mount.
func (s *Sample) hostTables() []table {
	tables := []table{portsTable(s.Ports), programsTable(s.Programs)}
	if s.Server != nil {
		return append(serverTables(s.Server), tables...)
	}
	return tables
}

// remark says what the tables lack.
func (s *Sample) remark() string {
	switch {
	case len(s.Mounts) == 0 && s.Server == nil:
		return "No NFS/RDMA mount and no NFS server is seen."
	case s.Seconds == 0:
		return "Rates come with the next sample."
	case s.SomeProgramsUnseen:
		return "Not all processes can be seen; that takes root."
	}
	return ""
}

// screen lays the sample out, with the operations and connections of the chosen mount.
func (s *Sample) screen(chosen, width, height int) []line {
	keys, tables := "q quits", s.hostTables()
	lines := []line{{}, s.verdict()}
	if chosen < len(s.Mounts) {
		m := &s.Mounts[chosen]
		tables = append([]table{mountsTable(s.Mounts, chosen), operationsTable(m), connectionsTable(m)}, tables...)
		lines = append(lines, m.speed())
	}
	if len(s.Mounts) > 1 {
		keys = "up, down: another mount" + gap + keys
	}
	lines[0].text = fit(s.title(), max(width-len(keys), len(s.title())+len(gap)), prose) + keys
	if remark := s.remark(); remark != "" {
		lines = append(lines, line{text: remark})
	}

	rows := share(tables, height-len(lines))
	spare, shown := height-len(lines), 0
	for _, n := range rows {
		if n > 0 {
			spare -= n + 1
			shown++
		}
	}
	for i, n := range rows {
		if n == 0 {
			continue
		}
		if spare >= shown {
			lines = append(lines, line{})
		}
		if t := &tables[i]; n < t.count {
			named := slices.IndexFunc(t.columns, func(c column) bool { return c.kind >= prose })
			t.columns[named].title += fmt.Sprintf(" %d/%s", n, units.Count(t.count))
		}
		lines = append(lines, tables[i].lines(n, width)...)
	}
	lines = lines[:min(len(lines), height)]
	for i := range lines {
		lines[i].text = fit(lines[i].text, width, prose)
	}
	return lines
}

// WriteText writes the whole sample and an empty line. It details each mount that is in use, or the only one.
func (s *Sample) WriteText(w io.Writer) error {
	var text strings.Builder
	write := func(indent string, tables ...table) {
		for _, t := range tables {
			if t.count == 0 {
				continue
			}
			for _, l := range t.lines(t.count, 0) {
				text.WriteString(indent + l.text + "\n")
			}
		}
	}
	text.WriteString(s.title() + gap + s.verdict().text + "\n")
	write("", mountsTable(s.Mounts, -1))
	for i := range s.Mounts {
		if m := &s.Mounts[i]; len(s.Mounts) == 1 || m.PerSecond > 0 || m.StalledSeconds > 0 {
			text.WriteString(render.Safe(m.MountPoint) + ": " + cmp.Or(m.speed().text, "no call was completed") + "\n")
			write(gap, operationsTable(m), connectionsTable(m))
		}
	}
	write("", s.hostTables()...)
	if remark := s.remark(); remark != "" {
		text.WriteString(remark + "\n")
	}
	_, err := io.WriteString(w, text.String()+"\n")
	return err
}

// WriteJSON writes the sample as one line.
func (s *Sample) WriteJSON(w io.Writer) error { return render.JSONLine(w, s) }
