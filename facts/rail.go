package facts

import (
	"net/netip"
	"slices"
)

// Rail is a pair of addresses between which a mount has connections.
type Rail struct {
	// Local is invalid unless the mount binds its connections to addresses of this host.
	Local   netip.Addr `json:"local,omitzero"`
	Address netip.Addr `json:"address"`
	// Assumed says that the options allow Address, and nothing shows whether the mount uses it.
	Assumed bool   `json:"assumed,omitempty"`
	Path    *Path  `json:"path,omitempty"`
	Probe   *Probe `json:"probe,omitempty"`
}

// String names the server's address, and this host's if it is bound.
func (r Rail) String() string {
	if r.Local.IsValid() {
		return r.Address.String() + " from " + r.Local.String()
	}
	return r.Address.String()
}

// Answers reports whether the built-in client got an answer on the rail.
func (r Rail) Answers() bool { return r.Probe != nil && r.Probe.Connected() }

// Fails reports whether the built-in client tried the rail, and got no answer.
func (r Rail) Fails() bool {
	return r.Probe != nil && len(r.Probe.Connects) > 0 && !r.Probe.Connected()
}

// AllRails returns the target's own pair of addresses, and then its further ones.
func (t *Target) AllRails() []Rail {
	return append([]Rail{{Local: t.Local, Address: t.Address, Path: t.Path, Probe: t.Probe}}, t.Rails...)
}

// Addresses returns all of the server's addresses that the target may use, in ascending order.
func (t *Target) Addresses() []netip.Addr {
	addresses := []netip.Addr{t.Address}
	for _, rail := range t.Rails {
		addresses = append(addresses, rail.Address)
	}
	slices.SortFunc(addresses, netip.Addr.Compare)
	return slices.Compact(addresses)
}

// DeadRails returns the rails in use that fail while another answers. Calls through the mount would hang on them.
// A refusal does not count where the kernel still has an older connection.
func (t *Target) DeadRails() []Rail {
	if len(t.Rails) == 0 || !slices.ContainsFunc(t.AllRails(), Rail.Answers) {
		return nil
	}
	return slices.DeleteFunc(t.AllRails(), func(r Rail) bool {
		if !r.Fails() || r.Assumed {
			return true
		}
		failure := r.Probe.Connects[0].Failure
		refused := failure != nil && failure.RDMA != nil &&
			failure.RDMA.Event != nil && *failure.RDMA.Event == eventRejected
		connections := t.ConnectionsOn(r)
		lost := slices.ContainsFunc(connections, func(c Transport) bool { return !c.State.Has("CONNECTED") })
		return refused && len(connections) > 0 && !lost
	})
}

// eventRejected is the connection manager's RDMA_CM_EVENT_REJECTED.
const eventRejected = 8

// ConnectionsOn returns those of the mount's connections that are known to use the rail.
func (t *Target) ConnectionsOn(r Rail) []Transport {
	sharesAddress := func(other Rail) bool { return other.Address == r.Address && other.Local != r.Local }
	if t.Mount == nil || slices.ContainsFunc(t.AllRails(), sharesAddress) {
		return nil // The kernel shows only the far end of each.
	}
	return slices.DeleteFunc(slices.Clone(t.Mount.Transports), func(c Transport) bool {
		return c.State == nil || c.State.Peer != r.Address.WithZone("")
	})
}

// OnRail returns the target as if the rail of that index in AllRails were its own. Its mount has only that
// rail's connections, and what was read through the mount counts only if it may have crossed them.
func (t *Target) OnRail(index int) *Target {
	rails := t.AllRails()
	rail, view := rails[index], *t
	if index > 0 {
		view = Target{
			Name: t.Name, Server: t.Server, Export: t.Export, Port: t.Port, Verification: t.Verification,
			Local: rail.Local, Address: rail.Address, Path: rail.Path, Probe: rail.Probe,
			Rails: slices.Delete(rails, index, index+1),
		}
	}
	if t.Mount == nil {
		return &view
	}
	view.Mount = new(*t.Mount)
	view.Mount.Transports = t.ConnectionsOn(rail)
	if rail.Local.IsValid() || index > 0 {
		view.Mount.ClientAddress = rail.Local
	}
	replied := slices.ContainsFunc(view.Mount.Transports, func(c Transport) bool {
		return c.CounterChanges["recvs"] > 0
	})
	if rail.Fails() && !replied && slices.ContainsFunc(t.AllRails(), Rail.Answers) {
		view.Verification = nil
	}
	return &view
}

// Paths returns the paths of the target's rails, as far as they are known.
func (t *Target) Paths() []*Path {
	var paths []*Path
	for _, rail := range t.AllRails() {
		if rail.Path != nil {
			paths = append(paths, rail.Path)
		}
	}
	return paths
}

// Has reports whether the state is known, and has the flag.
func (s *TransportState) Has(flag string) bool { return s != nil && slices.Contains(s.Flags, flag) }
