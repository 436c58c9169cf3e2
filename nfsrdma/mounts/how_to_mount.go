package mounts

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/packages"
)

// suggestMount says how to mount an export that was named as SERVER:/EXPORT, and reached over RDMA.
func suggestMount(p *diagnosis.Pass) {
	t := p.Target
	if t == nil || t.Wanted == nil || path.IsAbs(t.Name) || t.Probe == nil {
		return
	}
	if access := t.Probe.ExportOverRDMA; access == nil || access.Failure != nil {
		return
	}
	m := &facts.Mount{
		Server: t.Server, Export: t.Export, Address: t.Address, Protocol: "rdma", Port: t.Port,
		Version: suitedVersion(t, p.Host.System.Kernel), Requested: t.Wanted.Options,
	}
	names, point := remountNames(m), cmp.Or(t.Wanted.MountPoint, freeMountPoint(p.Host, t))
	names["mount"] = point
	if t.Wanted.MountPoint == "" {
		names["fstab"] = fstabLine(names.Get("source"), point, names.Get("options"))
	}
	if modules := p.Host.Modules; modules != nil && modules.ByName["rpcrdma"].State == facts.ModuleLoadable {
		names["module"] = "rpcrdma"
	}
	p.Suggest(condition.HowToMount, names)
}

// suitedVersion is the one that was asked for, or else the newest that both ends can do over RDMA.
func suitedVersion(t *facts.Target, kernel string) string {
	// NFSv4.1 needs callbacks on the mount's connection, which RDMA has from Linux 4.4. RHEL 7 has them backported.
	if t.Version != "" && t.Version != "4" || !packages.Older(kernel, 4, 4) || strings.Contains(kernel, ".el7") {
		return t.Probe.ExportOverRDMA.Version
	}
	for _, a := range t.Probe.Versions {
		if a.Failure == nil && (a.Version == "4.0" || a.Version == "3") {
			return a.Version
		}
	}
	return t.Probe.ExportOverRDMA.Version
}

// freeMountPoint is named after the export, and hides no NFS mount.
func freeMountPoint(host *facts.Host, t *facts.Target) string {
	point := path.Join("/mnt", cmp.Or(strings.Trim(path.Base(path.Clean(t.Export)), "/"), "nfs"))
	for slices.ContainsFunc(host.Mounts, func(m facts.Mount) bool { return m.MountPoint == point }) {
		point += "-rdma"
	}
	return point
}

var fstabEscapes = strings.NewReplacer(" ", `\040`, "\t", `\011`, "\n", `\012`, `\`, `\134`)

// fstabLine has the boot wait for the network, and go on without a server that is down.
func fstabLine(source, point, options string) string {
	given := nfstext.Options(options)
	for _, option := range []string{"_netdev", "nofail"} {
		if !has(given, option) {
			options += "," + option
		}
	}
	return fstabEscapes.Replace(source) + " " + fstabEscapes.Replace(point) + " nfs " + options + " 0 0"
}
