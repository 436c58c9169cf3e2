package rpctrace

import (
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// clientEvents follows include/trace/events/{sunrpc,rpcrdma}.h and fs/nfs/nfs{,4}trace.h.
func clientEvents() map[string]reader {
	return map[string]reader{
		"rpc_request": func(s *builder, r *record) {
			if k, ok := r.key(); ok {
				program, procedure := r.call()
				s.begin(k, program, procedure)
			}
		},
		"xprt_transmit": ofTask(func(s *builder, t *task, r *record) {
			t.marshalled = true
			if r.number("status") == 0 {
				s.transmit(t, 0)
			}
		}),
		"xprt_retransmit": ofCall(func(s *builder, t *task, r *record) {
			t.marshalled = true
			s.resend(t, r.number("ntrans"))
		}),
		"rpc_xdr_sendto":     ofKnownTask(func(_ *builder, t *task, r *record) { t.sent = r.number("len") }),
		"rpc_xdr_recvfrom":   ofKnownTask(readReceived),
		"rpc_task_timeout":   ofKnownTask(readTimeout),
		"rpc_connect_status": ofTask(func(s *builder, t *task, r *record) { s.connectStatus(t, r.number("status")) }),
		"rpc_call_rpcerror":  ofTask(func(s *builder, t *task, r *record) { s.fail(t, r.number("tk_status")) }),
		"rpc_task_end":       ofKnownTask(func(s *builder, t *task, r *record) { s.end(t, r.number("status")) }),
		"rpc_stats_latency":  ofCall(readLatency),

		"rpc__auth_tooweak":  refusal(accessDenied, "a stronger security flavour is needed"),
		"rpc__bad_creds":     refusal(accessDenied, "bad credentials"),
		"rpc__stale_creds":   refusal(accessDenied, "stale credentials"),
		"rpc__prog_unavail":  refusal(notSupported, "no such program"),
		"rpc__prog_mismatch": refusal(notSupported, "no such version"),
		"rpc__garbage_args":  refusal(notSupported, "arguments that it cannot decode"),

		"xprtrdma_chunk_read":  offer(readChunk),
		"xprtrdma_chunk_write": offer(writeChunk),
		"xprtrdma_chunk_reply": offer(replyChunk),
		"xprtrdma_read_chunk":  offer(readChunk), // Their names up to 5.2.
		"xprtrdma_write_chunk": offer(writeChunk),
		"xprtrdma_reply_chunk": offer(replyChunk),
		"xprtrdma_decode_seg": func(s *builder, r *record) {
			if length, handle, ok := segment(r.fields); ok {
				s.returned(length, handle)
			}
		},
		"xprtrdma_post_send": ofKnownTask(func(s *builder, t *task, r *record) { s.post(t, send, r.completionID()) }),
		"xprtrdma_mr_fastreg": ofKnownTask(func(s *builder, t *task, r *record) {
			s.post(t, region, uint64(r.number("mr.id")))
		}),
		"xprtrdma_reply": ofTask(func(s *builder, t *task, _ *record) {
			s.trace.OverRDMA = true
			s.reply(t, s.arrivedBytes)
			s.arrivedBytes = 0
		}),

		"xprtrdma_wc_send":    completion(sendWork),
		"xprtrdma_wc_receive": completion(receiveWork),
		"xprtrdma_wc_fastreg": completion(registerWork),
		"xprtrdma_wc_li":      completion(invalidateWork),
		"xprtrdma_wc_li_wake": completion(invalidateWork),
		"xprtrdma_wc_li_done": completion(invalidateWork),

		"xprtrdma_op_connect": ofTransport(func(_ *builder, l *link, _ *record) { l.state = connecting }),
		"xprtrdma_connect":    ofTransport(readConnect),
		"xprtrdma_disconnect": ofTransport(func(s *builder, l *link, _ *record) { s.disconnect(l) }),
		"xprtrdma_cm_event":   ofTransport(readOldCMEvent),

		"xprtrdma_err_chunk":        errorReply("RDMA_ERROR: ERR_CHUNK"),
		"xprtrdma_err_vers":         errorReply("RDMA_ERROR: ERR_VERS"),
		"xprtrdma_err_unrecognized": errorReply("RDMA_ERROR of an unknown kind"),
		"xprtrdma_reply_vers_err":   incidentEvent(facts.IncidentProtocol, "a reply of another RPC-over-RDMA version"),
		"xprtrdma_reply_short_err":  incidentEvent(facts.IncidentProtocol, "a reply that is too short"),
		"xprtrdma_reply_hdr_err":    incidentEvent(facts.IncidentProtocol, "a reply with a malformed header"),
		"xprtrdma_marshal_failed":   incidentEvent(facts.IncidentPost, "build a call"),
		"xprtrdma_post_send_err":    incidentEvent(facts.IncidentPost, "post a Send"),
		"xprtrdma_post_recvs_err":   incidentEvent(facts.IncidentPost, "post a Receive"),
		"xprtrdma_post_linv_err":    incidentEvent(facts.IncidentPost, "post a memory invalidation"),
		"xprtrdma_frwr_maperr":      incidentEvent(facts.IncidentMapping, "a memory region"),
		"xprtrdma_frwr_sgerr":       incidentEvent(facts.IncidentMapping, "a chunk's pages"),
		"xprtrdma_dma_maperr":       incidentEvent(facts.IncidentMapping, "a buffer"),

		"nfs4_xdr_status":    ofTask(readStatus),
		"nfs_xdr_status":     ofCall(readStatus),
		"nfs_readpage_done":  readPayload,
		"nfs_writeback_done": readPayload,
		"nfs_readpage_short": readShort,
	}
}

type taskReader func(*builder, *task, *record)

func ofTask(read taskReader) reader {
	return func(s *builder, r *record) {
		k, ok := r.key()
		if !ok {
			return
		}
		t, xid := s.task(k), r.xid()
		// With no event for the start, only the xid shows that a task has made a new call.
		if xid != 0 && t.xid != 0 && t.xid != xid && (t.answered || t.ended) {
			t = s.create(k)
		}
		if xid != 0 {
			t.xid = xid
		}
		read(s, t, r)
	}
}

// ofKnownTask is for the events that also tasks without a call have, and those that have no task.
func ofKnownTask(read taskReader) reader {
	return func(s *builder, r *record) {
		if k, ok := r.key(); ok && s.tasks.find(k) != nil {
			read(s, s.tasks.find(k), r)
		}
	}
}

// ofCall is for the events that name the procedure.
func ofCall(read taskReader) reader {
	return ofTask(func(s *builder, t *task, r *record) {
		program, procedure := r.call()
		s.identify(t, program, procedure)
		read(s, t, r)
	})
}

func ofTransport(read func(*builder, *link, *record)) reader {
	return func(s *builder, r *record) {
		if peer := r.endpoint("peer"); peer.IsValid() {
			read(s, s.transport(peer), r)
		}
	}
}

func offer(kind tagKind) reader {
	return ofTask(func(s *builder, t *task, r *record) { s.offerIn(t, kind, r.fields) })
}

func readReceived(s *builder, t *task, r *record) {
	if !t.answered {
		s.reply(t, r.number("len"))
	}
	t.received = r.number("len")
}

// readStatus reads an NFS error. Only NFSv4 has the field "operation".
func readStatus(s *builder, t *task, r *record) {
	s.refuse(t, r.number("error"), r.number("operation"))
}

func readTimeout(s *builder, t *task, r *record) {
	// A task that only sleeps before a retry times out too.
	if t.waiting() && t.transmissions > 0 && strings.HasPrefix(r.text("action"), "call_status") {
		s.step(t, stepTimeout, 0, 0)
	}
}

// readLatency ends a task where rpc_task_end was not traced.
func readLatency(s *builder, t *task, r *record) {
	switch {
	case t.ended:
	case r.number("rtt") > 0 || t.answered || t.status != 0:
		if !t.begun && s.now.scale != timeless {
			t.begun, t.start = true, s.now
			t.start.micros -= int64(r.number("execute"))
		}
		s.end(t, 0)
	default:
		s.step(t, stepEnd, 0, 0)
		s.close(t)
	}
}

func refusal(errno int, why string) reader {
	return ofCall(func(s *builder, t *task, _ *record) {
		s.answer(t)
		if t.isNFS() {
			s.report(t, incidentKey{kind: facts.IncidentRefusal, role: facts.RoleClient, what: why, code: errno})
		}
	})
}

func errorReply(what string) reader {
	return ofTask(func(s *builder, t *task, r *record) {
		t.broken = true
		s.step(t, stepBadHeader, 0, 0)
		incidentEvent(facts.IncidentProtocol, what)(s, r)
	})
}

func readConnect(s *builder, l *link, r *record) {
	errno := magnitude(r.number("rc"))
	if errno == 0 {
		s.connectionEvent(l, established, 0)
		return
	}
	l.state, l.request = down, nil
	if !interrupted(errno) {
		s.report(nil, incidentKey{kind: facts.IncidentConnect, role: facts.RoleClient, code: errno, peer: l.peer})
	}
}

// readOldCMEvent reads the event that 5.4 has in place of cm_event_handler.
func readOldCMEvent(s *builder, l *link, r *record) {
	if event, status, ok := r.pair(); ok {
		s.connectionEvent(l, event, decimal(status))
	}
}

// justEnded returns the task that the thread has finished last. The NFS client's events name none.
func (s *builder) justEnded() *task {
	for i := len(s.tasks.ended) - 1; i >= 0; i-- {
		if t := s.tasks.ended[i]; t.thread.pid == s.thread.pid {
			return t
		}
	}
	return nil
}

func isTransfer(t *task) bool {
	return t != nil && (t.procedure == "READ" || t.procedure == "READ_PLUS" || t.procedure == "WRITE")
}

func readPayload(s *builder, r *record) {
	if t := s.justEnded(); isTransfer(t) {
		t.payload = r.number("res")
	}
}

// readShort looks for a READ that made no progress, which becomes EIO. Other short reads are retried.
func readShort(s *builder, r *record) {
	if r.text("res") != "0" {
		return
	}
	t, written := s.justEnded(), 0
	if isTransfer(t) {
		t.broken, written = true, t.chunks[writeChunk].returned
		s.step(t, stepEmptyRead, 0, 0)
	}
	s.report(nil, incidentKey{kind: facts.IncidentEmptyRead, role: facts.RoleClient, what: "READ"}).notePayload(written)
}
