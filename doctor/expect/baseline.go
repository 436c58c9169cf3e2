package expect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/changes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/redact"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/traits"
)

// Baseline is a saved run that says what to expect.
type Baseline struct {
	// Name is that of its file.
	Name   string
	Report *diagnosis.Report
	// Redactor is set if the facts that the check sees come from it.
	Redactor *redact.Redactor
}

// regressions are the conditions for the traits that have become worse.
var regressions = map[string]*diagnosis.Condition{
	traits.Rate.Name:         condition.BaselineRate,
	traits.RDMAMTU.Name:      condition.BaselineMTU,
	traits.InterfaceMTU.Name: condition.BaselineMTU,
	traits.Mount.Name:        condition.BaselineMount,
	traits.Options.Name:      condition.BaselineOptions,
	traits.ReadAhead.Name:    condition.SmallReadAhead,
}

// Compare takes the report of one host, under its real names. It returns the check that shows what has changed
// there and reports what has become worse, and a line to head the report with.
func (b *Baseline) Compare(now *diagnosis.Report) (check diagnosis.Check, notice string) {
	host := now.Facts[0]
	comparison, err := changes.Between(b.Report, now)
	check = diagnosis.Check{For: condition.BaselineSpeed, PerHost: true}
	if err != nil {
		check.Run = func(p *diagnosis.Pass) {
			p.CannotTell(b.fileName()+" is no baseline for this run: "+err.Error(),
				"Save one with the same command on a sound host")
		}
		return check, ""
	}
	found := slices.DeleteFunc(comparison.Changes, func(c changes.Change) bool { return !concerns(host, c) })
	b.conceal(found, comparison.Notes)
	check.Run = func(p *diagnosis.Pass) {
		if b.Redactor.RealHost(p.Host) == host {
			b.show(p, found)
			b.report(p, found)
		}
	}
	return check, b.notice(found, comparison.Notes)
}

func (b *Baseline) fileName() string { return b.Redactor.File(b.Name) }

// conceal redacts the outcome of a comparison in place, as the facts that it came from would be.
func (b *Baseline) conceal(found []changes.Change, notes []string) {
	r := b.Redactor
	if r == nil {
		return
	}
	for _, name := range placesIn(b.Report) {
		r.Place(name) // Text then knows them, whatever words they are made of.
	}
	for i := range found {
		c := &found[i]
		value, subject := r.Text, r.Place
		switch c.What {
		case traits.Adapter.Name, traits.Firmware.Name, traits.PCIeLink.Name: // These are the maker's words.
			continue
		case traits.Kernel.Name, traits.RDMAStack.Name:
			value = r.Release
		case traits.Server.Name:
			value = r.Place
		case traits.ExportOptions.Name:
			subject = r.Text
		}
		c.Of = subject(c.Of)
		if c.Kind != changes.Speed {
			c.Before, c.After = value(c.Before), value(c.After)
		}
	}
	for i, note := range notes {
		notes[i] = r.Text(note)
	}
}

// placesIn lists the hosts and paths that a comparison may quote from a report.
func placesIn(report *diagnosis.Report) []string {
	names := []string{report.Host}
	for _, target := range report.Targets {
		names = append(names, target.Name, target.Server, target.Export)
	}
	if server := report.Inventory.Server; server != nil {
		for _, export := range server.Exports {
			names = append(names, export.Path, export.Clients)
		}
	}
	return names
}

// concerns leaves out the findings, which the report has anyway, and the mounts that were not asked about.
func concerns(host *facts.Host, c changes.Change) bool {
	if c.What != traits.Mount.Name || !c.Worse {
		return c.Kind != changes.Finding
	}
	isThere := func(m facts.Mount) bool { return m.MountPoint == c.Of && !m.Covered && m.OverRDMA() }
	return !slices.ContainsFunc(host.Mounts, isThere) && !isOnDemand(host, c.Of)
}

