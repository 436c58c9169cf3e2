package rpctrace

import (
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

// Bounds on one task.
const (
	mostSteps   = 20
	mostTags    = 64
	longestLine = 240
)

// key tells tasks apart: a client's by their own number and their RPC client's, a server's by xid.
type key struct {
	number, client uint32
}

const onServer = 1<<32 - 2

// tag is a number by which a later line, which names no task, refers to one.
type tag struct {
	kind  tagKind
	value uint64
}

type tagKind uint8

// The first three are the handles of the kinds of chunk.
const (
	readChunk tagKind = iota
	writeChunk
	replyChunk
	region
	send
)

var chunkNames = [...]string{facts.ReadChunk, facts.WriteChunk, facts.ReplyChunk}

type chunk struct {
	segments, offered, returned int
	echoed                      bool
}

// task is a call while it is being rebuilt. Records are reused, with their buffers.
type task struct {
	call

	steps []step
	tags  []tag
}

// call is the part of a task that starts afresh.
type call struct {
	key key
	// order counts the host's tasks. older and newer link those in the table.
	order        int
	older, newer *task
	input        string
	thread       thread

	program, procedure string
	xid                uint32
	start, end         instant
	// begun says that the trace shows the task from its start.
	begun, answered, ended bool
	// storageOnly marks a request of which the trace shows only the part of the file system.
	storageOnly bool
	// broken marks an error of the RPC layer or below, as against one of NFS.
	broken bool
	// unsure marks a status that may be either.
	unsure bool
	status int
	// cutBy is the closing of a connection that it has waited through.
	cutBy *closing
	queue string

	transmissions, completions int
	sent, received, payload    int
	chunks                     [len(chunkNames)]chunk
	// marshalled says that the chunks have gone out, so that new ones replace them.
	marshalled bool
	// again says that it was sent a second time.
	again        bool
	omittedSteps int
}

func (t *task) role() facts.Role {
	if t.key.client == onServer {
		return facts.RoleServer
	}
	return facts.RoleClient
}

// isNFS leaves out rpcbind, the callbacks and the side protocols, whose failures are often routine.
func (t *task) isNFS() bool {
	return t.program == "" || len(t.program) == len("nfs4") && strings.HasPrefix(t.program, "nfs")
}

func (t *task) waiting() bool { return !t.answered && !t.ended && t.role() == facts.RoleClient }

func (t *task) addTag(kind tagKind, value uint64) {
	if len(t.tags) < mostTags {
		t.tags = append(t.tags, tag{kind, value})
	}
}

// moved is the file data that crossed, as far as the trace shows it.
func (t *task) moved() int {
	switch {
	case t.status != 0 || !t.answered:
		return 0
	case t.payload > 0:
		return t.payload
	}
	return t.chunks[readChunk].offered + t.chunks[writeChunk].returned
}

// size is the file data that the task moved or, failing that, was to move.
func (t *task) size() int {
	if moved := t.moved(); moved > 0 || t.answered && t.status == 0 && t.chunks[writeChunk].echoed {
		return moved
	}
	return t.room()
}

func (t *task) room() int {
	return max(t.payload, t.chunks[readChunk].offered+t.chunks[writeChunk].offered)
}

func (t *task) latency() time.Duration { return max(t.end.since(&t.start), 0) }

// addStep records a line. A full task drops a step from its middle.
func (t *task) addStep(l *parse.Line, now *instant, kind stepKind, a, b int) {
	n := len(t.steps)
	switch {
	case n == mostSteps:
		middle := t.steps[n/2]
		copy(t.steps[n/2:], t.steps[n/2+1:])
		t.steps[n-1] = middle
		t.omittedSteps++
	case n < cap(t.steps):
		t.steps = t.steps[:n+1]
	default:
		t.steps = append(t.steps, step{})
	}
	s := &t.steps[len(t.steps)-1]
	s.kind, s.a, s.b, s.line, s.after = kind, a, b, l.Number, max(now.since(&t.start), 0)
	s.text = append(s.text[:0], l.Raw[:min(len(l.Raw), longestLine)]...)
}

// lastStep returns the latest step if it is of that kind.
func (t *task) lastStep(kind stepKind) *step {
	if n := len(t.steps); n > 0 && t.steps[n-1].kind == kind {
		return &t.steps[n-1]
	}
	return nil
}

func (t *task) fact(outcome facts.TaskOutcome) facts.Task {
	f := facts.Task{
		Role: t.role(), Program: t.program, Procedure: t.procedure, XID: t.xid,
		Start: t.start.moment(), End: t.end.moment(), Latency: t.latency(), Outcome: outcome, Status: t.status,
		Queue: t.queue, Transmissions: t.transmissions, Completions: t.completions,
		Sent: t.sent, Received: t.received, Payload: t.moved(), Size: t.size(), OmittedSteps: t.omittedSteps,
	}
	if f.Role == facts.RoleClient {
		f.ID = int(t.key.number)
	}
	for kind, c := range t.chunks {
		if c.segments == 0 {
			continue
		}
		offered := facts.Chunk{Kind: chunkNames[kind], Segments: c.segments, Offered: c.offered}
		if c.echoed {
			offered.Returned = &c.returned
		}
		f.Chunks = append(f.Chunks, offered)
	}
	for i := range t.steps {
		s := &t.steps[i]
		f.Steps = append(f.Steps, facts.Step{
			After: s.after, What: s.describe(), Failed: s.failed(),
			Source: parse.Quote(t.input, s.line, string(s.text)),
		})
	}
	return f
}
