package cmid

// Sequences are the numbers of the next packets that a connection will receive and send.
type Sequences struct{ receive, send uint32 }

// PacketsSince returns how many packets have passed in both directions. The numbers have 24 bits.
func (s Sequences) PacketsSince(earlier Sequences) uint64 {
	const mask = 1<<24 - 1
	// A number that seems to have come nearly round has gone back for a retransmission.
	advance := func(from, to uint32) uint64 {
		if n := (to - from) & mask; n < mask-1<<16 {
			return uint64(n)
		}
		return 0
	}
	return advance(earlier.receive, s.receive) + advance(earlier.send, s.send)
}
