package diagnosis

import (
	"cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Scene is where a condition was seen. Advice is fitted to it.
type Scene struct {
	// Host is nil in the reference, and Target is nil for a finding about a whole host.
	Host   *facts.Host
	Target *facts.Target
	// Names has what the check gave. Where it gave none and the facts tell, it also has "server",
	// "export", "mount", "rdma_port", "client", "interface", "device", "port" and "fabric".
	Names Names
	// Maker is that of the NFS server in question, and empty if it is not known.
	Maker facts.Maker

	omniPath bool
}

// Fabric is "InfiniBand", "RoCE" or "iWARP", or empty if it is not known.
func (s Scene) Fabric() string { return s.Names.Get("fabric") }

// Has reports whether the name has a value.
func (s Scene) Has(name string) bool { return s.Names.Get(name) != "" }

func newScene(host *facts.Host, target *facts.Target, given Names) Scene {
	names := Names{}
	switch {
	case target != nil:
		nameTarget(names, target)
	case len(host.Targets) == 1:
		nameTarget(names, &host.Targets[0])
	case len(host.Targets) == 0:
		nameOnlyMount(names, host)
	}
	// The names of one mount's path would mislead in advice about another device.
	namesDevice := given.Get("device") != "" || given.Get("pci") != ""
	if namesDevice && given.Get("device") != names.Get("device") {
		delete(names, "device")
		delete(names, "interface")
		delete(names, "port")
	}
	if topology.IsIWARP(host, given.Get("device")) {
		names["fabric"] = topology.IWARP
	}
	if names.Get("fabric") == "" {
		names["fabric"] = onlyFabric(host)
	}
	for name, value := range given {
		if given.Get(name) != "" {
			names[name] = value
		}
	}
	omniPath := usesOmniPath(host, names)
	if omniPath {
		names["fabric"] = topology.InfiniBand
	}
	return Scene{Host: host, Target: target, Names: names, omniPath: omniPath}
}

func nameTarget(names Names, t *facts.Target) {
	names["server"], names["export"] = serverOf(t), t.Export
	if t.Port != 0 {
		names["rdma_port"] = t.Port
	}
	if t.Mount != nil {
		names["mount"] = t.Mount.MountPoint
	}
	if t.Probe != nil && t.Probe.Endpoint != nil {
		names["fabric"] = t.Probe.Endpoint.Fabric
	}
	path := t.Path
	if path == nil {
		return
	}
	names["fabric"] = cmp.Or(names.Get("fabric"), path.Fabric)
	if path.SourceAddress.IsValid() {
		names["client"] = path.SourceAddress.String()
	}
	if len(path.Interfaces) > 0 {
		names["interface"] = path.Interfaces[0]
	}
	if path.Device != "" {
		names["device"], names["port"] = path.Device, path.Port
	}
}

// nameOnlyMount serves text, which has no targets but often shows one mount or one mount command.
func nameOnlyMount(names Names, host *facts.Host) {
	seen := map[[3]string]bool{}
	for _, m := range host.Mounts {
		seen[[3]string{m.Server, m.Export, m.MountPoint}] = true
	}
	for _, r := range host.Client.Requests {
		seen[[3]string{r.Server, r.Export, r.MountPoint}] = true
	}
	if len(seen) != 1 {
		return
	}
	for only := range seen {
		names["server"], names["export"], names["mount"] = only[0], only[1], only[2]
	}
}

// onlyFabric returns the fabric that all of the host's ports have, or "".
func onlyFabric(host *facts.Host) string {
	// A log shows its adapters only by their drivers' lines.
	if len(host.Devices) == 0 && logMentions(host, "siw", "SoftiWARP", "iw_cxgb") &&
		!logMentions(host, "rxe", "mlx", "bnxt", "qedr", "irdma", "hfi1", "roce") {
		return topology.IWARP
	}
	fabric := ""
	for _, port := range topology.Ports(host) {
		if fabric != "" && port.Fabric() != fabric {
			return ""
		}
		fabric = port.Fabric()
	}
	return fabric
}
