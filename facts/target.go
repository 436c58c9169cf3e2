package facts

import "net/netip"

// Target is one thing that a run was asked about, a mount or a server's export, with the results of
// the tests on it.
type Target struct {
	// Name is the mount point or SERVER:/EXPORT, or a path on another kind of file system.
	Name string `json:"name" redact:"place"`
	// Mount is nil for an export that is not mounted.
	Mount *Mount `json:"mount,omitempty"`
	// Unmounted is the line of fstab, or the unit, of a mount that is not there.
	Unmounted *MountRequest `json:"unmounted,omitempty"`
	// Wanted is set where the question is whether a new mount would work. With no Export, it is which ones there are.
	Wanted *WantedMount `json:"wanted,omitempty"`
	Server string       `json:"server,omitempty" redact:"place"`
	Export string       `json:"export,omitempty" redact:"place"`
	// Address is invalid when the server's name did not resolve, and ResolveError then says why.
	Address      netip.Addr `json:"address,omitzero"`
	ResolveError string     `json:"resolve_error,omitempty"`
	// Version is the NFS version that was asked for in place of a mount's, spelled as in Mount.
	// A bare "4" leaves the minor version open.
	Version string `json:"version,omitempty"`
	// MountedByV3 says that this host has an NFSv3 mount of the export, though the target is not that mount.
	MountedByV3 bool `json:"mounted_by_v3,omitempty"`
	// Port is the server's NFS/RDMA port.
	Port int `json:"port,omitempty"`

	// Local is the address of this host to which the mount binds its connections to Address, if it does.
	Local netip.Addr `json:"local,omitzero"`
	// Rails are the mount's other pairs of addresses. Path and Probe are those of Local and Address alone.
	Rails []Rail `json:"rails,omitempty"`
	// SameMounts are further mount points of the same file system, for which this target stands.
	SameMounts []string `json:"same_mounts,omitempty" redact:"place"`

	Path         *Path         `json:"path,omitempty"`
	Probe        *Probe        `json:"probe,omitempty"`
	Verification *Verification `json:"verification,omitempty"`
	Locking      *Locking      `json:"locking,omitempty"`
}

// WantedMount is how an export is to be mounted.
type WantedMount struct {
	// Options may be empty. Sources are the lines that they come from.
	Options map[string]string `json:"options,omitempty"`
	Sources []Source          `json:"sources,omitempty"`
	// MountPoint is set if fstab, a unit or an automounter's map has the mount already.
	MountPoint string `json:"mount_point,omitempty" redact:"place"`
	// ServerMounted says that an RDMA mount of the server shows which version it speaks, so that no survey of
	// versions is made. ExportMounted says that it is a mount of this very export.
	ServerMounted bool `json:"server_mounted,omitempty"`
	ExportMounted bool `json:"export_mounted,omitempty"`
}

// Works reports whether data was read through the kernel's mount, over RDMA, with no failure.
func (t *Target) Works() bool {
	return t.Mount != nil && t.Mount.OverRDMA() && t.Verification != nil && t.Verification.Passed()
}
