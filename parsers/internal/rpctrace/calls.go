package rpctrace

import (
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// This file has the steps of a call that rpcdebug and tracepoints have in common.

func (s *builder) begin(k key, program, procedure string) *task {
	t := s.create(k)
	t.begun = true
	s.identify(t, program, procedure)
	s.step(t, stepStart, 0, 0)
	return t
}

// identify takes the program as "nfs4" or "nfsv4".
func (s *builder) identify(t *task, program, procedure string) {
	if t.procedure != "" || procedure == "" {
		return
	}
	if v := strings.LastIndexByte(program, 'v'); v > 0 && isNumber(program[v+1:]) {
		program = program[:v] + program[v+1:]
	}
	if procedure == "0" {
		procedure = "NULL"
	}
	t.program, t.procedure = s.pool.name(program), s.pool.name(procedure)
	if t.program == unnamed && len(s.pool.names) >= mostNames {
		s.noteLimit("names of traced procedures", mostNames)
	}
}

func (s *builder) offer(t *task, kind tagKind, length int, handle uint64) {
	s.trace.OverRDMA = true
	if t.marshalled {
		t.again = t.again || t.chunks != [len(chunkNames)]chunk{}
		t.marshalled, t.chunks, t.tags = false, [len(chunkNames)]chunk{}, t.tags[:0]
	}
	c := &t.chunks[kind]
	c.segments++
	c.offered += length
	t.addTag(kind, handle)
	s.chunkStep(t, stepOffer, kind, c.offered)
}

// returned takes the length that the server put in a segment.
func (s *builder) returned(length int, handle uint64) {
	if t, kind := s.tasks.tagged(writeChunk, replyChunk, handle); t != nil {
		c := &t.chunks[kind]
		c.returned, c.echoed = c.returned+length, true
		s.chunkStep(t, stepReturn, kind, c.returned)
	}
}

// chunkStep gives all the segments of a chunk one step.
func (s *builder) chunkStep(t *task, kind stepKind, of tagKind, bytes int) {
	for i := len(t.steps) - 1; i >= 0; i-- {
		before := &t.steps[i]
		if before.kind == kind && before.a == int(of) {
			before.b = bytes
			return
		}
		if before.kind != stepCompletion {
			break
		}
	}
	s.step(t, kind, int(of), bytes)
}

func (s *builder) transmit(t *task, bytes int) {
	t.sent = max(t.sent, bytes)
	switch {
	case t.lastStep(stepResend) != nil: // A retransmission has two events.
	case t.transmissions == 0:
		t.transmissions = 1
		s.step(t, stepSend, bytes, 0)
	default:
		s.resend(t, t.transmissions+1)
	}
}

func (s *builder) resend(t *task, transmission int) {
	t.transmissions, t.again = max(transmission, t.transmissions+1), true
	s.step(t, stepResend, t.transmissions, 0)
	if c := s.lastClosing; c != nil && t.isNFS() {
		c.resent = true
	}
}

// complete takes a work completion. The task is nil where the line does not lead to one.
func (s *builder) complete(t *task, role facts.Role, w work, status, vendor int) {
	s.trace.OverRDMA = true
	switch summary := &s.trace.Summary; status {
	case 0:
		summary.Completions++
	case flushed:
		summary.Flushed++
		// The Send of a last, small reply may race with an orderly disconnect.
		if role == facts.RoleServer && (w == readWork || w == writeWork || w == sendWork && t != nil && t.payload > 0) {
			s.serverDrop(t)
		}
		return
	default:
		summary.FailedCompletions++
		k := incidentKey{kind: facts.IncidentCompletion, role: role, what: w.String(), code: status, status: vendor}
		s.report(t, k).notePayload(s.largestInFlight(t))
		if role == facts.RoleServer {
			s.replyFailed(t)
		}
	}
	if t == nil {
		return
	}
	t.completions++
	if status != 0 || w == sendWork || w == readWork || w == writeWork {
		s.step(t, stepCompletion, int(w), status)
	}
}

func (s *builder) reply(t *task, bytes int) {
	if s.arrived {
		t.completions++
	}
	s.arrived = false
	if bytes < 0 { // The transport could not use the reply.
		s.fail(t, bytes)
		return
	}
	t.received = bytes
	s.answer(t)
	s.step(t, stepReply, bytes, 0)
}

// answer notes that the server has replied, which many events imply.
func (s *builder) answer(t *task) {
	if t.answered {
		return
	}
	t.answered, s.lastAnswered = true, max(s.lastAnswered, t.order)
	if t.cutBy != nil && !t.again {
		t.cutBy.waiting-- // It was on another connection, or had not been sent.
		t.cutBy = nil
	}
}

// refuse takes an NFS error. The operation is NFSv4's, or 0.
func (s *builder) refuse(t *task, status, operation int) {
	status = errnoOf(status)
	if status == 0 || t.status != 0 || interrupted(status) {
		return
	}
	s.answer(t)
	t.status = status
	s.step(t, stepStatus, status, 0)
	if t.isNFS() && (status != noEntry || t.thread.mounting) {
		s.report(t, incidentKey{
			kind: facts.IncidentStatus, role: t.role(), what: t.procedure, code: status, status: operation,
		})
	}
}

// fail takes an error of the RPC layer.
func (s *builder) fail(t *task, errno int) {
	errno = magnitude(errno)
	if errno == 0 || t.broken {
		return
	}
	t.broken, t.status = true, errno
	s.step(t, stepError, errno, 0)
	if t.isNFS() && !interrupted(errno) {
		s.report(t, incidentKey{kind: facts.IncidentRPC, role: t.role(), what: t.procedure, code: errno})
	}
}

func (s *builder) connectStatus(t *task, errno int) {
	errno = magnitude(errno)
	if errno == 0 || errno == tryAgain || interrupted(errno) {
		return
	}
	s.step(t, stepNoConnection, errno, 0)
	if t.isNFS() {
		s.report(t, incidentKey{kind: facts.IncidentConnect, role: facts.RoleClient, code: errno})
	}
}

// end takes the task's last status, which is a count of bytes if it is positive.
func (s *builder) end(t *task, status int) {
	if t.ended {
		return
	}
	switch {
	case status >= 0 && t.status == 0:
		s.answer(t)
	case interrupted(-status):
		t.status = -status
	case t.answered:
		s.refuse(t, min(status, 0), 0)
	case t.status == 0:
		// The trace does not show whether this came from the server or from the transport.
		t.status, t.unsure = -status, true
	}
	s.step(t, stepEnd, t.status, 0)
	if t.status == 0 && !t.broken {
		s.succeed(t)
	}
	s.close(t)
}
