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
)

// failsOnlyOverRDMA reports whether TCP reached the export, and the same calls broke down over RDMA.
func (p probed) failsOnlyOverRDMA() bool {
	rdma, tcp := p.ExportOverRDMA, p.ExportOverTCP
	return reached(tcp) && rdma != nil && !answeredByNFS(rdma) && rdma.Failure.Obstacle == ""
}

func reached(a *facts.ExportAccess) bool { return a != nil && a.Failure == nil }

func answeredByNFS(a *facts.ExportAccess) bool {
	return a != nil && (a.Failure == nil || a.Failure.Answered() && a.Failure.HeaderError == 0)
}

// exportAccess prefers what was seen over RDMA, unless only TCP drew an answer.
func (p probed) exportAccess() (access *facts.ExportAccess, transport string) {
	if p.ExportOverRDMA == nil || !answeredByNFS(p.ExportOverRDMA) && answeredByNFS(p.ExportOverTCP) {
		return p.ExportOverTCP, "TCP"
	}
	return p.ExportOverRDMA, "RDMA"
}

// exportCondition says what a failure to reach the export means.
func (p probed) exportCondition(failure *facts.CallFailure) *diagnosis.Condition {
	status := nfs.Status(failure.NFSStatus)
	absent := status == nfs.ErrNoEntry || status == nfs.ErrNotDirectory
	switch {
	case notOffered(failure) && reached(p.ExportOverTCP):
		return condition.VersionOverTCPOnly
	case notOffered(failure):
		return condition.VersionUnsupported
	case !absent && failure.AuthStatus == 0 && status != nfs.ErrAccess && status != nfs.ErrPerm:
		return condition.ExportFailed
	}
	// NFSv4 hides what is exported to others, and NFSv3 denies what is not exported, so the list decides.
	covering := p.coveringExport()
	switch {
	case covering != nil && path.Clean(covering.Path) == path.Clean(p.Target.Export):
		return condition.ExportDenied
	case absent, covering == nil && p.Offered != nil:
		return condition.ExportMissing
	}
	return condition.ExportDenied
}

func (p probed) exportObstacle(failure *facts.CallFailure) string {
	if mount := p.Target.Mount; mount != nil && strings.HasPrefix(mount.Options["sec"], "krb5") {
		return "the mount uses Kerberos, and this program speaks only sec=sys"
	}
	unprivileged := p.Host.Run != nil && !p.Host.Run.Root
	if failure.Obstacle == "" && unprivileged && nfs.Status(failure.NFSStatus) == nfs.ErrAccess {
		return "this user may not enter the export's path; run as root"
	}
	return failure.Obstacle
}

// coveringExport returns the server's deepest export that holds the target's path.
func (p probed) coveringExport() (deepest *facts.OfferedExport) {
	if p.Offered == nil {
		return nil
	}
	for i, export := range p.Offered.Exports {
		covers := nfstext.IsWithin(p.Target.Export, export.Path)
		if covers && (deepest == nil || len(export.Path) > len(deepest.Path)) {
			deepest = &p.Offered.Exports[i]
		}
	}
	return deepest
}

func (p probed) exportName() string { return p.server() + ":" + p.Target.Export }

func (p probed) clientAddress() string {
	if route := p.Target.Path; route != nil && route.SourceAddress.IsValid() {
		return route.SourceAddress.String()
	}
	if p.Endpoint != nil {
		return p.Endpoint.Address
	}
	return ""
}

func (p probed) exportEvidence() (lines []facts.Source) {
	lines = p.wantedSources()
	for i, access := range []*facts.ExportAccess{p.ExportOverRDMA, p.ExportOverTCP} {
		transport := []string{"RDMA", "TCP"}[i]
		if access != nil && access.Failure != nil && lackedMountd(access.Failure) {
			continue // That call never crosses RDMA, and has a line of its own.
		}
		if access != nil && access.Failure != nil {
			lines = append(lines, line("over %s: %s", transport, describe(access.Failure)))
		} else if access != nil {
			lines = append(lines, line("over %s: NFSv%s reaches the export", transport, access.Version))
		}
	}
	if len(p.Versions) > 1 && len(p.workingVersions()) > 0 {
		lines = append(lines, p.versionEvidence()...)
	}
	if p.Offered == nil {
		return append(lines, p.mountdEvidence())
	}
	const listed = 5
	exports := p.Offered.Exports
	if covering := p.coveringExport(); covering != nil {
		exports = []facts.OfferedExport{*covering}
	}
	for _, export := range exports[:min(len(exports), listed)] {
		clients := cmp.Or(strings.Join(export.Clients[:min(len(export.Clients), listed)], ", "), "everyone")
		if more := len(export.Clients) - listed; more > 0 {
			clients += fmt.Sprintf(" and %d more", more)
		}
		lines = append(lines, line("the server exports %s to %s", export.Path, clients))
	}
	switch {
	case len(exports) == 0:
		lines = append(lines, line("the server exports nothing"))
	case len(exports) > listed:
		lines = append(lines, line("and %d more exports", len(exports)-listed))
	}
	return lines
}

