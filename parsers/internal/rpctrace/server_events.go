package rpctrace

import (
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// serverEvents follows include/trace/events/{sunrpc,rpcrdma}.h and fs/nfsd/trace.h.
func serverEvents() map[string]reader {
	events := map[string]reader{
		"svc_process":          readProcess,
		"svc_stats_latency":    ofRequest("", func(s *builder, t *task, _ *record) { s.end(t, 0) }),
		"svc_authenticate":     readAuthentication,
		"nfsd_compound_status": readOperation,
		"nfsd_read_start":      ofRequest("READ", readStorageStart),
		"nfsd_write_start":     ofRequest("WRITE", readStorageStart),
		"nfsd_read_done":       ofRequest("READ", readStorage),
		"nfsd_write_done":      ofRequest("WRITE", readStorage),
		"nfsd_read_err":        ofRequest("READ", readServerError("status")),
		"nfsd_write_err":       ofRequest("WRITE", readServerError("status")),
		"nfsd_fh_verify_err":   ofRequest("", readServerError("error")),

		"svcrdma_post_send":        readPost,
		"svcrdma_post_write_chunk": readPost,
		"svcrdma_post_reply_chunk": readPost,
		"svcrdma_qp_error": func(s *builder, r *record) {
			s.trace.OverRDMA = true
			event := decimal(r.fields[strings.LastIndexByte(r.fields, '(')+1:])
			s.report(nil, incidentKey{kind: facts.IncidentQP, role: facts.RoleServer, code: event})
		},

		"svcrdma_pd_err":        incidentEvent(facts.IncidentAccept, "allocate a protection domain"),
		"svcrdma_qp_err":        incidentEvent(facts.IncidentAccept, "create a queue pair"),
		"svcrdma_fabric_err":    incidentEvent(facts.IncidentAccept, "use this kind of fabric"),
		"svcrdma_initdepth_err": incidentEvent(facts.IncidentAccept, "serve a client that allows no RDMA Reads"),
		"svcrdma_accept_err":    incidentEvent(facts.IncidentAccept, "send its acceptance"),

		"svcrdma_err_chunk":          incidentEvent(facts.IncidentProtocol, "a call that it answered with ERR_CHUNK"),
		"svcrdma_err_vers":           incidentEvent(facts.IncidentProtocol, "a call that it answered with ERR_VERS"),
		"svcrdma_decode_badvers_err": incidentEvent(facts.IncidentProtocol, "a call of another RPC-over-RDMA version"),
		"svcrdma_decode_badproc_err": incidentEvent(facts.IncidentProtocol, "a call of an unknown type"),
		"svcrdma_decode_parse_err":   incidentEvent(facts.IncidentProtocol, "a call with malformed chunk lists"),
		"svcrdma_decode_short_err":   incidentEvent(facts.IncidentProtocol, "a call that is too short"),
		"svcrdma_small_wrch_err":     incidentEvent(facts.IncidentProtocol, "a chunk too small for the reply"),
		"svcrdma_page_overrun_err":   incidentEvent(facts.IncidentProtocol, "a Read chunk too large for its buffers"),
		"svcrdma_send_err":           incidentEvent(facts.IncidentPost, "send a reply"),
		"svcrdma_sq_post_err":        incidentEvent(facts.IncidentPost, "post to its send queue"),
		"svcrdma_rq_post_err":        incidentEvent(facts.IncidentPost, "post a Receive"),
		"svcrdma_dma_map_err":        incidentEvent(facts.IncidentMapping, "a page"),
		"svcrdma_dma_map_rw_err":     incidentEvent(facts.IncidentMapping, "a chunk's pages"),
	}
	works := map[string]work{
		"send": sendWork, "recv": receiveWork, "read": readWork, "write": writeWork, "reply": writeWork,
	}
	for name, w := range works {
		for _, suffix := range []string{"", "_err", "_flush"} {
			events["svcrdma_wc_"+name+suffix] = completion(w)
		}
	}
	return events
}

func serverKey(r *record) key { return key{r.xid(), onServer} }

func readProcess(s *builder, r *record) {
	program := r.text("service")
	if program == "nfsd" {
		program = "nfs"
	}
	// Other requests also come twice, when they have waited for rpc.mountd.
	if first := s.tasks.find(serverKey(r)); first != nil && first.payload > 0 && s.trace.OverRDMA {
		s.serverDrop(first)
	}
	s.begin(serverKey(r), program+r.text("vers"), r.text("proc")).xid = r.xid()
}

// ofRequest names a COMPOUND after the operation that the event shows.
func ofRequest(operation string, read taskReader) reader {
	return func(s *builder, r *record) {
		t := s.tasks.find(serverKey(r))
		if t == nil || t.ended {
			t = s.create(serverKey(r))
			t.xid = r.xid()
		}
		if operation != "" {
			t.procedure = operation
		}
		read(s, t, r)
	}
}

// currentRequest returns the request that the thread is working on.
func (s *builder) currentRequest() *task {
	return s.tasks.search(func(t *task) bool { return t.role() == facts.RoleServer && t.thread.pid == s.thread.pid })
}

// readOperation reads "op=2/3 OP_READ status=0".
func readOperation(s *builder, r *record) {
	t := s.currentRequest()
	name, _ := cutWord(after(r.fields, " OP_"))
	if t == nil || t.ended || name == "" {
		return
	}
	preliminary := name == "SEQUENCE" || strings.HasPrefix(name, "PUT") || name == "SAVEFH"
	position := r.text("op")
	if t.procedure == "COMPOUND" && (!preliminary || decimal(position) == decimal(after(position, "/"))) {
		t.procedure = s.pool.name(name)
	}
	s.refuse(t, r.number("status"), 0)
}

func readStorageStart(s *builder, t *task, _ *record) {
	if !t.begun {
		t.begun, t.storageOnly = true, true
		s.step(t, stepStart, 0, 0)
	}
}

func readStorage(s *builder, t *task, r *record) {
	t.payload += r.number("len")
	s.step(t, stepStorage, r.number("len"), 0)
	s.endIfStorageOnly(t)
}

func readServerError(field string) taskReader {
	return func(s *builder, t *task, r *record) {
		s.refuse(t, r.number(field), 0)
		s.endIfStorageOnly(t)
	}
}

// endIfStorageOnly ends a request of which only the file system's part is traced.
func (s *builder) endIfStorageOnly(t *task) {
	if t.storageOnly || !t.begun {
		s.end(t, 0)
	}
}

func readPost(s *builder, r *record) {
	if t := s.currentRequest(); t != nil {
		s.post(t, send, r.completionID())
	}
}

// readAuthentication finds the clients that no export lists.
func readAuthentication(s *builder, r *record) {
	if r.text("auth_res") == "SVC_DENIED" {
		s.report(nil, incidentKey{
			kind: facts.IncidentRefusal, role: facts.RoleServer, what: "bad credentials", code: accessDenied,
		})
	}
}
