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
	Server    string        `json:"server,omitempty" redact:"place"`
	Export    string        `json:"export,omitempty" redact:"place"`
	// Address is invalid when the server's name did not resolve, and ResolveError then says why.
	Address      netip.Addr `json:"address,omitzero"`
	ResolveError string     `json:"resolve_error,omitempty"`
	// Version is the NFS version that was asked for in place of a mount's, spelled as in Mount.
	Version string `json:"version,omitempty"`
	// Port is the server's NFS/RDMA port.
	Port int `json:"port,omitempty"`

	Path         *Path         `json:"path,omitempty"`
	Probe        *Probe        `json:"probe,omitempty"`
	Verification *Verification `json:"verification,omitempty"`
}

// Works reports whether data was read through the kernel's mount, over RDMA, with no failure.
func (t *Target) Works() bool {
	return t.Mount != nil && t.Mount.OverRDMA() && t.Verification != nil && t.Verification.Passed()
}
