package diagnosis

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func describeTargets(hosts []*facts.Host) []Target {
	var targets []Target
	for _, host := range hosts {
		for i := range host.Targets {
			t := &host.Targets[i]
			described := Target{Name: t.Name, Host: host.Name, Server: serverOf(t), Export: t.Export, Path: hops(t)}
			described.SameMounts = t.SameMounts
			described.rails = []string{t.AllRails()[0].String()}
			for at, rail := range t.Rails {
				if path := hops(t.OnRail(at + 1)); path != nil {
					described.OtherPaths = append(described.OtherPaths, path)
					described.rails = append(described.rails, rail.String())
				}
			}
			if t.Mount != nil {
				described.Version, described.Protocol = t.Mount.Version, t.Mount.Protocol
			}
			targets = append(targets, described)
		}
	}
	return targets
}

// IsOn reports whether the finding was seen on one of a target's paths: 0 is its Path, and OtherPaths follow.
func (f *Finding) IsOn(t *Target, path int) bool {
	if f.Host != t.Host {
		return slices.Contains(f.AlsoSeenOn, t.Host)
	}
	if len(f.Targets) > 0 && !slices.Contains(f.Targets, t.Name) {
		return false
	}
	return f.rails == nil || path >= len(t.rails) || slices.Contains(f.rails, t.rails[path])
}

func serverOf(t *facts.Target) string {
	if t.Address.IsValid() {
		return t.Address.String()
	}
	return t.Server
}

func hops(t *facts.Target) []string {
	path := t.Path
	if path == nil || len(path.Interfaces) == 0 || !t.Address.IsValid() {
		return nil
	}
	all := slices.Clone(path.Interfaces)
	if path.Device != "" {
		all = append(all, describePort(path))
	}
	if path.Gateway.IsValid() {
		all = append(all, "router "+path.Gateway.String())
	}
	return append(all, netip.AddrPortFrom(t.Address, uint16(t.Port)).String())
}

func describePort(path *facts.Path) string {
	var details []string
	if fabric := fabricOf(path); fabric != "" {
		details = append(details, fabric)
	}
	if path.MTU > 0 {
		details = append(details, fmt.Sprint("MTU ", path.MTU))
	}
	port := fmt.Sprintf("%s port %d", path.Device, path.Port)
	if len(details) == 0 {
		return port
	}
	return port + " (" + strings.Join(details, ", ") + ")"
}

// fabricOf names RoCE's version too, if it is known.
func fabricOf(path *facts.Path) string {
	if path.GID != nil && path.Fabric == "RoCE" {
		return cmp.Or(strings.TrimPrefix(path.GID.Type, "IB/"), path.Fabric)
	}
	return path.Fabric
}
