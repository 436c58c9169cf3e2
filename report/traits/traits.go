// Package traits lists how a host is set up, in the terms in which two hosts, or two runs on one, are compared.
package traits

import (
	"cmp"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// Trait is one respect in which hosts can differ.
type Trait struct {
	// Name appears in the JSON.
	Name string
	// Layer is the one whose faults it can bring about.
	Layer diagnosis.Layer
	// IsSet marks a trait with many values, of which only those that differ are worth telling.
	IsSet bool
}

// The traits.
var (
	Kernel       = Trait{Name: "kernel", Layer: diagnosis.Modules}
	RDMAStack    = Trait{Name: "RDMA stack", Layer: diagnosis.Modules}
	Adapter      = Trait{Name: "adapter", Layer: diagnosis.Adapter}
	Firmware     = Trait{Name: "firmware", Layer: diagnosis.Adapter}
	PCIeLink     = Trait{Name: "PCIe link", Layer: diagnosis.Adapter}
	RDMAMTU      = Trait{Name: "RDMA MTU", Layer: diagnosis.Network}
	InterfaceMTU = Trait{Name: "interface MTU", Layer: diagnosis.Network}
	Rate         = Trait{Name: "rate", Layer: diagnosis.Port}
	Ports        = Trait{Name: "ports in use", Layer: diagnosis.Port}
	Fabric       = Trait{Name: "fabric", Layer: diagnosis.Network}
	FlowControl  = Trait{Name: "flow control", Layer: diagnosis.Traffic}
	Mount        = Trait{Name: "mount", Layer: diagnosis.NFS}
	Server       = Trait{Name: "server", Layer: diagnosis.NFS}
	Options      = Trait{Name: "options", Layer: diagnosis.NFS, IsSet: true}
	ReadAhead    = Trait{Name: "read-ahead", Layer: diagnosis.NFS}
	Route        = Trait{Name: "route", Layer: diagnosis.Network}
	Listeners    = Trait{Name: "nfsd listeners", Layer: diagnosis.RPC}
	Threads      = Trait{Name: "nfsd threads", Layer: diagnosis.RPC}
	Exports      = Trait{Name: "exports", Layer: diagnosis.NFS, IsSet: true}
	// ExportOptions are those of one export to one set of clients.
	ExportOptions = Trait{Name: "export options", Layer: diagnosis.NFS, IsSet: true}
)

var order = []Trait{
	Kernel, RDMAStack, Adapter, Firmware, PCIeLink, RDMAMTU, InterfaceMTU, Rate, Ports, Fabric, FlowControl,
	Mount, Server, Options, ReadAhead, Route, Listeners, Threads, Exports, ExportOptions,
}

// Subject is a trait within the scope where its values can be compared: a firmware's version means
// something only beside that of the same model.
type Subject struct {
	Trait
	// Of is an adapter's model, a mount point or an export.
	Of string
}

// Compare orders subjects from the kernel up.
func Compare(a, b Subject) int {
	return cmp.Or(cmp.Compare(slices.Index(order, a.Trait), slices.Index(order, b.Trait)), cmp.Compare(a.Of, b.Of))
}

// Describe writes "firmware of MT4123", from a trait's name.
func Describe(trait, of string) string {
	switch {
	case of == "":
		return trait
	case trait == Mount.Name:
		return trait + " " + of
	}
	return trait + " of " + of
}

// tellingOptions decide how a mount behaves. The others differ from one kernel's listing to the next.
var tellingOptions = []string{
	"proto", "port", "vers", "rsize", "wsize", "hard", "soft", "softerr", "timeo", "retrans", "nconnect", "max_connect",
	"sec", "xprtsec", "ro", "rw", "sync", "noac", "nocto", "nolock", "lookupcache",
	"acregmin", "acregmax", "acdirmin", "acdirmax",
}

// IsTellingOption reports whether a mount option of this name bears on the mount's speed or safety.
func IsTellingOption(name string) bool { return slices.Contains(tellingOptions, name) }
