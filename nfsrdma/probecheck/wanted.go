package probecheck

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
)

func notOffered(f *facts.CallFailure) bool {
	return f != nil && (nfs.Status(f.NFSStatus) == nfs.ErrMinorVersion ||
		f.AcceptStatus == rpc.VersionMismatch || f.AcceptStatus == rpc.ProgramUnavailable)
}

// notFound reports whether the server offers the version, and says that it has no such path for this host.
func notFound(a facts.ExportAccess) bool {
	if a.Failure == nil || a.Failure.Obstacle != "" {
		return false
	}
	status := nfs.Status(a.Failure.NFSStatus)
	return status == nfs.ErrNoEntry || status == nfs.ErrNotDirectory ||
		status == nfs.ErrAccess && a.Failure.Operation == nfs.OpMount
}

func (p probed) versionsWhere(holds func(facts.ExportAccess) bool) (versions []string) {
	for _, a := range p.Versions {
		if holds(a) {
			versions = append(versions, a.Version)
		}
	}
	return versions
}

func (p probed) workingVersions() []string {
	return p.versionsWhere(func(a facts.ExportAccess) bool { return a.Failure == nil })
}

// versionEvidence has a line for each way in which versions fared.
func (p probed) versionEvidence() (lines []facts.Source) {
	ending := func(a facts.ExportAccess) string {
		switch {
		case a.Failure == nil:
			return "reaches the export"
		case notOffered(a.Failure):
			return "not offered"
		}
		return describe(a.Failure)
	}
	for _, a := range p.Versions {
		alike := p.versionsWhere(func(b facts.ExportAccess) bool { return ending(b) == ending(a) })
		if alike[0] == a.Version {
			lines = append(lines, line("NFSv%s: %s", strings.Join(alike, ", "), ending(a)))
		}
	}
	return lines
}

// wantedSources quotes where the options of the wanted mount come from.
func (p probed) wantedSources() []facts.Source {
	if p.Target.Wanted == nil {
		return nil
	}
	return slices.Clone(p.Target.Wanted.Sources)
}

// missedByVersion explains an export that is there, though some version does not find it under its path.
// That is a fault if it is the version that the mount would end up with.
func (p probed) missedByVersion(access *facts.ExportAccess) *diagnosis.Sighting {
	missing, working := p.versionsWhere(notFound), p.workingVersions()
	if missing == nil || working == nil && p.V4Path == "" || !reached(access) && !notFound(*access) {
		return nil
	}
	f := &diagnosis.Sighting{Evidence: append(p.wantedSources(), p.versionEvidence()...)}
	if reached(access) {
		f.Severity = diagnosis.Warning
	}
	if p.V4Path != "" {
		shorter := nfstext.Source(cmp.Or(p.Target.Server, p.server()), p.V4Path)
		f.Condition, f.Names = condition.ExportHasOtherV4Path, diagnosis.Names{"shorter_source": shorter}
		f.Title = fmt.Sprintf("NFSv4 does not find %s: its path there is %s, counted from the fsid=0 export",
			p.exportName(), p.V4Path)
		if !slices.Contains(working, "3") {
			f.Title = fmt.Sprintf("NFSv4 does not find %s, but does find %s", p.exportName(), p.V4Path)
			f.Confidence = diagnosis.Possible
		}
		return f
	}
	f.Condition, f.Names = condition.ExportMissingInVersion, diagnosis.Names{"working_version": working[0]}
	f.Title = fmt.Sprintf("NFSv%s finds %s, but NFSv%s does not", working[0], p.exportName(), missing[0])
	if reached(access) && missing[0] == "3" && path.Clean(p.Target.Export) == "/" {
		f.Severity = diagnosis.Info // Whoever names NFSv4's root means NFSv4.
	}
	return f
}

var exportList = diagnosis.Check{
	For: condition.NothingExported,
	Run: onProbe(func(p probed) {
		if p.Target.Wanted == nil || p.Target.Export != "" || p.Mountd == nil && p.Finished && !p.Connected() {
			return
		}
		switch {
		case p.Offered == nil:
			reason := "the time ran out"
			if p.Mountd != nil && p.Mountd.Failure != nil {
				reason = "mountd gave no list (" + describe(p.Mountd.Failure) + "), and neither did NFSv4's root"
			}
			p.CannotTell("The exports of "+p.server()+" were not seen: "+reason, "Name one, as SERVER:/EXPORT")
		case len(p.Offered.Exports) == 0:
			p.Report(diagnosis.Sighting{
				Title: p.server() + " lists no export", Evidence: p.exportEvidence(),
				// A server may keep its list to itself, or leave out what it exports by NFSv4 alone.
				Severity: diagnosis.Warning, Confidence: diagnosis.Possible,
			})
		default:
			p.Vouch("the exports are listed; give SERVER:/EXPORT to test one")
			p.Show(p.exportTable())
		}
	}),
}

func (p probed) exportTable() diagnosis.Table {
	table := diagnosis.Table{Title: "Exports of " + p.server(), Columns: []string{"path", "clients"}}
	anyone := "everyone"
	if p.Offered.FromRoot {
		table.Title, anyone = "Directories in the NFSv4 root of "+p.server(), "not known"
	}
	for _, export := range p.Offered.Exports {
		table.Rows = append(table.Rows, []string{export.Path, cmp.Or(strings.Join(export.Clients, ", "), anyone)})
	}
	return table
}
