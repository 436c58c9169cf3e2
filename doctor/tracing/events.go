package tracing

import (
	"context"
	"path/filepath"
)

// eventSets lists events by patterns of group and name, since each kernel has a different few.
var eventSets = []struct {
	filter   string
	patterns []string
}{{
	// Connections.
	patterns: []string{
		"rdma_cma/cm_event_handler", "rdma_cma/cm_id_attach", "rdma_cma/cm_send_req", "ib_cma/icm_no_listener_err", "ib_cma/icm_send_rej",
		"rpcrdma/xprtrdma_connect", "rpcrdma/xprtrdma_disconnect", "sunrpc/xprt_disconnect_*",
		"rpcrdma/xprtrdma_cm_event", "rpcrdma/xprtrdma_conn_upcall", // up to Linux 5.4
	},
}, {
	// Failures, which a healthy host does not log.
	patterns: []string{
		"rpcrdma/xprtrdma_err_*", "rpcrdma/xprtrdma_*err", "rpcrdma/xprtrdma_*_failed",
		"rpcrdma/xprtrdma_reply_vers", "rpcrdma/xprtrdma_reply_rqst", "rpcrdma/xprtrdma_reply_short", "rpcrdma/xprtrdma_reply_hdr",
		"rpcrdma/svcrdma_err_*", "rpcrdma/svcrdma_*_err", "rpcrdma/svcrdma_wc_*_flush", "rpcrdma/svcrdma_qp_error",
		"sunrpc/rpc_call_rpcerror", "sunrpc/xprt_retransmit", "sunrpc/rpc_xdr_alignment", "sunrpc/rpc_xdr_overflow",
		"nfs/nfs_readpage_short", "nfs/nfs_pgio_error", "nfs/nfs_xdr_status", "nfs4/nfs4_xdr_status",
		"nfsd/nfsd_read_err", "nfsd/nfsd_write_err", "nfsd/nfsd_fh_verify_err", "sunrpc/rpc__*",
	},
}, {
	filter: "status != 0",
	patterns: []string{
		"sunrpc/rpc_connect_status",
		"rpcrdma/xprtrdma_wc_receive", "rpcrdma/xprtrdma_wc_send", "rpcrdma/xprtrdma_wc_fastreg", "rpcrdma/xprtrdma_wc_li*",
	},
}, {
	// The least that tells each call's story, at about five lines a call.
	patterns: []string{
		"sunrpc/rpc_request", "sunrpc/xprt_transmit", "sunrpc/rpc_task_end", "rpcrdma/xprtrdma_chunk_*", "rpcrdma/xprtrdma_reply",
		"rpcrdma/xprtrdma_decode_seg", "rpcrdma/xprtrdma_*_chunk", // the latter up to Linux 5.4
		"sunrpc/svc_process", "sunrpc/svc_authenticate", "sunrpc/svc_stats_latency", "nfsd/nfsd_read_done", "nfsd/nfsd_write_done",
	},
}}

// enableEvents returns how many it could switch on. An event whose filter is refused stays off,
// since it would flood the buffer.
func enableEvents(ctx context.Context, eventsDir string) (enabled int) {
	for _, events := range eventSets {
		for _, pattern := range events.patterns {
			found, _ := filepath.Glob(filepath.Join(eventsDir, pattern)) // a test tries each pattern
			for _, dir := range found {
				if ctx.Err() == nil && (events.filter == "" || set(dir, "filter", events.filter) == nil) &&
					set(dir, "enable", "1") == nil {
					enabled++
				}
			}
		}
	}
	return enabled
}
