package mounts

import (
	"cmp"
	"net/netip"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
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
		name := path.Base(dir)
		byName[name] = readSwitch(tree, dir)
		for _, state := range byName[name] {
			byPeer[state.Peer] = append(byPeer[state.Peer], name)
		}
	}
	for i := range mounts {
		m := &mounts[i]
		if !m.OverRDMA() || len(byPeer) == 0 || m.FromOtherNetwork() {
			continue
		}
		var candidates []string
		for _, address := range append(nfstext.AddressList(m.Options["remoteports"]), m.Address.WithZone("")) {
			candidates = append(candidates, byPeer[address]...)
		}
		candidates = slices.DeleteFunc(candidates, func(name string) bool {
			return len(byName[name]) != len(m.Transports)
		})
		slices.Sort(candidates)
		if candidates = slices.Compact(candidates); len(candidates) != 1 {
			candidates = []string{switchOf(tree, m)}
		}
		if states := byName[candidates[0]]; len(states) == len(m.Transports) {
			for j, state := range inOrderOfMount(m, states) {
				m.Transports[j].State = state
			}
		}
	}
}

// inOrderOfMount puts the connections that were made at mounting before those that trunking added, which may
// have taken the lower number of one that was closed.
func inOrderOfMount(m *facts.Mount, states []*facts.TransportState) []*facts.TransportState {
	if has(m.Options, "remoteports") {
		return states
	}
	var first, added []*facts.TransportState
	for _, state := range states {
		if state.Peer == m.Address.WithZone("") {
			first = append(first, state)
		} else {
			added = append(added, state)
		}
	}
	return append(first, added...)
}

// switchOf follows the link from a mount to its RPC client, which Linux has from 6.5 on.
func switchOf(tree *hosttree.Tree, m *facts.Mount) string {
	dir, _ := tree.Resolve("/sys/fs/nfs/" + m.DeviceNumber + "/nfs_client/switch")
	return path.Base(dir)
}

// readSwitch returns a switch's RDMA connections in the order of their numbers. Like mountstats, it leaves out
// those that are offline.
func readSwitch(tree *hosttree.Tree, dir string) []*facts.TransportState {
	connections := tree.List(dir, "xprt-*-rdma")
	slices.SortStableFunc(connections, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	var states, closed []*facts.TransportState
	placed := 0
	for _, connection := range connections {
		flags := strings.Fields(strings.TrimPrefix(tree.Value(connection+"/xprt_state"), "state="))
		state := &facts.TransportState{
			Flags:  flags,
			Source: facts.Source{Name: connection + "/xprt_state", Text: "state=" + strings.Join(flags, " ")},
		}
		state.Peer, _ = netip.ParseAddr(tree.Value(connection + "/dstaddr"))
		state.Peer = state.Peer.WithZone("")
		switch {
		case state.Has("OFFLINE"):
			continue
		case state.Has("CONNECTED"):
			info := tree.Value(connection + "/xprt_info")
			state.Credits, state.Calls = setting(info, "cong_win")/oneCredit, setting(info, "tasks_queuelen")
			placed += state.Calls
		default:
			closed = append(closed, state)
		}
		states = append(states, state)
	}
	// A closed connection's own file shows no calls. Those that are left over belong to the ones that try to connect.
	isIdle := func(state *facts.TransportState) bool { return !state.Has("CONNECTING") }
	if trying := slices.DeleteFunc(slices.Clone(closed), isIdle); len(trying) > 0 {
		closed = trying
	}
	if closed != nil {
		unplaced := max(0, setting(tree.Value(dir+"/xprt_switch_info"), "queue_len")-placed)
		for _, state := range closed {
			state.Calls = unplaced
		}
	}
	return states
}

// setting returns the number of a line NAME=NUMBER, or 0.
func setting(text, name string) int {
	for field := range strings.FieldsSeq(text) {
		if value, found := strings.CutPrefix(field, name+"="); found {
			n, _ := strconv.Atoi(value)
			return n
		}
	}
	return 0
}
