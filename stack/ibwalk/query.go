package ibwalk

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/umad"
)

// attribute is something that a node can be asked for.
type attribute struct {
	name string
	id   uint16
}

var (
	classPortInfo   = attribute{"ClassPortInfo", 0x01}
	nodeDescription = attribute{"NodeDescription", 0x10}
	nodeInfo        = attribute{"NodeInfo", 0x11}
	switchInfo      = attribute{"SwitchInfo", 0x12}
	portCounters    = attribute{"PortCounters", 0x12}
	portInfo        = attribute{"PortInfo", 0x15}
	forwardingTable = attribute{"LinearForwardingTable", 0x19}
	pathRecord      = attribute{"PathRecord", 0x35}
)

const (
	// methodGet is the only method in this package. A Set of PortCounters would clear them.
	methodGet = 0x01
	// dataAt is where a node's attribute starts in a MAD, and recordAt the subnet manager's.
	dataAt, recordAt = 64, 56
	// longestRoute is the most hops that a directed route can hold.
	longestRoute = 63
	// tries allows for one lost packet, since management packets have no flow control.
	tries = 2

	nodeTimeout    = time.Second
	managerTimeout = 2 * time.Second
)

// refusal is an answer with an error for its status.
type refusal uint16

func (r refusal) Error() string { return fmt.Sprintf("refused with status %#04x", uint16(r)) }

func newGet(class byte, what attribute, modifier int) umad.Request {
	request := umad.Request{Timeout: nodeTimeout}
	copy(request.MAD[:], []byte{1, class, umad.Version(class), methodGet})
	binary.BigEndian.PutUint16(request.MAD[16:], what.id)
	binary.BigEndian.PutUint32(request.MAD[20:], uint32(modifier))
	return request
}

// get sends one query and waits for it. It counts a try that went unanswered in lost.
func (w *walker) get(ctx context.Context, request umad.Request, lost *int) ([]byte, error) {
	const busy, directionBit = 0x0001, 0x8000
	var last error
	for range tries {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		w.walk.Queries++
		answer, err := w.Exchange(request)
		status := binary.BigEndian.Uint16(answer[4:]) &^ directionBit
		switch {
		case errors.Is(err, umad.ErrSilent):
			*lost++
			last = err
		case err != nil:
			return nil, err
		case status&busy != 0:
			last = refusal(status)
		case status != 0:
			return nil, refusal(status)
		default:
			return answer[:], nil
		}
	}
	return nil, last
}

// askNode goes by a directed route, which needs neither LIDs nor the switches' tables.
func (w *walker) askNode(ctx context.Context, n *node, what attribute, modifier int) ([]byte, error) {
	const hopCountAt, sourceAndDestinationAt, routeAt = 7, 32, 129
	request := newGet(umad.ClassDirectedRoute, what, modifier)
	request.MAD[hopCountAt] = byte(len(n.route))
	binary.BigEndian.PutUint32(request.MAD[sourceAndDestinationAt:], 0xFFFFFFFF) // directed from end to end
	copy(request.MAD[routeAt:], n.route)
	answer, err := w.get(ctx, request, &n.hop.Unanswered)
	if err != nil {
		return nil, fmt.Errorf("%s by the ports %v: %w", what.name, n.route, err)
	}
	return answer[dataAt : dataAt+64], nil
}

func word(data []byte, at int) int { return int(binary.BigEndian.Uint16(data[at:])) }
