package probecheck

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/nfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/rpc"
)

// exportEnd is how the attempt to reach the export ended.
type exportEnd int

const (
	exportNotTried exportEnd = iota
	exportReached
	exportNotChecked
	exportNoVersion
	exportRefused
	exportAbsent
	exportBroken
)

// failsOnlyOverRDMA reports whether TCP reached the export, and the same calls broke down over RDMA.
func (p probed) failsOnlyOverRDMA() bool {
	rdma, tcp := p.ExportOverRDMA, p.ExportOverTCP
	return rdma != nil && rdma.Failure != nil && rdma.Failure.Obstacle == "" && !answeredByNFS(rdma) && tcp != nil && tcp.Failure == nil
}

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

func (p probed) exportEnd() exportEnd {
	access, _ := p.exportAccess()
	switch {
	case access == nil:
		return exportNotTried
	case access.Failure == nil:
		return exportReached
	case p.exportObstacle(access.Failure) != "":
		return exportNotChecked
	}
	failure := access.Failure
	status := nfs.Status(failure.NFSStatus)
	absent := status == nfs.ErrNoEntry || status == nfs.ErrNotDirectory
	switch {
	case status == nfs.ErrMinorVersion, failure.AcceptStatus == rpc.VersionMismatch, failure.AcceptStatus == rpc.ProgramUnavailable:
		return exportNoVersion
	case !absent && failure.AuthStatus == 0 && status != nfs.ErrAccess && status != nfs.ErrPerm:
		return exportBroken
	}
	// NFSv4 hides what is exported to others, and NFSv3 denies what is not exported, so the list decides.
	covering := p.coveringExport()
	switch {
	case covering != nil && path.Clean(covering.Path) == path.Clean(p.Target.Export):
		return exportRefused
	case absent, covering == nil && p.Offered != nil:
		return exportAbsent
	}
	return exportRefused
}

func (p probed) exportObstacle(failure *facts.CallFailure) string {
	if mount := p.Target.Mount; mount != nil && strings.HasPrefix(mount.Options["sec"], "krb5") {
		return "the mount uses Kerberos, and this program speaks only sec=sys"
	}
	if run := p.Host.Run; failure.Obstacle == "" && run != nil && !run.Root && nfs.Status(failure.NFSStatus) == nfs.ErrAccess {
		return "this user may not enter the export's path; run as root"
	}
	return failure.Obstacle
}

