package ipwalk

import (
	"context"
	"net/netip"
	"time"
)

// kind is a sort of probe.
type kind int

const (
	echo kind = iota
	// datagram goes to a UDP port that nobody uses, as traceroute's do.
	datagram
	// roce has the ports of the mount's packets. Its TTL must end at a router, or the server's adapter would count
	// it as damaged. Only one may be under way, as a router need not quote enough of it to tell it from another.
	roce
)

// outcome is what became of a probe.
type outcome int

const (
	unanswered outcome = iota
	// reached is any answer from the probe's destination, a refusal too.
	reached
	expired
	tooBig
	noRoute
	prohibited
)

// packet is a probe, and its answer once that has come.
type packet struct {
	kind kind
	to   netip.Addr
	// size is that of the IP packet, or 0 for a small one.
	ttl, size int

	sent    time.Time
	outcome outcome
	from    netip.Addr
	took    time.Duration
	mtu     int
}

// arrived reports whether the probe got as far as it was meant to.
func (p *packet) arrived() bool { return p.outcome == reached || p.outcome == expired }

// wire carries probes.
type wire interface {
	// has reports whether this host can send such probes.
	has(kind) bool
	// send fails if the probe did not leave this host.
	send(*packet) error
	// await fills in answers until done reports true, or the limit has passed. done may be nil.
	await(ctx context.Context, limit time.Duration, done func() bool)
}

// flow is what all probes have in common with the mount's packets.
type flow struct {
	source       netip.Addr
	sourcePort   int
	trafficClass int
}

// firstUnusedPort is where the ports of datagrams start.
const firstUnusedPort = 33434

// roceSourcePort is the UDP source port of a connection between two ports of the connection manager, by
// cma_get_roce_udp_flow_label and rdma_flow_label_to_udp_sport. Routers choose among equal ways by it.
func roceSourcePort(source, destination uint16) int {
	label := (31*int(source) + int(destination)) & 0xFFFFF
	return 0xC000 | (label&0x3FFF ^ label>>14)
}

func ipHeader(address netip.Addr) int {
	if address.Is4() {
		return 20
	}
	return 40
}
