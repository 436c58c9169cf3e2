// Package kernel asks the running Linux kernel what /sys and /proc do not tell. It changes nothing.
//
// Any call can block behind a dead adapter, and none takes a context: the caller keeps the deadline.
package kernel

import "net/netip"

// Route is the kernel's choice for one destination.
type Route struct {
	Interface       string
	Source, Gateway netip.Addr
	// Local is set for an address of this host.
	Local bool
}

// Ethernet asks the drivers of Ethernet interfaces. They ask their firmware in turn.
type Ethernet struct{}