// isOnDemand reports whether a mount is absent for as long as nobody uses it.
func isOnDemand(host *facts.Host, mountPoint string) bool {
	return slices.ContainsFunc(host.Client.Requests, func(r facts.MountRequest) bool {
		return r.MountPoint == mountPoint && r.OnDemand
	})
}

func (b *Baseline) notice(found []changes.Change, notes []string) string {
	origin := []string{b.fileName()}
	if b.Report.Host != "" {
		origin = append(origin, b.Redactor.Place(b.Report.Host))
	}
	if !b.Report.Time.IsZero() {
		origin = append(origin, b.Report.Time.Format("2006-01-02 15:04"))
	}
	sentences := []string{"The baseline is " + strings.Join(origin, ", ")}
	if len(found) == 0 {
		sentences = append(sentences, "No setting or speed has changed since")
	}
	if b.hadFault() {
		code := b.Redactor.Code(string(b.Report.Verdict.Code))
		sentences = append(sentences, fmt.Sprintf("It had a fault itself (%s), so other settings are no warning", code))
	}
	return strings.Join(append(sentences, notes...), ". ") + "."
}

func (b *Baseline) hadFault() bool { return b.Report.Verdict.Status == diagnosis.StatusFault }

func (b *Baseline) show(p *diagnosis.Pass, found []changes.Change) {
	table := diagnosis.Table{Title: "Changed since the baseline", Columns: []string{"what", "then", "now"}}
	for _, c := range found {
		table.Rows = append(table.Rows, []string{c.Subject(), c.Before, c.After})
	}
	if len(found) > 0 {
		p.Show(table)
	}
}

// report makes one finding of the changes that mean the same, such as both MTUs, or all speeds of a mount.
func (b *Baseline) report(p *diagnosis.Pass, found []changes.Change) {
	var sightings []diagnosis.Sighting
	for _, c := range found {
		about := regressions[c.What]
		if c.Kind == changes.Speed {
			about = condition.BaselineSpeed
		}
		if !c.Worse || about == nil || c.Kind == changes.Setup && b.hadFault() {
			continue
		}
		quoted := facts.Source{
			Name: b.fileName(), Text: fmt.Sprintf("%s: %s then, %s now", c.Subject(), c.Before, c.After),
		}
		same := slices.IndexFunc(sightings, func(s diagnosis.Sighting) bool {
			return s.Condition == about && s.Names.Get("mount") == c.Of
		})
		if same >= 0 {
			sightings[same].Evidence = append(sightings[same].Evidence, quoted)
			continue
		}
		s := diagnosis.Sighting{
			Condition: about, Title: title(c), Evidence: []facts.Source{quoted}, Names: diagnosis.Names{},
		}
		if c.Of != "" {
			s.Names["mount"], s.Targets = c.Of, []string{c.Of}
			s.Names["bdi"] = deviceNumber(p.Host, c.Of)
		}
		sightings = append(sightings, s)
	}
	for _, s := range sightings {
		p.Report(s)
	}
}

func deviceNumber(host *facts.Host, mountPoint string) string {
	for _, m := range host.Mounts {
		if m.MountPoint == mountPoint && !m.Covered {
			return m.DeviceNumber
		}
	}
	return ""
}

func title(c changes.Change) string {
	switch {
	case c.Kind == changes.Speed:
		return fmt.Sprintf("The %s is %s, %s than the baseline's %s", c.Subject(), c.After, c.Remark, c.Before)
	case c.What == traits.Mount.Name:
		return "No NFS/RDMA mount is at " + c.Of + ", where the baseline has one"
	case c.What == traits.Options.Name:
		return fmt.Sprintf("%s is mounted %s, and in the baseline %s", c.Of, with(c.After), with(c.Before))
	}
	return fmt.Sprintf("The %s is %s, and was %s in the baseline", c.Subject(), c.After, c.Before)
}

func with(options string) string {
	if strings.HasPrefix(options, "without ") {
		return options
	}
	return "with " + options
}