var exportChecks = []diagnosis.Check{exportLookup, exportList}

var exportLookup = diagnosis.Check{
	For: condition.ExportFailed, Weight: unlessMountReads,
	Run: onProbe(func(p probed) {
		access, transport := p.exportAccess()
		switch {
		case access == nil:
			if p.Target.Export != "" && p.TCP.NFS != nil {
				p.Skip("the export was not checked, because the server answered no call")
			}
		case p.judgeSecurity(access):
		case reached(access):
			p.judgeReached(access, transport)
		default:
			p.judgeUnreached(access)
		}
	}),
}

func (p probed) judgeReached(access *facts.ExportAccess, transport string) {
	mount, versions := p.Target.Mount, p.workingVersions()
	if versions == nil {
		versions = []string{access.Version}
	}
	if mount != nil && mount.Version == access.Version && mount.OverRDMA() == (access == p.ExportOverRDMA) {
		p.Vouch("export reachable") // The mount's own line says how.
	} else {
		p.Vouch("export reachable by NFSv%s over %s", diagnosis.List(versions), transport)
	}
	if off := p.versionsWhere(func(a facts.ExportAccess) bool { return notOffered(a.Failure) }); off != nil {
		p.Vouch("NFSv%s not offered over %s", diagnosis.List(off), transport)
	}
	if tcp := p.ExportOverTCP; reached(tcp) && !slices.Contains(versions, tcp.Version) {
		p.Vouch("NFSv%s over TCP", tcp.Version)
	}
	if maker := p.Maker; maker != "" && maker != facts.LinuxNFSD && maker != facts.OtherMaker {
		p.Vouch("served by %s", maker)
	}
	for _, a := range p.Versions {
		switch {
		case a.Failure == nil, notOffered(a.Failure), notFound(a):
		case lackedMountd(a.Failure):
			p.Vouch("NFSv3 finds no mountd over TCP")
		default:
			p.Vouch("NFSv%s did not get there: %s", a.Version, cmp.Or(a.Failure.Obstacle, describe(a.Failure)))
		}
	}
	if f := p.missedByVersion(access); f != nil {
		p.Report(*f)
	}
}

func (p probed) judgeUnreached(access *facts.ExportAccess) {
	obstacle := p.exportObstacle(access.Failure)
	switch f := cmp.Or(p.mountdSighting(access.Failure), p.missedByVersion(access)); {
	case f != nil:
		p.Report(*f)
	case p.Target.Wanted != nil && nfs.Status(access.Failure.NFSStatus) == nfs.ErrDelay:
		p.Report(diagnosis.Sighting{
			Condition: condition.ServerDefers, Evidence: p.exportEvidence(),
			Title: "The server keeps putting off the lookup of " + p.exportName() + ", so a mount would wait",
		})
	case obstacle != "":
		p.Skip("the export was not checked, because %s", obstacle)
	default:
		p.Report(p.exportSighting(access))
	}
}

func (p probed) exportSighting(access *facts.ExportAccess) diagnosis.Sighting {
	f := diagnosis.Sighting{
		Condition: p.exportCondition(access.Failure),
		Evidence:  p.exportEvidence(),
		Names:     diagnosis.Names{"client": p.clientAddress(), "working_version": access.Version},
	}
	switch f.Condition {
	case condition.ExportDenied:
		f.Title = fmt.Sprintf("The server denies %s the export %s",
			cmp.Or(p.clientAddress(), "this host"), p.exportName())
		if reached(p.ExportOverTCP) {
			f.Condition = condition.ExportWantsLowPort
		}
	case condition.ExportMissing:
		f.Title = fmt.Sprintf("%s does not export %s to this host", p.server(), p.Target.Export)
		if mount := p.Target.Mount; mount != nil {
			f.Title = fmt.Sprintf("%s no longer exports %s, which is mounted on %s",
				p.server(), p.Target.Export, mount.MountPoint)
		}
	case condition.VersionOverTCPOnly:
		f.Title = fmt.Sprintf("%s offers NFSv%s over TCP, but not over RDMA", p.server(), p.ExportOverTCP.Version)
	case condition.VersionUnsupported:
		f.Title = p.server() + " " + p.missingVersion(access)
	default:
		f.Title = "The server answers calls, but cannot look up " + p.exportName()
	}
	return f
}

func (p probed) missingVersion(access *facts.ExportAccess) string {
	version := p.Target.Version
	if mount := p.Target.Mount; mount != nil {
		version = mount.Version
	}
	switch {
	case version != "":
		return "does not offer NFSv" + version
	case access.Version != "":
		return "no longer offers the NFS version with which this host has mounted it"
	}
	return "offers no NFS version from 3 to 4.2"
}