// coveringExport returns the server's deepest export that holds the target's path.
func (p probed) coveringExport() (deepest *facts.OfferedExport) {
	if p.Offered == nil {
		return nil
	}
	wanted := path.Clean(p.Target.Export) + "/"
	for i, export := range p.Offered.Exports {
		if strings.HasPrefix(wanted, strings.TrimSuffix(export.Path, "/")+"/") && (deepest == nil || len(export.Path) > len(deepest.Path)) {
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
	for i, access := range []*facts.ExportAccess{p.ExportOverRDMA, p.ExportOverTCP} {
		transport := []string{"RDMA", "TCP"}[i]
		if access != nil && access.Failure != nil {
			lines = append(lines, line("over %s: %s", transport, access.Failure.Message))
		} else if access != nil {
			lines = append(lines, line("over %s: NFSv%s reaches the export", transport, access.Version))
		}
	}
	if p.Offered == nil {
		return lines
	}
	const few = 5
	exports := p.Offered.Exports
	if covering := p.coveringExport(); covering != nil {
		exports = []facts.OfferedExport{*covering}
	}
	for _, export := range exports[:min(len(exports), few)] {
		clients := cmp.Or(strings.Join(export.Clients[:min(len(export.Clients), few)], ", "), "everyone")
		if more := len(export.Clients) - few; more > 0 {
			clients += fmt.Sprintf(" and %d more", more)
		}
		lines = append(lines, line("the server exports %s to %s", export.Path, clients))
	}
	switch {
	case len(exports) == 0:
		lines = append(lines, line("the server exports nothing"))
	case len(exports) > few:
		lines = append(lines, line("and %d more exports", len(exports)-few))
	}
	return lines
}

// The kernel takes a denied call for a garbled one, and repeats it on a new connection.
var denialEffects = []string{"rpc.reconnects"}

var exportDenied = diagnosis.Check{
	For: condition.ExportDenied,
	Run: onProbe(func(p probed) {
		access, transport := p.exportAccess()
		switch p.exportEnd() {
		case exportReached:
			if m := p.Target.Mount; m != nil && m.Version == access.Version && m.OverRDMA() == (access == p.ExportOverRDMA) {
				p.Vouch("export reachable") // the mount's own line says how
			} else {
				p.Vouch("export reachable by NFSv%s over %s", access.Version, transport)
			}
		case exportNotChecked:
			p.Skip("the export was not checked, because %s", p.exportObstacle(access.Failure))
		case exportNotTried:
			if p.Target.Export != "" && p.TCP.NFS != nil {
				p.Skip("the export was not checked, because the server answered no call")
			}
		case exportRefused:
			client := cmp.Or(p.clientAddress(), "this host")
			f := diagnosis.Sighting{
				Title:    fmt.Sprintf("The server denies %s the export %s", client, p.exportName()),
				Evidence: p.exportEvidence(),
				Fix: []string{
					"On the server, see who may use the export:  exportfs -v",
					"Add " + client + " to its line in /etc/exports, and then:  exportfs -ra",
				},
			}
			if tcp := p.ExportOverTCP; tcp != nil && tcp.Failure == nil {
				f.Explanation = "The same request passes over TCP. RDMA connections have no privileged source port, which some servers insist on."
				f.Fix = []string{"On the server, add the option insecure to the export in /etc/exports, and then:  exportfs -ra"}
			} else if nfs.Status(access.Failure.NFSStatus) == nfs.ErrNoEntry {
				f.Fix = append(f.Fix, "If it is listed already: with an fsid=0 export, NFSv4 paths start at that export, so leave its path out")
			}
			p.fail(f)
		}
	}),
}

var exportMissing = diagnosis.Check{
	For: condition.ExportMissing,
	Run: onProbe(func(p probed) {
		if p.exportEnd() != exportAbsent {
			return
		}
		f := diagnosis.Sighting{Title: fmt.Sprintf("%s does not export %s to this host", p.server(), p.Target.Export), Evidence: p.exportEvidence()}
		if mount := p.Target.Mount; mount != nil {
			f.Title = fmt.Sprintf("%s no longer exports %s, which is mounted on %s", p.server(), p.Target.Export, mount.MountPoint)
			f.Explanation = "The transport works. Since the mount was made, the export was withdrawn from this host, or its directory was removed or renamed."
			f.Fix = []string{
				"On the server, see that the directory exists and is in /etc/exports, and export it again:  exportfs -rav",
				"If the mount stays stale, unmount it here and mount it again:  umount -l " + diagnosis.Shell(mount.MountPoint),
			}
		}
		p.fail(f)
	}),
}

var exportFailed = diagnosis.Check{
	For: condition.ExportFailed,
	Run: onProbe(func(p probed) {
		if p.exportEnd() == exportBroken {
			p.fail(diagnosis.Sighting{Title: fmt.Sprintf("The server answers NULL calls, but cannot look up %s", p.exportName()), Evidence: p.exportEvidence()})
		}
	}),
}

var versionUnsupported = diagnosis.Check{
	For: condition.VersionUnsupported,
	Run: onProbe(func(p probed) {
		if p.exportEnd() != exportNoVersion {
			return
		}
		f := diagnosis.Sighting{Title: p.server() + " offers no NFS version from 3 to 4.2", Evidence: p.exportEvidence()}
		version := p.Target.Version
		if mount := p.Target.Mount; mount != nil {
			version = mount.Version
		}
		if version != "" {
			f.Title = fmt.Sprintf("%s does not offer NFSv%s", p.server(), version)
		}
		if access, _ := p.exportAccess(); access.Version != "" {
			if version == "" {
				f.Title = p.server() + " no longer offers the NFS version with which this host has mounted it"
			}
			f.Fix = []string{
				"Mount with the version that works:  " + diagnosis.Shell("vers="+access.Version),
				"Or switch the version on under [nfsd] in the server's /etc/nfs.conf, and restart nfs-server",
			}
		}
		p.fail(f)
	}),
}
