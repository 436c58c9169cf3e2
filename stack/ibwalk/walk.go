// Package ibwalk follows the forwarding tables of an InfiniBand fabric from this host to another port, and back.
// It sends only Get, one query at a time, to the nodes on the way and to the subnet manager.
package ibwalk

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/umad"
)

// byLID is the advice where the server's port cannot be found.
const byLID = "Give the LID that ibstat shows on the server:  nfsrdma-doctor path --lid LID"

// Fabric is the way into a fabric.
type Fabric struct {
	Local    umad.Local
	Exchange func(umad.Request) ([umad.Size]byte, error)
	// Wait is called between the two readings of the counters.
	Wait func()
}

// Destination is the port to walk to where its LID is not known.
type Destination struct {
	GID  [16]byte
	PKey uint16
}

type walker struct {
	Fabric
	walk      facts.Walk
	onChange  func(facts.Walk)
	nodes     map[uint64]*node
	out, back way
	// silenced is set at the first silence. On a fabric that wants a key, each further query would raise an alarm.
	silenced bool
}

type way struct {
	steps  []step
	end    facts.WayEnd
	source facts.Source
}

// step is a node with the ports of entry and exit, which are 0 where it has none.
type step struct {
	*node
	in, out int
}

// Walk completes a plan, which has the LID to walk to unless a destination is given. It publishes the walk as it
// grows, and must not be expected to keep a published one unchanged.
func (f Fabric) Walk(ctx context.Context, plan facts.Walk, to Destination, publish func(facts.Walk)) {
	plan.Device, plan.Port = f.Local.Device, f.Local.Port
	w := &walker{Fabric: f, walk: plan, onChange: publish, nodes: map[uint64]*node{}}
	err := w.run(ctx, to)
	w.walk.Finished = err == nil
	if err != nil && ctx.Err() == nil {
		w.walk.NotRun = err.Error()
	}
	w.publish()
}

func (w *walker) run(ctx context.Context, to Destination) error {
	start, err := w.visit(ctx, nil)
	if endOf(err) != "" {
		w.walk.Advice = "On a virtual function, run path on the hypervisor. Otherwise ask who keeps the subnet manager's keys"
		return fmt.Errorf("%s port %d itself answers no query, so the fabric wants a management key (M_Key), "+
			"or this is a virtual function", w.walk.Device, w.walk.Port)
	}
	if err != nil {
		return err
	}
	own := start.ports[start.port]
	if own != nil && own.State != facts.PortActive {
		w.out = way{steps: []step{{node: start.node, out: start.port}}, end: facts.WayLinkDown}
		return nil
	}
	if w.walk.LID == 0 {
		if w.walk.LID, err = w.findLID(ctx, to); err != nil {
			return err
		}
	}
	switch {
	case w.walk.LID == 0:
		w.walk.Advice = byLID
		return errors.New("the subnet manager did not tell its LID")
	case start.owns(w.walk.LID):
		return errors.New("that is this host's own port")
	}
	return w.walkBothWays(ctx, start.node)
}

func (w *walker) walkBothWays(ctx context.Context, start *node) error {
	if err := w.follow(ctx, &w.out, start, w.walk.LID); err != nil {
		return err
	}
	if w.out.end == facts.WayArrived {
		if err := w.follow(ctx, &w.back, w.out.steps[len(w.out.steps)-1].node, start.hop.LID); err != nil {
			return err
		}
	}
	if err := w.watchCounters(ctx); err != nil || w.silenced || w.walk.Manager != nil {
		return err
	}
	return w.greetManager(ctx)
}

// follow notes a silence or a refusal as the way's end, and returns any other error.
func (w *walker) follow(ctx context.Context, way *way, from *node, lid int) (err error) {
	way.steps = []step{{node: from}}
	for way.end == "" && err == nil {
		way.end, err = w.advance(ctx, way, lid)
		w.publish()
	}
	if end := endOf(err); end != "" {
		way.end, way.source = end, facts.Source{Name: "query", Text: err.Error()}
		w.silenced = end == facts.WaySilent
		return nil
	}
	return err
}

// advance adds a step to the way, or says why it ends.
func (w *walker) advance(ctx context.Context, way *way, lid int) (facts.WayEnd, error) {
	earlier, here := way.steps[:len(way.steps)-1], &way.steps[len(way.steps)-1]
	switch {
	case here.owns(lid):
		return facts.WayArrived, nil
	case here.hop.Kind != facts.HopSwitch && len(earlier) > 0:
		return facts.WayAstray, nil
	case slices.ContainsFunc(earlier,
		func(s step) bool { return s.node == here.node }), len(here.route) == longestRoute:
		return facts.WayLoop, nil
	}
	exit, err := w.exit(ctx, here.node, lid)
	if err != nil {
		return "", err
	}
	way.source = facts.Source{Name: fmt.Sprintf("%s of LID %d", forwardingTable.name, here.hop.LID)}
	if exit == 0 {
		way.source.Text = fmt.Sprintf("no port for LID %d", lid)
		return facts.WayNoRoute, nil
	}
	way.source.Text = fmt.Sprintf("port %d for LID %d", exit, lid)
	port, err := w.port(ctx, end{here.node, exit})
	if err != nil {
		return "", err
	}
	here.out = exit
	if port.State != facts.PortActive {
		return facts.WayLinkDown, nil
	}
	next, err := w.cross(ctx, end{here.node, exit})
	if err != nil {
		return "", err
	}
	way.steps = append(way.steps, step{node: next.node, in: next.port})
	_, err = w.port(ctx, next)
	return "", err
}

// endOf is empty for an error that is not the fabric's answer.
func endOf(err error) facts.WayEnd {
	if _, refused := errors.AsType[refusal](err); refused {
		return facts.WayRefused
	}
	if errors.Is(err, umad.ErrSilent) {
		return facts.WaySilent
	}
	return ""
}

func (w *walker) publish() {
	w.walk.Out, w.walk.Back = w.out.facts(), w.back.facts()
	w.onChange(w.walk)
}

func (w *way) facts() facts.Way {
	result := facts.Way{End: w.end, Source: w.source}
	for _, s := range w.steps {
		hop := s.hop
		hop.In, hop.Out = s.ports[s.in], s.ports[s.out]
		result.Hops = append(result.Hops, hop)
	}
	return result
}
