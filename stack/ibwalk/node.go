package ibwalk

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// node is a switch, or one port of an adapter. It remembers its answers, so that the way back asks only what is new.
type node struct {
	hop facts.Hop
	// route has the port by which a query leaves each node before this one.
	route []byte
	// ownPort is the one that has the LID: 0 on a switch.
	ownPort int
	// lids counts the LIDs from hop.LID on, and lastRouted is the highest in a switch's table.
	lids, lastRouted int
	speeds           speedFields

	ports map[int]*facts.HopPort
	peers map[int]end
}

// end is a node's port.
type end struct {
	*node
	port int
}

func (n *node) owns(lid int) bool {
	return n.hop.LID != 0 && n.hop.LID <= lid && lid < n.hop.LID+n.lids
}

// visit returns the node at the end of a route, with the port by which it was entered.
func (w *walker) visit(ctx context.Context, route []byte) (end, error) {
	n := &node{route: route, ports: map[int]*facts.HopPort{}, peers: map[int]end{}}
	info, err := w.askNode(ctx, n, nodeInfo, 0)
	if err != nil {
		return end{}, err
	}
	portGUID, entry := binary.BigEndian.Uint64(info[20:]), int(info[36])
	if known := w.nodes[portGUID]; known != nil {
		return end{known, entry}, nil
	}
	n.hop.GUID = fmt.Sprintf("%#016x", binary.BigEndian.Uint64(info[12:]))
	switch info[2] {
	case 2:
		n.hop.Kind, n.hop.Adaptive = facts.HopSwitch, canRouteAdaptively(info)
	case 3:
		n.hop.Kind, n.ownPort = facts.HopRouter, entry
	default:
		n.hop.Kind, n.ownPort = facts.HopHost, entry
	}
	if err := w.describe(ctx, n); err != nil {
		return end{}, err
	}
	w.nodes[portGUID] = n
	return end{n, entry}, nil
}

// canRouteAdaptively knows NVIDIA's switches from Switch-IB on. Whether they do is in no standard attribute.
func canRouteAdaptively(info []byte) bool {
	const mellanox, switchIB = 0x0002C9, 0xCB20
	return binary.BigEndian.Uint32(info[36:])&0xFFFFFF == mellanox && word(info, 30) >= switchIB
}

func (w *walker) describe(ctx context.Context, n *node) error {
	description, err := w.askNode(ctx, n, nodeDescription, 0)
	if err != nil {
		return err
	}
	name, _, _ := bytes.Cut(description, []byte{0})
	n.hop.Name = strings.TrimSpace(strings.ToValidUTF8(string(name), "?"))

	info, err := w.askNode(ctx, n, portInfo, n.ownPort)
	if err != nil {
		return err
	}
	n.hop.LID, n.lids, n.speeds = word(info, 16), 1<<(info[34]&7), speedFieldsOf(info)
	if n.hop.Kind != facts.HopSwitch {
		n.ports[n.ownPort] = n.decodePort(n.ownPort, info)
		return nil
	}
	if info, err = w.askNode(ctx, n, switchInfo, 0); err == nil {
		n.lastRouted = word(info, 6)
	}
	return err
}

// port returns a port's state and rates.
func (w *walker) port(ctx context.Context, e end) (*facts.HopPort, error) {
	if e.ports[e.port] == nil {
		info, err := w.askNode(ctx, e.node, portInfo, e.port)
		if err != nil {
			return nil, err
		}
		e.ports[e.port] = e.decodePort(e.port, info)
	}
	return e.ports[e.port], nil
}

// cross returns the other end of a port's link.
func (w *walker) cross(ctx context.Context, from end) (end, error) {
	if to, known := from.peers[from.port]; known {
		return to, nil
	}
	to, err := w.visit(ctx, append(slices.Clone(from.route), byte(from.port)))
	if err != nil {
		return end{}, err
	}
	from.peers[from.port], to.peers[to.port] = to, from
	return to, nil
}

// exit returns the port by which a node sends to a LID, and 0 if it has none.
func (w *walker) exit(ctx context.Context, n *node, lid int) (int, error) {
	const entriesInBlock, noPort = 64, 255
	if n.hop.Kind != facts.HopSwitch {
		return n.ownPort, nil
	}
	if lid > n.lastRouted {
		return 0, nil
	}
	block, err := w.askNode(ctx, n, forwardingTable, lid/entriesInBlock)
	if err != nil || block[lid%entriesInBlock] == noPort {
		return 0, err
	}
	return int(block[lid%entriesInBlock]), nil
}
