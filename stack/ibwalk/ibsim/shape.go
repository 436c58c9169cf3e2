package ibsim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Manager is the host that runs the subnet manager.
const Manager = "node1-2"

// The settings of a cable that is not the usual 4x EDR.
const (
	OneLane = "w=1 s=7 e=3"
	FDR     = "w=3 s=7 e=1"
)

// Shape is a fat tree. Host nodeL-H is on port H of leafL, whose port Hosts+S leads to port L of spineS.
type Shape struct {
	Leaves, Spines int
	// Hosts counts those of one leaf.
	Hosts int
	// Cables has settings by either end, as in "leaf1 port 3".
	Cables map[string]string
}

type cable struct {
	node, peer     string
	port, peerPort int
}

func (s Shape) nodes() (names []string) {
	for spine := 1; spine <= s.Spines; spine++ {
		names = append(names, fmt.Sprint("spine", spine))
	}
	for leaf := 1; leaf <= s.Leaves; leaf++ {
		names = append(names, fmt.Sprint("leaf", leaf))
		for host := 1; host <= s.Hosts; host++ {
			names = append(names, fmt.Sprintf("node%d-%d", leaf, host))
		}
	}
	return names
}

// LID returns a node's LID.
func (s Shape) LID(node string) int { return slices.Index(s.nodes(), node) + 1 }

func isHost(node string) bool { return strings.HasPrefix(node, "node") }

func nodeGUID(lid int) uint64 { return 0x02<<56 | uint64(lid)<<8 }

// PortGUID returns the GUID of a host's port.
func (s Shape) PortGUID(host string) uint64 { return nodeGUID(s.LID(host)) + 1 }

func (s Shape) cables() map[string][]cable {
	all := map[string][]cable{}
	join := func(node string, port int, peer string, peerPort int) {
		all[node] = append(all[node], cable{node, peer, port, peerPort})
		all[peer] = append(all[peer], cable{peer, node, peerPort, port})
	}
	for leaf := 1; leaf <= s.Leaves; leaf++ {
		for host := 1; host <= s.Hosts; host++ {
			join(fmt.Sprint("leaf", leaf), host, fmt.Sprintf("node%d-%d", leaf, host), 1)
		}
		for spine := 1; spine <= s.Spines; spine++ {
			join(fmt.Sprint("leaf", leaf), s.Hosts+spine, fmt.Sprint("spine", spine), leaf)
		}
	}
	return all
}

func (s Shape) topology() string {
	var text strings.Builder
	cables := s.cables()
	for i, node := range s.nodes() {
		if isHost(node) {
			fmt.Fprintf(&text, "caguid=%#x\nHca 1 %q\n", nodeGUID(i+1), node)
		} else {
			fmt.Fprintf(&text, "switchguid=%#x\nSwitch %d %q\n", nodeGUID(i+1), len(cables[node]), node)
		}
		for _, c := range cables[node] {
			settings := cmp.Or(s.Cables[fmt.Sprint(c.node, " port ", c.port)],
				s.Cables[fmt.Sprint(c.peer, " port ", c.peerPort)])
			fmt.Fprintf(&text, "[%d] %q[%d] %s\n", c.port, c.peer, c.peerPort, cmp.Or(settings, "w=3 s=7 e=3"))
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// lids is OpenSM's memory of the LIDs that it gave, which it keeps to.
func (s Shape) lids() string {
	var text strings.Builder
	for i, node := range s.nodes() {
		guid := nodeGUID(i + 1)
		if isHost(node) {
			guid++
		}
		fmt.Fprintf(&text, "0x%016x 0x%04x 0x%04[2]x\n\n", guid, i+1)
	}
	return text.String()
}
