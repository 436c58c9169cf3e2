package mounts

import (
	"cmp"
	"net/netip"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

const (
	switchesDir = "/sys/kernel/sunrpc/xprt-switches"
	// oneCredit is the congestion window's unit, RPC_CWNDSCALE.
	oneCredit = 256
)

// addStates gives each RDMA connection its state. It reads no socket's entry: those take the
// socket's receive lock, and crash some kernels if the socket is closing.
func addStates(mounts []facts.Mount, tree *hosttree.Tree) {
	byName := map[string][]*facts.TransportState{}
	byPeer := map[netip.Addr][]string{}
	for _, dir := range tree.List(switchesDir, "switch-*") {
		if states := readSwitch(tree, dir); states != nil {
			byName[path.Base(dir)] = states
			byPeer[states[0].Peer] = append(byPeer[states[0].Peer], path.Base(dir))
		}
	}
	for i := range mounts {
		m := &mounts[i]
		candidates := byPeer[m.Address.WithZone("")]
		if !m.OverRDMA() || len(candidates) == 0 {
			continue
		}
		name := candidates[0]
		if len(candidates) > 1 {
			name = switchOf(tree, m)
		}
		if states := byName[name]; len(states) == len(m.Transports) {
			for j := range states {
				m.Transports[j].State = states[j]
			}
		}
	}
}

// switchOf follows the link from a mount to its RPC client, which Linux has from 6.5 on.
func switchOf(tree *hosttree.Tree, m *facts.Mount) string {
	dir, _ := tree.Resolve("/sys/fs/nfs/" + m.DeviceNumber + "/nfs_client/switch")
	return path.Base(dir)
}

// readSwitch returns a switch's RDMA connections in the order in which they were made.
func readSwitch(tree *hosttree.Tree, dir string) []*facts.TransportState {
	connections := tree.List(dir, "xprt-*-rdma")
	slices.SortStableFunc(connections, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	var states []*facts.TransportState
	for _, connection := range connections {
		flags := strings.Fields(strings.TrimPrefix(tree.Value(connection+"/xprt_state"), "state="))
		state := &facts.TransportState{
			Flags:  flags,
			Source: facts.Source{Name: connection + "/xprt_state", Text: "state=" + strings.Join(flags, " ")},
		}
		state.Peer, _ = netip.ParseAddr(tree.Value(connection + "/dstaddr"))
		state.Peer = state.Peer.WithZone("")
		info := tree.Value(connection + "/xprt_info")
		if !slices.Contains(flags, "CONNECTED") {
			info = tree.Value(dir + "/xprt_switch_info") // A closed connection's own file shows no calls.
		}
		for field := range strings.FieldsSeq(info) {
			name, value, _ := strings.Cut(field, "=")
			switch n, _ := strconv.Atoi(value); name {
			case "cong_win":
				state.Credits = n / oneCredit
			case "tasks_queuelen", "queue_len":
				state.Calls = n
			}
		}
		states = append(states, state)
	}
	return states
}
