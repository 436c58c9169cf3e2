// Package cmid lists the kernel's own endpoints in the RDMA connection manager.
package cmid

import "net/netip"

// ID is a connection or a listener.
type ID struct {
	Local, Peer netip.AddrPort
	Listening   bool

	// These find a connection's queue pair.
	device, port, queuePair uint32
}
