package rpctrace

import (
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// rpcdebugKeywords pick the quarter of a trace's lines that are read.
var rpcdebugKeywords = []string{
	"call_start ", "reserved req", "xprt_transmit(", "xmit complete", "Using frmr", "chunk elem", "rpcrdma_encode_",
	"event_process", "count_chunks", "bytes received)", "call_decode result", ", status ", "(status -",
	"call_timeout (m", "connect_status:", "conn_upcall", "connect_worker", "xprt_setup_rdma",
	// All that current kernels print.
	", cwnd was ", "did not find xid", "waiting for request slot",
	"xs_tcp_", "xs_local_", " a:call_", " a:rpc_",
}

// rpcdebug takes what follows "RPC: ": a task's number if there is one, and the message.
func (s *builder) rpcdebug(text string) {
	word, rest := cutWord(text)
	if isNumber(word) {
		s.taskMessage(key{number: uint32(decimal(word))}, rest)
	} else {
		s.transportMessage(word, rest)
	}
}

func (s *builder) taskMessage(k key, message string) {
	word, rest := cutWord(message)
	switch word {
	case "call_start": // nfs4 proc READ (async)
		program, rest := cutWord(rest)
		procedure, _ := cutWord(after(rest, "proc "))
		s.begin(k, program, procedure)
	case "reserved": // req ADDRESS xid XID
		s.task(k).xid = uint32(hex(after(rest, "xid ")))
	case "xmit":
		if t := s.tasks.find(k); t != nil {
			t.marshalled = true
		}
	case "xid": // XID complete (N bytes received)
		t := s.task(k)
		t.xid = uint32(hex(rest))
		s.reply(t, decimal(after(rest, "(")))
	case "call_decode":
		if result, ok := strings.CutPrefix(rest, "result "); ok {
			t := s.task(k)
			s.answer(t)
			s.refuse(t, min(decimal(result), 0), 0)
		}
	case "return": // N, status N
		if t := s.tasks.find(k); t != nil {
			s.returnStatus(t, decimal(after(rest, "status ")))
		}
	case "call_timeout":
		s.step(s.task(k), stepTimeout, 0, 0)
	case "call_connect_status":
		// xprt_connect_status has told the real error if this one is EIO.
		if t := s.task(k); t.lastStep(stepNoConnection) == nil {
			s.connectStatus(t, decimal(after(rest, "status ")))
		}
	case "xprt_connect_status:":
		s.connectStatus(s.task(k), decimal(after(rest, "error ")))
	case "rpcrdma_encode_read_list:":
		s.offerIn(s.task(k), readChunk, rest)
	case "rpcrdma_encode_write_list:":
		s.offerIn(s.task(k), writeChunk, rest)
	case "rpcrdma_encode_reply_chunk:":
		s.offerIn(s.task(k), replyChunk, rest)
	default:
		if size, ok := strings.CutPrefix(word, "xprt_transmit("); ok {
			s.encoding = s.task(k)
			s.transmit(s.encoding, decimal(size))
		}
	}
}

// returnStatus ends a task. rpcdebug shows every reply, so an error without one is the RPC layer's.
func (s *builder) returnStatus(t *task, status int) {
	if status < 0 && !t.answered && t.begun {
		s.fail(t, status)
	}
	s.end(t, status)
}

func (s *builder) offerIn(t *task, kind tagKind, text string) {
	if length, handle, ok := segment(text); ok && t != nil {
		s.offer(t, kind, length, handle)
	}
}

var chunkKinds = map[string]tagKind{"read": readChunk, "write": writeChunk, "reply": replyChunk}

func (s *builder) transportMessage(function, rest string) {
	switch function {
	case "rpcrdma_event_process:":
		s.quoteFirst(&s.trace.OldTransport)
		if event, ok := strings.CutPrefix(rest, "event rep "); ok {
			s.oldCompletion(event)
		}
	case "rpcrdma_register_frmr_external:":
		if s.encoding != nil {
			s.encoding.addTag(region, hex(after(rest, "frmr ")))
		}
	case "rpcrdma_create_chunks:": // KIND chunk elem SEGMENT
		name, rest := cutWord(rest)
		if kind, ok := chunkKinds[name]; ok {
			s.offerIn(s.encoding, kind, rest)
		}
	case "rpcrdma_count_chunks:":
		if length, handle, ok := segment(rest); ok {
			s.returned(length, handle)
		}
	case "rpcrdma_conn_upcall:":
		s.upcall(rest)
	case "xprt_setup_rdma:", "xprt_rdma_connect_worker:":
		s.trace.OverRDMA = true
	}
}

// oldCompletion reads "CONTEXT status S opcode O length N". Status and opcode are hexadecimal. The
// length means something only for a Receive, and the opcode only on success.
func (s *builder) oldCompletion(text string) {
	context, rest := cutWord(text)
	rest, whole := strings.CutPrefix(rest, "status ")
	status, rest := cutWord(rest)
	if !whole || !strings.HasPrefix(rest, "opcode ") {
		return
	}
	var t *task
	w := someWork
	switch opcode := hex(rest[len("opcode "):]); {
	case status == "0" && opcode == 0x80:
		w, s.arrived = receiveWork, true
	case context == "(null)" || hex(context) == 0:
		w = sendWork
	default:
		t, _ = s.tasks.tagged(region, region, hex(context))
		if t != nil {
			w = registerWork
		}
	}
	s.complete(t, facts.RoleClient, w, int(hex(status)&0xff), 0)
}

// upcallEvents has the words of both the transport's own table and rdma_event_msg.
var upcallEvents = []struct {
	words string
	event int
}{
	{"established", established}, {"disconnected", disconnected}, {"rejected", rejected},
	{"unreachable", unreachable}, {"connect error", connectError}, {"device removal", deviceRemoval},
	{"address change", addressChange}, {"address error", addressError}, {"route error", routeError},
	{"address resolution error", addressError}, {"route resolution error", routeError},
}

// upcall reads "EVENT: PEER (ep ...)", "PEER (ep ...): EVENT" and "CM address resolution error".
func (s *builder) upcall(text string) {
	text, _, _ = strings.Cut(text, "RPC:")
	var l *link
	for word := range strings.FieldsSeq(text) {
		if peer := endpoint(word); peer.IsValid() {
			l = s.transport(peer)
		}
	}
	for _, e := range upcallEvents {
		switch {
		case !strings.Contains(text, e.words):
		case l != nil:
			s.connectionEvent(l, e.event, 0)
		case strings.HasPrefix(text, "CM "):
			s.trace.OverRDMA = true
			s.report(nil, incidentKey{kind: facts.IncidentCM, role: facts.RoleClient, code: e.event})
		}
	}
}

func isPendingRow(text string) bool {
	return isNumber(text) && strings.Contains(text, " a:") && strings.Contains(text, " q:")
}

// pendingRow reads a row of the list that a write to rpc_debug prints:
// PID FLAGS STATUS CLIENT REQUEST TIMEOUT OPS PROGRAM PROCEDURE a:ACTION q:QUEUE.
func (s *builder) pendingRow(text string) {
	before, _, _ := strings.Cut(text, " a:")
	fields := strings.Fields(before)
	if len(fields) < 9 {
		return
	}
	t := s.task(key{number: uint32(decimal(fields[0]))})
	if !t.waiting() {
		return
	}
	s.identify(t, fields[len(fields)-2], fields[len(fields)-1])
	queue, _ := cutWord(after(text, " q:"))
	t.queue = s.pool.name(queue)
	errno := -min(decimal(fields[2]), 0)
	if errno == tryAgain { // It waits for its turn.
		errno = 0
	}
	s.step(t, stepListed, errno, 0)
}
