package facts

import (
	"net/netip"
	"time"
)

// Probing is how a walk over Ethernet was made.
type Probing struct {
	// FullSize is that of the largest IP packet that a connection sends, and of the large probes.
	FullSize int `json:"full_size"`
	// TrafficClass is the probes' ToS. It is nil if the connections' is not known, and the probes then have 0.
	TrafficClass *int `json:"traffic_class,omitempty"`
	// SourcePort is set if the probes had the UDP source port of the mount's connection.
	SourcePort int `json:"source_port,omitempty"`
	// NoEchoes says that this user may not send echo requests.
	NoEchoes bool `json:"no_echoes,omitempty"`
	// AnswersTCP is set for a server that answered no probe, but a TCP handshake.
	AnswersTCP bool    `json:"answers_tcp,omitempty"`
	TooBig     *TooBig `json:"too_big,omitempty"`
	// Unheard says why LLDP names no neighbour.
	Unheard string `json:"unheard,omitempty"`
}

// TooBig is a router's word that a large probe to the server does not fit its next link.
type TooBig struct {
	From netip.Addr `json:"from"`
	MTU  int        `json:"mtu,omitempty"`
}

// HopProbes is what came of the probes to a router, or to the server.
type HopProbes struct {
	// RoundTrip is the shortest, in nanoseconds, and 0 for a hop that never answered.
	RoundTrip time.Duration `json:"round_trip,omitempty"`
	// RoCE and LargePassing are on their way to the server when their TTL ends here. The first are small, and in
	// RoCE's UDP port.
	RoCE         Tries `json:"roce,omitzero"`
	LargePassing Tries `json:"large_passing,omitzero"`
	// Large are addressed to the hop. As echoes they come back at full size too.
	Large  Tries  `json:"large,omitzero"`
	Echoes Echoes `json:"echoes,omitzero"`
}

// Tries counts equal probes.
type Tries struct {
	Sent     int `json:"sent"`
	Answered int `json:"answered"`
	// Controls counts the answers to small, ordinary probes that were each sent right after one of these. A hop
	// that rations its answers would have spent them on the earlier probe.
	Controls int `json:"controls,omitempty"`
}

// Echoes counts small echo requests. They are sent in pairs.
type Echoes struct {
	Sent     int `json:"sent"`
	Answered int `json:"answered"`
	// Firsts and Seconds count the answers to each half of the pairs, after the first loss. A link loses both
	// alike, while a hop that rations its answers has none left for the second.
	Firsts  int `json:"firsts,omitempty"`
	Seconds int `json:"seconds,omitempty"`
}

// Announcement is what a switch says of its port by LLDP. What is empty was not announced.
type Announcement struct {
	// MaxFrame is in bytes. Makers differ on whether the Ethernet header counts.
	MaxFrame int `json:"max_frame,omitempty"`
	// PFC has a bit for each priority that it is enabled on.
	PFC *uint8 `json:"pfc,omitempty"`
}
