package mounts

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// checkPrograms runs once for a host, since the mounts of one server hang together and many tasks show no mount.
func checkPrograms(p *diagnosis.Pass) {
	mounts := TargetMounts(p.Host)
	if p.Host.Processes == nil || mounts == nil {
		return
	}
	programs := Programs(p.Host, mounts...)
	var blocked []Program
	var waitingTasks, blockedTasks int
	for _, program := range programs {
		waitingTasks += program.Waiting
		blockedTasks += program.Blocked
		if program.Blocked > 0 {
			blocked = append(blocked, program)
		}
	}
	p.Measure("waiting_tasks", float64(waitingTasks), nil)
	p.Measure("blocked_tasks", float64(blockedTasks), nil)
	if len(programs) > 0 {
		p.Show(programsTable(programs, blocked == nil, p.Host.Processes.Partial))
	}
	if blocked != nil {
		p.Measure("blocked_longest_seconds", blocked[0].BlockedFor().Seconds(), nil)
		p.Report(blockedPrograms(blocked, mounts))
	}
}

// blockedPrograms names each program once, so that 64 ranks of one job do not hide the others.
func blockedPrograms(blocked []Program, mounts []*facts.Mount) diagnosis.Sighting {
	const mostNamed = 8
	var f diagnosis.Sighting
	var firsts []*Program
	copies, devices := map[string]int{}, map[string]bool{}
	for i := range blocked {
		program := &blocked[i]
		copies[program.Program]++
		devices[program.Wait.DeviceNumber] = true
		if copies[program.Program] == 1 && len(firsts) < mostNamed {
			firsts = append(firsts, program)
			f.Evidence = append(f.Evidence, program.Wait.Source)
		}
	}
	var named []string
	for _, program := range firsts {
		text := program.String()
		if others := copies[program.Program] - 1; others > 0 {
			text += " with " + units.Count(others) + " more of that name"
		}
		named = append(named, text)
	}
	if rest := len(copies) - len(firsts); rest > 0 {
		named = append(named, units.Plural(rest, "other program"))
	}

	for _, m := range mounts {
		if devices[m.DeviceNumber] || devices[""] && (silent(m) || len(mounts) == 1) {
			f.Targets = append(f.Targets, m.MountPoint)
		}
	}
	where := "NFS"
	if len(f.Targets) == 1 {
		where = f.Targets[0]
		f.Names = diagnosis.Names{"mount": where}
	}
	f.Title = "Blocked on " + where + ": " + diagnosis.List(named)
	return f
}

func programsTable(programs []Program, onlyOnTrouble, partial bool) diagnosis.Table {
	const mostRows = 12
	table := diagnosis.Table{Title: "Programs that wait for NFS or keep it busy", OnTrouble: onlyOnTrouble}
	if len(programs) > mostRows {
		table.Title += fmt.Sprintf(", the first %d of %s", mostRows, units.Count(len(programs)))
	}
	if partial {
		table.Title += " (not all processes could be seen; that takes root)"
	}
	columns := []string{
		"PID", "program", "user", "belongs to", "reads", "writes", "waits in", "blocked", "kill frees it",
	}
	var rows [][]string
	for _, p := range programs[:min(len(programs), mostRows)] {
		var blocked string
		if p.Blocked > 0 {
			blocked = "over " + units.Duration(p.BlockedFor())
		}
		rows = append(rows, []string{
			strconv.Itoa(p.PID), p.Program, p.User, p.Owner(), rate(p.ReadRate), rate(p.WriteRate),
			p.WaitsIn(), blocked, p.KillFrees(),
		})
	}
	table.Rows = make([][]string, len(rows))
	for i, column := range columns {
		if !slices.ContainsFunc(rows, func(row []string) bool { return row[i] != "" }) {
			continue
		}
		table.Columns = append(table.Columns, column)
		for j, row := range rows {
			table.Rows[j] = append(table.Rows[j], cmp.Or(row[i], "-"))
		}
	}
	return table
}

func rate(bytesPerSecond float64) string {
	if bytesPerSecond == 0 {
		return ""
	}
	return units.ByteRate(bytesPerSecond)
}
