// Package neighbour finds out who answers ARP or neighbour discovery for a server or its router, and for this
// host's own address. It never writes to the neighbour table.
//
// The kernel sees the answers too. It takes the first for an entry that is not static, and breaks every RDMA
// connection that used another hardware address (cma_netevent_callback). So an entry that may be in use is checked
// as the kernel would check it: with its own host alone, and with all hosts only if that one is silent.
package neighbour

// Audience says which hosts a request for the next hop may go to.
type Audience int

const (
	// StoredHostFirst leaves a working entry as it is.
	StoredHostFirst Audience = iota
	// AllHosts also finds a second host with the address. It is for an entry that leads to no NFS server.
	AllHosts
)
