package logcheck

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// targetsUsing returns the targets whose path leads through the PCI function or, for a fault of the adapter as a
// whole, through its card. known says that no other use of it is possible. A server may be asked on any adapter.
func (j judge) targetsUsing(address string, layer diagnosis.Layer) (targets []string, known bool) {
	if address == "" || len(j.Host.Targets) == 0 {
		return nil, false
	}
	// An adapter that has lost its device may be why a route leads elsewhere.
	hasDevice := slices.ContainsFunc(j.Host.Devices, func(d facts.Device) bool {
		return sameCard(d.PCIAddress, address)
	})
	known = j.Host.Server == nil
	for i := range j.Host.Targets {
		t := &j.Host.Targets[i]
		functions, complete := j.functionsUnder(t)
		uses := func(function string) bool {
			ownPort := layer == diagnosis.Port && !j.isVirtual(function)
			return sameFunction(function, address) || !ownPort && sameCard(function, address)
		}
		if slices.ContainsFunc(functions, uses) {
			targets = append(targets, t.Name)
		}
		known = known && complete && (hasDevice || t.Works())
	}
	return targets, known
}

// functionsUnder returns the PCI functions of a target's path, a bond's idle slaves included, and whether the target
// can use no others.
func (j judge) functionsUnder(t *facts.Target) (functions []string, complete bool) {
	path := t.Path
	if path == nil {
		return nil, false
	}
	addresses := j.hardware().addresses
	device := j.Host.Device(path.Device)
	complete = device != nil && device.PCIAddress != "" && device.Slots <= 1 &&
		path.RouteError == "" && path.Detour == "" && !hasSeveralPaths(t)
	var interfaces []string
	for _, each := range t.Paths() {
		include(&functions, addresses[each.Device])
		interfaces = append(interfaces, each.Interfaces...)
	}
	for _, name := range interfaces {
		include(&functions, addresses[name])
		iface := j.Host.Interface(name)
		if iface == nil || iface.Bond == nil {
			continue
		}
		for _, slave := range iface.Bond.Slaves {
			include(&functions, addresses[slave])
			complete = complete && addresses[slave] != ""
		}
	}
	return functions, complete
}

// hasSeveralPaths reports whether the mount may also connect to or from other addresses than its own.
func hasSeveralPaths(t *facts.Target) bool {
	if t.Mount == nil {
		return false
	}
	for _, option := range []string{"remoteports", "localports", "max_connect"} {
		if t.Mount.Options[option] != "" {
			return true
		}
	}
	return slices.ContainsFunc(t.Mount.Transports, func(c facts.Transport) bool {
		return c.State != nil && c.State.Peer.IsValid() && c.State.Peer != t.Address
	})
}

func (j judge) isVirtual(address string) bool {
	return slices.ContainsFunc(j.Host.PCI, func(f facts.PCIDevice) bool {
		return f.Address == address && f.VirtualFunction
	})
}

// serverAnsweredWithout reports whether the event's card never started, another has a link, and a server answered
// over RDMA afterwards, if only to refuse.
func (j judge) serverAnsweredWithout(o origin, e *facts.Event) bool {
	h := j.hardware()
	if !hasCard(h.unstarted, o.address) || len(h.linked) == 0 || hasCard(h.linked, o.address) {
		return false
	}
	answers := []string{
		"rpc.no-listener/rdma", "rpc.no-listener/kernel", "rpc.routine/connected", "nfs.routine/mounted",
	}
	return slices.ContainsFunc(j.Host.Log.Events, func(answer facts.Event) bool {
		return slices.Contains(answers, answer.Signature) && j.endsLater(&answer, e)
	})
}
