package facts

import (
	"net/netip"
	"slices"
)

// NextHop is what ARP or neighbour discovery says of the server, or of the router that leads to it.
type NextHop struct {
	// Neighbour is this host's entry for it, before anything was asked. With no entry it has no State.
	Neighbour
	// NotAsked says why no request was sent.
	NotAsked string `json:"not_asked,omitempty"`
	// Answers are the hardware addresses that were given for it.
	Answers []string `json:"answers,omitempty"`
	// Rivals are those of other hosts that answered for this host's own address.
	Rivals []string `json:"rivals,omitempty"`
}

// Silent reports whether requests were sent, and nobody answered them. Like the other methods it takes nil.
func (h *NextHop) Silent() bool { return h != nil && h.NotAsked == "" && len(h.Answers) == 0 }

// Static reports whether the entry is one that the kernel never checks or renews.
func (h *NextHop) Static() bool { return h != nil && (h.State == "PERMANENT" || h.State == "NOARP") }

// Contradicted reports whether the entry has a hardware address, and only others were given.
func (h *NextHop) Contradicted() bool {
	return h != nil && h.HardwareAddress != "" && len(h.Answers) > 0 && !slices.Contains(h.Answers, h.HardwareAddress)
}

// NameLookup is what the name of a mount's server resolves to now.
type NameLookup struct {
	// Addresses are those of the mount's family, from several lookups in a row.
	Addresses []netip.Addr `json:"addresses,omitempty"`
	// Rotates says that the lookups gave different addresses, so that there may be more.
	Rotates bool   `json:"rotates,omitempty"`
	Error   string `json:"error,omitempty"`
}
